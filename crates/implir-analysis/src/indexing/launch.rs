//! The values that a launch gives to static symbols.

use implir_ir::{HashMap, HashSet};

use super::{IndexError, StaticSymbol};

/// How many bits an `index` has on the target.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IndexWidth {
    /// 32.
    Bits32,
    /// 64.
    Bits64,
}

impl IndexWidth {
    /// Both widths.
    pub const ALL: [IndexWidth; 2] = [IndexWidth::Bits64, IndexWidth::Bits32];

    /// The number of bits.
    pub fn bits(self) -> u32 {
        match self {
            IndexWidth::Bits32 => 32,
            IndexWidth::Bits64 => 64,
        }
    }
}

/// Launch parameters with their values. Each starts unassigned: a caller who means 0 writes 0.
///
/// `caller` in the methods here is the entry point that errors should blame.
#[derive(Clone, Debug)]
pub struct LaunchBindings<'s> {
    cells: Vec<(StaticSymbol<'s>, Option<i64>)>,
    positions: HashMap<String, usize>,
}

impl<'s> LaunchBindings<'s> {
    /// An unassigned cell for each parameter. Two of one name are refused.
    pub fn new(parameters: impl IntoIterator<Item = StaticSymbol<'s>>) -> Result<Self, IndexError> {
        let cells: Vec<_> = parameters
            .into_iter()
            .map(|parameter| (parameter, None))
            .collect();
        let mut positions = HashMap::default();
        for (at, (parameter, _)) in cells.iter().enumerate() {
            if positions.insert(parameter.name().to_owned(), at).is_some() {
                return Err(IndexError::Repeated {
                    name: parameter.name().into(),
                });
            }
        }
        Ok(LaunchBindings { cells, positions })
    }

    /// The values for a routine that a library compiles and runs on its caller's behalf.
    ///
    /// A parameter that `values` leaves out becomes 0 if it has neither a range nor a role. Any
    /// other is refused, since 0 would silently be its first slice or an empty extent; the error
    /// ends with `hint`. Values are not validated yet, as roles may still be committed. Hand the
    /// result to [`LaunchBindings::copy_from`] once the routine is linked.
    pub fn for_routine<'v>(
        caller: &str,
        parameters: impl IntoIterator<Item = StaticSymbol<'s>>,
        values: impl IntoIterator<Item = (&'v str, i64)>,
        hint: &str,
    ) -> Result<Self, IndexError> {
        let mut bindings = Self::new(parameters)?;
        bindings.assign(caller, values)?;
        let mut refused = Vec::new();
        for (parameter, value) in bindings
            .cells
            .iter_mut()
            .filter(|(_, value)| value.is_none())
        {
            match (parameter.range(), parameter.role()) {
                (None, None) => *value = Some(0),
                (_, role) => refused.push((parameter.name().to_owned(), role)),
            }
        }
        if refused.is_empty() {
            return Ok(bindings);
        }
        Err(IndexError::NoDefault {
            caller: caller.into(),
            parameters: refused,
            hint: hint.into(),
        })
    }

    /// Each parameter with its value, in the order in which they were given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&StaticSymbol<'s>, Option<i64>)> {
        self.cells
            .iter()
            .map(|(parameter, value)| (parameter, *value))
    }

    /// The value of the parameter called `name`, if there is one and someone assigned it.
    pub fn get(&self, name: &str) -> Option<i64> {
        self.cells[*self.positions.get(name)?].1
    }

    /// Writes values without validating them. A name that is unknown or given twice is refused,
    /// and then nothing is written.
    pub fn assign<'v>(
        &mut self,
        caller: &str,
        values: impl IntoIterator<Item = (&'v str, i64)>,
    ) -> Result<(), IndexError> {
        let (mut writes, mut seen) = (Vec::new(), HashSet::new());
        for (name, value) in values {
            writes.push((self.position(caller, name)?, value));
            if !seen.insert(name) {
                return Err(IndexError::Repeated { name: name.into() });
            }
        }
        writes
            .into_iter()
            .for_each(|(at, value)| self.cells[at].1 = Some(value));
        Ok(())
    }

    /// Validates one value, and writes it if it passes.
    pub fn set(
        &mut self,
        caller: &str,
        name: &str,
        value: i64,
        width: Option<IndexWidth>,
    ) -> Result<(), IndexError> {
        let at = self.position(caller, name)?;
        let (parameter, cell) = &mut self.cells[at];
        parameter.validate(Some(value), width)?;
        *cell = Some(value);
        Ok(())
    }

    /// Checks that every parameter has a value. One error names all that have none.
    pub fn check_assigned(&self) -> Result<(), IndexError> {
        let unassigned = self.iter().filter(|(_, value)| value.is_none());
        let names: Vec<String> = unassigned
            .map(|(parameter, _)| parameter.name().into())
            .collect();
        if names.is_empty() {
            Ok(())
        } else {
            Err(IndexError::Unassigned { names })
        }
    }

    /// Checks that every parameter has a value, and then each value.
    pub fn validate(&self, width: Option<IndexWidth>) -> Result<(), IndexError> {
        self.check_assigned()?;
        self.iter()
            .try_for_each(|(parameter, value)| parameter.validate(value, width))
    }

    /// Gives each parameter the value that `source` has for the same symbol. If it lacks one,
    /// nothing is written.
    pub fn copy_from(&mut self, source: &LaunchBindings<'s>) -> Result<(), IndexError> {
        let known: HashMap<_, _> = source
            .iter()
            .map(|(parameter, value)| (parameter.symbol(), value))
            .collect();
        let values = self.iter().map(|(parameter, _)| {
            let value = known.get(&parameter.symbol()).copied().flatten();
            value.ok_or_else(|| IndexError::NotInSource {
                name: parameter.name().into(),
            })
        });
        let values = values.collect::<Result<Vec<i64>, _>>()?;
        self.cells
            .iter_mut()
            .zip(values)
            .for_each(|(cell, value)| cell.1 = Some(value));
        Ok(())
    }

    fn position(&self, caller: &str, name: &str) -> Result<usize, IndexError> {
        let unknown = || IndexError::Unknown {
            caller: caller.into(),
            name: name.into(),
        };
        self.positions.get(name).copied().ok_or_else(unknown)
    }
}
