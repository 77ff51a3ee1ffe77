//! Why an op has a trait.

use std::fmt;

use super::TraitUse;

/// The shortest chain of implication that gives an op, or one of its regions, a trait.
///
/// Displays as `scf.for is SingleBlockImplicitTerminator<scf.yield>, which implies SingleBlock`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraitChain {
    pub(crate) op: &'static str,
    pub(crate) region: Option<&'static str>,
    pub(crate) steps: Vec<TraitUse>,
}

impl TraitChain {
    /// The full name of the op.
    pub fn op_name(&self) -> &'static str {
        self.op
    }

    /// The region field, if the trait is that field's alone.
    pub fn region_name(&self) -> Option<&'static str> {
        self.region
    }

    /// The traits, from the one that the op names to the one that was asked about.
    pub fn steps(&self) -> &[TraitUse] {
        &self.steps
    }
}

impl fmt::Display for TraitChain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(region) = self.region {
            write!(f, "the region '{region}' of ")?;
        }
        f.write_str(self.op)?;
        let mut link = " is";
        for step in &self.steps {
            write!(f, "{link} {step}")?;
            link = ", which implies";
        }
        Ok(())
    }
}
