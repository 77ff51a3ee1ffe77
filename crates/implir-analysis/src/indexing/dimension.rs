//! Dimensions that shape inference solves once.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::context::ContextId;
use super::{IndexContext, IndexError, ShapeWriter, StaticSymbol};

/// What a dimension is solved to.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Solution<'s> {
    /// A size that is known now.
    Number(u64),
    /// A size that comes with each launch.
    Symbol(StaticSymbol<'s>),
}

/// A dimension that is yet to be solved. Clones share the solution, so one that was handed out
/// earlier sees it too.
///
/// ```
/// use implir_analysis::indexing::{IndexContext, Solution};
///
/// let context = IndexContext::new();
/// let (rows, writer) = (context.dimension("rows"), context.claim_writer()?);
/// let before = rows.checkpoint();
/// rows.solve(&writer, Solution::Number(8))?;
/// assert!(rows.solve(&writer, Solution::Number(9)).is_err());
/// before.restore(&writer)?;
/// assert_eq!(rows.solution(), None);
/// # Ok::<(), implir_analysis::indexing::IndexError>(())
/// ```
#[derive(Clone, Debug)]
pub struct DimensionRef<'s>(Rc<Dimension<'s>>);

#[derive(Debug)]
struct Dimension<'s> {
    label: String,
    context: ContextId,
    solution: RefCell<Option<Solution<'s>>>,
}

/// The solution that one dimension had at some time.
#[derive(Clone, Debug)]
pub struct Checkpoint<'s> {
    dimension: DimensionRef<'s>,
    solution: Option<Solution<'s>>,
}

impl<'s> IndexContext<'s> {
    /// A new, unsolved dimension.
    pub fn dimension(&self, label: &str) -> DimensionRef<'s> {
        DimensionRef(Rc::new(Dimension {
            label: label.into(),
            context: self.id,
            solution: RefCell::new(None),
        }))
    }
}

impl<'s> DimensionRef<'s> {
    /// Its label.
    pub fn label(&self) -> &str {
        &self.0.label
    }

    /// What it is solved to, if it is.
    pub fn solution(&self) -> Option<Solution<'s>> {
        self.0.solution.borrow().clone()
    }

    /// Solves it. The solution that it has changes nothing, and any other is refused.
    pub fn solve(&self, writer: &ShapeWriter, solution: Solution<'s>) -> Result<(), IndexError> {
        writer.check(self.0.context, self.label())?;
        let mut cell = self.0.solution.borrow_mut();
        let held = cell.get_or_insert_with(|| solution.clone());
        if *held == solution {
            return Ok(());
        }
        let (held, refused) = (held.to_string(), solution.to_string());
        Err(IndexError::OtherSolution {
            label: self.label().into(),
            held,
            refused,
        })
    }

    /// Records its solution, or that it has none.
    pub fn checkpoint(&self) -> Checkpoint<'s> {
        Checkpoint {
            dimension: self.clone(),
            solution: self.solution(),
        }
    }
}

impl Checkpoint<'_> {
    /// Puts the recorded solution back, which unsolves a dimension that was unsolved.
    pub fn restore(&self, writer: &ShapeWriter) -> Result<(), IndexError> {
        let dimension = &self.dimension.0;
        writer.check(dimension.context, &dimension.label)?;
        dimension.solution.replace(self.solution.clone());
        Ok(())
    }

    /// Whether the dimension's solution now differs from the recorded one.
    pub fn differs(&self) -> bool {
        *self.dimension.0.solution.borrow() != self.solution
    }
}

impl fmt::Display for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Solution::Number(number) => number.fmt(f),
            Solution::Symbol(symbol) => write!(f, "'{}'", symbol.name().escape_debug()),
        }
    }
}
