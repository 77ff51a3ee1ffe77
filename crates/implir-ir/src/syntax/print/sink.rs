//! Handing finished text on, so that neither a large module nor a large constant is held whole.

use std::io;

use super::{Mode, Printer};

/// Text is handed on once this much has gathered.
pub(super) const FLUSH_BYTES: usize = 64 << 10;

/// Where finished text goes. It takes no more after an error.
pub(crate) struct Sink<'p> {
    out: &'p mut (dyn io::Write + Send),
    result: io::Result<()>,
}

impl Sink<'_> {
    pub fn write(&mut self, text: &[u8]) {
        if self.result.is_ok() {
            self.result = self.out.write_all(text);
        }
    }
}

impl<'p> Printer<'p> {
    /// This printer, with `out` to [flush](Self::flush) to.
    pub(crate) fn writing_to(self, out: &'p mut (dyn io::Write + Send)) -> Self {
        let result = Ok(());
        Printer {
            sink: Some(Sink { out, result }),
            ..self
        }
    }

    /// Hands the buffer on, if there is a sink, and returns that sink.
    pub(crate) fn flush(&mut self) -> Option<&mut Sink<'p>> {
        if let Some(sink) = &mut self.sink {
            sink.write(&self.buffer);
        }
        if self.sink.is_some() || matches!(self.mode, Mode::Collecting(_)) {
            self.buffer.clear();
        }
        self.sink.as_mut()
    }

    #[inline]
    pub(crate) fn flush_if_full(&mut self) {
        if self.buffer.len() >= FLUSH_BYTES {
            self.flush();
        }
    }

    /// Flushes, and says whether all text was taken.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.sink.map_or(Ok(()), |sink| sink.result)
    }

    /// Runs `write`, and returns where its text starts. All of that is still in the buffer.
    #[inline]
    pub(crate) fn held(&mut self, write: impl FnOnce(&mut Self)) -> usize {
        let (start, sink) = (self.buffer.len(), self.sink.take());
        write(self);
        self.sink = sink;
        start
    }
}
