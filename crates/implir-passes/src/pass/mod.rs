//! Passes, and the manager that runs them.

mod context;
mod manager;
mod options;
mod pipeline;
mod registry;
mod runner;

pub use context::{Analysis, Need, PassContext};
pub use manager::PassManager;
pub use options::{OptionValue, Options};
pub use pipeline::{Anchor, Pipeline};
pub use registry::{PassInfo, Registry};

use implir_ir::traits::SymbolTable;
use implir_ir::{Context, Diagnostic, DialectDef, Ir, Loc, Op, OpId, Result};

/// What [`Pass::run`] is given, and may edit.
///
/// A *function* here is an op that [owns its body](implir_ir::Op::owns_body).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Scope {
    /// The op that the pipeline is anchored on. The pass may edit anything.
    Whole,
    /// Each function, side by side. The pass may edit only what is inside the function, and may
    /// read anything but the insides of other functions.
    Function,
    /// Each function as above, and then the anchor, for the ops that are in no function.
    Local,
}

/// A step that checks or changes IR.
///
/// ```
/// use implir_ir::{Context, Diagnostic, Ir, OpId, Result};
/// use implir_passes::{Options, Pass, PassContext, PassManager, Pipeline, Registry};
///
/// #[derive(Default)]
/// struct Count {
///     limit: usize,
/// }
///
/// impl Pass for Count {
///     fn name(&self) -> &'static str {
///         "count"
///     }
///     fn summary(&self) -> &'static str {
///         "Warns of too many ops"
///     }
///     fn options(&mut self, options: &mut Options<'_>) {
///         options.add("limit", "The most ops to accept", &mut self.limit);
///     }
///     fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
///         if ir.op(op).walk().count() > self.limit {
///             cx.emit(Diagnostic::warning(ir.op(op).loc(), "too many ops"));
///         }
///         Ok(())
///     }
/// }
///
/// let mut registry = Registry::standard();
/// registry.add::<Count>();
/// let mut manager = PassManager::new(Pipeline::parse("builtin.module(count{limit=1})", &registry)?);
/// let mut ir = Ir::parse(&Context::builder().build(), "in.mlir", "module { module {} }")?;
/// manager.run(&mut ir)?;
/// assert_eq!(manager.take_diagnostics()[0].message(), "too many ops");
/// # Ok::<(), Diagnostic>(())
/// ```
pub trait Pass: Send + Sync + 'static {
    /// Its name in a pipeline, which is also its flag.
    fn name(&self) -> &'static str;

    /// One line of help.
    fn summary(&self) -> &'static str;

    /// Does the work on `op`. An error stops the pipeline.
    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result;

    /// What [`run`](Pass::run) is given. Passes in a row that are not [`Scope::Whole`] are fused:
    /// a function goes through all of them while it is in the cache.
    fn scope(&self) -> Scope {
        Scope::Whole
    }

    /// Names each field that is an option.
    fn options(&mut self, options: &mut Options<'_>) {
        let _ = options;
    }

    /// Reads the options from text such as `a=1 b=2`. Override it only for another syntax.
    fn configure(&mut self, text: &str, registry: &Registry) -> Result {
        let mut options = Options::parse(self.name(), text, registry)?;
        self.options(&mut options);
        options.finish()
    }

    /// The dialects whose ops it creates by name, which the context must have.
    fn creates(&self) -> Vec<&'static DialectDef> {
        Vec::new()
    }

    /// The analyses of the whole module that it reads through [`PassContext::module_analysis`].
    fn needs(&self, context: &Context) -> Vec<Need> {
        let _ = context;
        Vec::new()
    }

    /// Its name in timings and dumps. By default that of its type.
    fn title(&self) -> &'static str {
        let path = std::any::type_name::<Self>();
        path.split('<')
            .next()
            .and_then(|path| path.rsplit("::").next())
            .unwrap_or(path)
    }
}

/// For a pass that adds or erases symbols, which must not reach outside the op that it runs on.
pub(crate) fn require_symbol_table(pass: &impl Pass, op: Op<'_>) -> Result {
    if op.has_trait::<SymbolTable>() {
        return Ok(());
    }
    let error = op.error(format_args!(
        "was scheduled to run under {}, but does not define a symbol table",
        pass.title()
    ));
    Err(error.help(format_args!("run '{}' on the module", pass.name())))
}

/// An error in a pipeline or its options, which has no place in the IR.
fn misuse(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, message)
}

/// Adds the likeliest of `known` as a hint.
fn suggest<'a>(
    error: Diagnostic,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match implir_ir::nearest(word, known) {
        Some(name) => error.help(format_args!("did you mean '{name}'?")),
        None => error,
    }
}
