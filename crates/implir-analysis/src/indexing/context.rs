//! The counter that symbols come from, and the capability to write what inference finds.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::IndexError;

/// Tells contexts apart. It never reaches any output.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) struct ContextId(u64);

/// A name for an iterator or an extent, printed as `i0`, `i1` and so on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct IndexSymbol<'s> {
    number: u64,
    pub(super) context: ContextId,
    valid: PhantomData<&'s ()>,
}

/// Makes symbols and dimension references, and lends out the one [`ShapeWriter`].
#[derive(Debug)]
pub struct IndexContext<'s> {
    pub(super) id: ContextId,
    next: u64,
    writer_is_held: Rc<Cell<bool>>,
    valid: PhantomData<&'s ()>,
}

/// The context inside [`IndexContext::dry_run`]. Its symbols live for `'run`, and may be mixed with
/// those from outside.
#[derive(Debug)]
pub struct DryRun<'run, 's> {
    context: IndexContext<'run>,
    outlived_by: PhantomData<&'run &'s ()>,
}

/// The capability to solve and restore dimensions and to commit roles. Dropping it hands it back.
#[derive(Debug)]
pub struct ShapeWriter {
    context: ContextId,
    is_held: Rc<Cell<bool>>,
}

impl IndexContext<'static> {
    /// A context whose first symbol is `i0`.
    pub fn new() -> Self {
        static CONTEXTS: AtomicU64 = AtomicU64::new(0);
        let id = ContextId(CONTEXTS.fetch_add(1, Ordering::Relaxed));
        IndexContext {
            id,
            next: 0,
            writer_is_held: Rc::default(),
            valid: PhantomData,
        }
    }
}

impl Default for IndexContext<'static> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'s> IndexContext<'s> {
    /// The next symbol.
    pub fn symbol(&mut self) -> IndexSymbol<'s> {
        self.next += 1;
        IndexSymbol {
            number: self.next - 1,
            context: self.id,
            valid: PhantomData,
        }
    }

    /// Runs `probe`, then rewinds the counter, so that its symbols shift no later name.
    ///
    /// ```
    /// use implir_analysis::indexing::{AffineIndex, IndexContext};
    ///
    /// let mut context = IndexContext::new();
    /// let outer = context.symbol();
    /// let tried = context.dry_run(|run| {
    ///     AffineIndex::new([(4, outer), (1, run.symbol())], 0).unwrap().to_string()
    /// });
    /// assert_eq!(tried, "4 * i0 + i1");
    /// assert_eq!(context.symbol().to_string(), "i1");
    /// ```
    ///
    /// Their numbers are used again, so they cannot leave the run, as its result:
    ///
    /// ```compile_fail
    /// let mut context = implir_analysis::indexing::IndexContext::new();
    /// let escaped = context.dry_run(|run| run.symbol());
    /// ```
    ///
    /// or through something that outlives it:
    ///
    /// ```compile_fail,E0521
    /// use implir_analysis::indexing::{IndexContext, Solution};
    ///
    /// let mut context = IndexContext::new();
    /// let (rows, writer) = (context.dimension("rows"), context.claim_writer().unwrap());
    /// context.dry_run(|run| {
    ///     rows.solve(&writer, Solution::Symbol(run.static_symbol("n", None, None))).unwrap();
    /// });
    /// ```
    pub fn dry_run<R>(&mut self, probe: impl for<'run> FnOnce(&mut DryRun<'run, 's>) -> R) -> R {
        let context = IndexContext {
            writer_is_held: self.writer_is_held.clone(),
            ..*self
        };
        probe(&mut DryRun {
            context,
            outlived_by: PhantomData,
        })
    }

    /// Takes the writer, unless someone holds it.
    pub fn claim_writer(&self) -> Result<ShapeWriter, IndexError> {
        if self.writer_is_held.replace(true) {
            return Err(IndexError::WriterHeld);
        }
        Ok(ShapeWriter {
            context: self.id,
            is_held: self.writer_is_held.clone(),
        })
    }
}

impl ShapeWriter {
    pub(super) fn check(&self, context: ContextId, name: &str) -> Result<(), IndexError> {
        if self.context == context {
            Ok(())
        } else {
            Err(IndexError::ForeignWriter { name: name.into() })
        }
    }
}

impl Drop for ShapeWriter {
    fn drop(&mut self) {
        self.is_held.set(false);
    }
}

impl<'run> Deref for DryRun<'run, '_> {
    type Target = IndexContext<'run>;

    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

impl DerefMut for DryRun<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.context
    }
}

impl fmt::Display for IndexSymbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{}", self.number)
    }
}

impl fmt::Debug for IndexSymbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
