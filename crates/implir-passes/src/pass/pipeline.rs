//! Lists of passes, nested by the ops that they run on.

use std::fmt;
use std::sync::Arc;

use implir_ir::traits::IsolatedFromAbove;
use implir_ir::{Context, Diagnostic, DialectDef, Ir, Op, Result, Trait, TraitDef};

use super::options::split;
use super::{Pass, PassManager, Registry, misuse, suggest};

/// The ops that a pipeline runs on. They are always isolated from above.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub enum Anchor {
    /// Any such op. Written `any`.
    #[default]
    Any,
    /// The ops of one name, such as `func.func`.
    Op(String),
    /// The ops that have a trait, written by its name, such as `FunctionOpInterface`.
    Trait(&'static TraitDef),
}

impl Anchor {
    /// The ops that have the trait `T`.
    pub fn with_trait<T: Trait>() -> Self {
        Anchor::Trait(T::DEF)
    }

    fn parse(name: &str) -> Result<Self> {
        match name {
            "any" => Ok(Anchor::Any),
            _ if name.contains('.') => Ok(Anchor::Op(name.into())),
            _ => TraitDef::named(name).map(Anchor::Trait).ok_or_else(|| {
                misuse(format_args!("'{name}' is neither an op nor a trait"))
                    .help("anchor a pipeline on an op such as func.func, on a trait, or on 'any'")
            }),
        }
    }

    pub(super) fn matches(&self, op: Op<'_>) -> bool {
        op.has_trait::<IsolatedFromAbove>()
            && match self {
                Anchor::Any => true,
                Anchor::Op(name) => op.name() == name,
                Anchor::Trait(def) => op.kind().has_trait_def(def),
            }
    }

    fn check(&self, context: &Context) -> Result {
        let Anchor::Op(name) = self else {
            return Ok(());
        };
        match context.kind_named(name) {
            Some(kind) if kind.has_trait::<IsolatedFromAbove>() => Ok(()),
            Some(_) => Err(misuse(format_args!(
                "a pipeline cannot run on '{name}', which is not IsolatedFromAbove"
            ))),
            None => {
                let error = misuse(format_args!(
                    "a pipeline cannot run on '{name}', which is not a registered op"
                ));
                Err(suggest(
                    error,
                    name,
                    context.kinds().map(|kind| kind.name()),
                ))
            }
        }
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Anchor::Any => "any",
            Anchor::Op(name) => name,
            Anchor::Trait(def) => def.name,
        })
    }
}

#[derive(Clone)]
pub(super) enum Step {
    Pass(Arc<dyn Pass>),
    Nested(Pipeline),
}

/// Passes in order. A nested pipeline runs on the matching ops directly in its parent's anchor.
#[derive(Clone, Default)]
pub struct Pipeline {
    pub(super) anchor: Anchor,
    pub(super) steps: Vec<Step>,
}

impl Pipeline {
    /// An empty pipeline. The default one runs on any op.
    pub fn on(anchor: Anchor) -> Self {
        Pipeline {
            anchor,
            steps: Vec::new(),
        }
    }

    /// Reads text such as `builtin.module(inline{wrap=true}, func.func(cse))`.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self> {
        match Pipeline::parse_list(text, registry)?.steps.as_slice() {
            [Step::Nested(pipeline)] => Ok(pipeline.clone()),
            _ => Err(
                misuse("expected pass pipeline to be wrapped with the anchor operation type")
                    .help(format_args!("write 'builtin.module({text})'")),
            ),
        }
    }

    pub(super) fn parse_list(text: &str, registry: &Registry) -> Result<Self> {
        let mut pipeline = Pipeline::default();
        for step in split(text, |c| c == ',')? {
            let (name, rest) = step.split_at(step.find(['(', '{']).unwrap_or(step.len()));
            let between = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
            if let Some(steps) = between('(', ')') {
                let anchor = Anchor::parse(name.trim())?;
                pipeline.nest(Pipeline {
                    anchor,
                    ..Pipeline::parse_list(steps, registry)?
                });
            } else if let Some(options) = between('{', '}').or(rest.is_empty().then_some("")) {
                pipeline.add_boxed(registry.create(name.trim(), options)?);
            } else {
                return Err(misuse(format_args!(
                    "expected ',' between the passes in '{step}'"
                )));
            }
        }
        Ok(pipeline)
    }

    /// Appends a pass.
    pub fn add(&mut self, pass: impl Pass) -> &mut Self {
        self.add_boxed(Box::new(pass))
    }

    /// Appends a pass that [`Registry::create`] made.
    pub fn add_boxed(&mut self, pass: Box<dyn Pass>) -> &mut Self {
        self.steps.push(Step::Pass(pass.into()));
        self
    }

    /// Appends a nested pipeline.
    pub fn nest(&mut self, pipeline: Pipeline) -> &mut Self {
        self.steps.push(Step::Nested(pipeline));
        self
    }

    /// Runs it with a default [`PassManager`], and returns the warnings and remarks.
    ///
    /// ```
    /// use implir_ir::{Context, Ir};
    /// use implir_passes::{Cse, Pipeline, SymbolDce};
    ///
    /// let text = r#"module { module @unused attributes {sym_visibility = "private"} {} }"#;
    /// let mut ir = Ir::parse(&Context::builder().build(), "in.mlir", text)?;
    /// Pipeline::default().add(Cse).add(SymbolDce).run(&mut ir)?;
    /// assert_eq!(ir.module().walk().count(), 1);
    /// # Ok::<(), implir_ir::Diagnostic>(())
    /// ```
    pub fn run(&self, ir: &mut Ir) -> Result<Vec<Diagnostic>> {
        let mut manager = PassManager::new(self.clone());
        manager.run(ir).map(|()| manager.take_diagnostics())
    }

    /// Whether it has no step.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The dialects that its passes [create](Pass::creates), to add to the context.
    pub fn dialects(&self) -> Vec<&'static DialectDef> {
        let dialects = self.steps.iter().flat_map(|step| match step {
            Step::Pass(pass) => pass.creates(),
            Step::Nested(pipeline) => pipeline.dialects(),
        });
        dialects.collect()
    }

    /// Finds, before anything runs, what the context lacks.
    pub(super) fn check(&self, context: &Context) -> Result {
        self.anchor.check(context)?;
        self.steps.iter().try_for_each(|step| match step {
            Step::Nested(pipeline) => pipeline.check(context),
            Step::Pass(pass) => match pass
                .creates()
                .iter()
                .find(|def| context.dialect(def.name).is_none())
            {
                None => Ok(()),
                Some(def) => Err(misuse(format_args!(
                    "pass '{}' creates ops of the dialect '{}', which the context lacks",
                    pass.name(),
                    def.name
                ))
                .help("add each of `Pipeline::dialects` to the context")),
            },
        })
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps.iter().map(|step| match step {
            Step::Pass(pass) => pass.name().to_owned(),
            Step::Nested(pipeline) => format!("{pipeline:?}"),
        });
        write!(
            f,
            "{}({})",
            self.anchor,
            steps.collect::<Vec<_>>().join(",")
        )
    }
}
