//! Static symbols, whose values come with each launch, and caches that depend on their ranges.

use std::cell::Cell;
use std::fmt;
use std::hash::Hash;
use std::rc::Rc;

use implir_ir::HashMap;

use super::{IndexContext, IndexError, IndexSymbol, IndexWidth, Misfit, ShapeWriter};

/// What a static symbol is used as, which decides whether it may equal its range.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum LaunchRole {
    /// It picks a slice, so it is below its range.
    Index,
    /// It is a size, so it is at most its range.
    Extent,
}

/// A symbol that is fixed for one launch. Clones share the range and the role.
#[derive(Clone, Debug)]
pub struct StaticSymbol<'s> {
    symbol: IndexSymbol<'s>,
    state: Rc<State>,
}

#[derive(Debug)]
struct State {
    name: String,
    range: Cell<Option<i64>>,
    role: Cell<Option<LaunchRole>>,
}

impl<'s> IndexContext<'s> {
    /// A static symbol over the next symbol. Nothing else holds it yet, so a role needs no writer.
    pub fn static_symbol(
        &mut self,
        name: &str,
        range: Option<i64>,
        role: Option<LaunchRole>,
    ) -> StaticSymbol<'s> {
        StaticSymbol::new(self.symbol(), name, range, role)
    }
}

impl<'s> StaticSymbol<'s> {
    /// As [`IndexContext::static_symbol`], over a symbol that exists already.
    pub fn new(
        symbol: IndexSymbol<'s>,
        name: &str,
        range: Option<i64>,
        role: Option<LaunchRole>,
    ) -> Self {
        let state = State {
            name: name.into(),
            range: Cell::new(range),
            role: Cell::new(role),
        };
        StaticSymbol {
            symbol,
            state: Rc::new(state),
        }
    }

    /// The symbol that stands for it in an index.
    pub fn symbol(&self) -> IndexSymbol<'s> {
        self.symbol
    }

    /// The name by which a launch assigns it, and errors speak of it.
    pub fn name(&self) -> &str {
        &self.state.name
    }

    /// Its declared range.
    pub fn range(&self) -> Option<i64> {
        self.state.range.get()
    }

    /// Its role. Without one, it is checked as an index.
    pub fn role(&self) -> Option<LaunchRole> {
        self.state.role.get()
    }

    /// The largest value that its range and role admit.
    pub fn largest(&self) -> Option<i64> {
        let is_extent = self.role() == Some(LaunchRole::Extent);
        Some(self.range()?.saturating_sub(i64::from(!is_extent)))
    }

    /// Declares the range anew. A range is no result of inference, so this needs no writer.
    pub fn set_range(&self, range: Option<i64>) {
        self.state.range.set(range);
    }

    /// Gives it a role. The role that it has changes nothing, and the other one is refused.
    pub fn commit_role(&self, writer: &ShapeWriter, role: LaunchRole) -> Result<(), IndexError> {
        writer.check(self.symbol.context, self.name())?;
        match self.role() {
            Some(held) if held != role => Err(IndexError::OtherRole {
                name: self.name().into(),
                held,
            }),
            _ => {
                self.state.role.set(Some(role));
                Ok(())
            }
        }
    }

    /// Checks a launch value, which is `None` if nobody has assigned it.
    pub fn validate(
        &self,
        value: Option<i64>,
        width: Option<IndexWidth>,
    ) -> Result<(), IndexError> {
        let value = value.ok_or_else(|| IndexError::Unassigned {
            names: vec![self.name().into()],
        })?;
        let misfit = match (
            self.range().filter(|_| Some(value) > self.largest()),
            self.role(),
        ) {
            _ if value < 0 => Misfit::Negative,
            (Some(range), Some(LaunchRole::Extent)) => Misfit::AboveExtent(range),
            (Some(range), _) => Misfit::NotBelowRange(range),
            _ if width == Some(IndexWidth::Bits32) && value > i32::MAX.into() => {
                Misfit::PastIndexWidth
            }
            _ => return Ok(()),
        };
        Err(IndexError::BadValue {
            name: self.name().into(),
            value,
            misfit,
        })
    }
}

impl PartialEq for StaticSymbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.symbol == other.symbol
    }
}

impl Eq for StaticSymbol<'_> {}

impl fmt::Display for LaunchRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            LaunchRole::Index => "index",
            LaunchRole::Extent => "extent",
        })
    }
}

/// What a result may have depended on about a static symbol.
type Declaration<'s> = (IndexSymbol<'s>, Option<i64>, Option<LaunchRole>);

/// Remembers results that depend on static symbols, until the range or role of one changes.
///
/// ```
/// use implir_analysis::indexing::{AffineIndex, IndexContext, RangeCache};
///
/// let n = [IndexContext::new().static_symbol("n", Some(8), None)];
/// let index = AffineIndex::new([(2, n[0].symbol())], 0)?;
/// let mut cache = RangeCache::default();
/// let mut bounds = || cache.get_or_compute(index.clone(), &n, || index.bounds(&n)).clone();
/// assert_eq!(bounds()?, Some(0..=14));
/// n[0].set_range(Some(4));
/// assert_eq!(bounds()?, Some(0..=6));
/// # Ok::<(), implir_analysis::indexing::IndexError>(())
/// ```
#[derive(Debug)]
pub struct RangeCache<'s, K, V>(HashMap<K, (Vec<Declaration<'s>>, V)>);

impl<K, V> Default for RangeCache<'_, K, V> {
    fn default() -> Self {
        RangeCache(HashMap::default())
    }
}

impl<'s, K: Hash + Eq, V> RangeCache<'s, K, V> {
    /// The result for `key`, computed unless it was with `symbols` as they are declared now.
    pub fn get_or_compute(
        &mut self,
        key: K,
        symbols: &[StaticSymbol<'s>],
        compute: impl FnOnce() -> V,
    ) -> &V {
        let now = symbols
            .iter()
            .map(|symbol| (symbol.symbol, symbol.range(), symbol.role()));
        if self
            .0
            .get(&key)
            .is_some_and(|(then, _)| !now.clone().eq(then.iter().copied()))
        {
            self.0.remove(&key);
        }
        &self
            .0
            .entry(key)
            .or_insert_with(|| (now.collect(), compute()))
            .1
    }
}
