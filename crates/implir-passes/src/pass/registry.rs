//! Passes by name.

use std::collections::BTreeMap;

use implir_ir::Result;

use super::{Options, Pass, misuse, suggest};

/// The passes that a pipeline's text may name. [`Registry::standard`] has those of this crate.
#[derive(Clone, Default, Debug)]
pub struct Registry {
    passes: BTreeMap<&'static str, fn() -> Box<dyn Pass>>,
}

/// What help says about a pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassInfo {
    /// Its name.
    pub name: &'static str,
    /// One line about it.
    pub summary: &'static str,
    /// The name and help of each option.
    pub options: Vec<(&'static str, &'static str)>,
}

impl Registry {
    /// Adds a pass, in place of any other of its name.
    pub fn add<P: Pass + Default>(&mut self) -> &mut Self {
        self.passes
            .insert(P::default().name(), || Box::new(P::default()));
        self
    }

    /// Makes the pass called `name`, with options such as `a=1 b=2`.
    pub fn create(&self, name: &str, options: &str) -> Result<Box<dyn Pass>> {
        let Some(make) = self.passes.get(name) else {
            let error = misuse(format_args!("'{name}' does not refer to a registered pass"));
            return Err(suggest(error, name, self.passes.keys().copied()));
        };
        let mut pass = make();
        pass.configure(options, self)?;
        Ok(pass)
    }

    /// Describes each pass, in order of name.
    pub fn passes(&self) -> impl Iterator<Item = PassInfo> + '_ {
        self.passes.iter().map(|(name, make)| {
            let mut pass = make();
            let mut options = Options::parse(name, "", self).expect("empty text is well formed");
            pass.options(&mut options);
            PassInfo {
                name,
                summary: pass.summary(),
                options: options.known,
            }
        })
    }
}
