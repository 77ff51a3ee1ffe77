//! The names that an op suggests for its results.

/// Collects the names that an op suggests for its results.
#[derive(Default)]
pub struct Namer {
    text: String,
    /// A result's position, and where its name starts in `text`.
    pub(super) starts: Vec<(usize, usize)>,
}

impl Namer {
    /// Suggests a name for the result at `index`. Call in increasing order of `index`.
    pub fn name(&mut self, index: usize, name: &str) {
        self.start(index).push_str(name);
    }

    /// As [`Namer::name`], for a name that is built by appending to the returned string.
    pub fn start(&mut self, index: usize) -> &mut String {
        self.starts.push((index, self.text.len()));
        &mut self.text
    }

    /// Appends a number to the name that was started last.
    pub fn append_number(&mut self, number: i64) -> &mut String {
        self.text.push_str(itoa::Buffer::new().format(number));
        &mut self.text
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.starts.clear();
    }

    pub(super) fn suggestion(&self, position: usize) -> &str {
        let end = self
            .starts
            .get(position + 1)
            .map_or(self.text.len(), |next| next.1);
        &self.text[self.starts[position].1..end]
    }
}
