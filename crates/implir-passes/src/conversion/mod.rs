//! Dialect conversion: rewriting ops until a [`Target`] accepts them all.
//!
//! A pattern decides before it changes anything, so nothing is ever rolled back. Where a value
//! changes type, an `unrealized_conversion_cast` keeps its users valid until they are converted too.

mod casts;
mod driver;
mod rewriter;
mod signatures;
mod target;
mod types;

use std::sync::Arc;

use implir_ir::HashMap;
use implir_ir::prelude::*;

pub use self::casts::ReconcileUnrealizedCasts;
use self::driver::{Driver, Mode};
pub use self::rewriter::{Applied, Decline, Rewriter};
use self::target::Rule;
pub use self::target::{Legality, Target};
pub use self::types::TypeConverter;
use crate::PassContext;

type Pattern = Arc<dyn Fn(&mut Rewriter<'_>) -> Applied + Send + Sync>;

/// A target, a type converter, and the patterns that lead to them.
///
/// Each op that is not legal is offered to its patterns in the order that they were added. The ops
/// that a pattern creates are converted next.
///
/// ```
/// use implir_ir::prelude::*;
/// use implir_passes::conversion::{Conversion, Legality, Target, TypeConverter};
///
/// dialect! {
///     dialect demo;
///     op OldOp "old" { results { value: I32 } format "attr-dict" }
///     op NewOp "new" { results { value: I32 } format "attr-dict" }
/// }
///
/// # fn main() -> Result {
/// let context = Context::builder().dialect(&DIALECT).build();
/// let target = Target::default().op::<OldOp>(Legality::Illegal);
/// let conversion = Conversion::new(&context, &target, TypeConverter::default())
///     .on_op::<OldOp>(|r| {
///         let value = NewOp::build(r);
///         r.replace(&[value])
///     });
///
/// let mut ir = Ir::parse(&context, "in.mlir", "%0 = demo.old")?;
/// let module = ir.module().id();
/// conversion.partial(&mut ir, module)?;
/// assert!(ir.to_string().contains("%0 = demo.new"));
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Conversion {
    context: Context,
    /// By registered kind.
    plans: Vec<Plan>,
    /// For the unregistered ops of each dialect that the target marks.
    by_dialect: HashMap<&'static str, Plan>,
    /// For all other unregistered ops.
    unmarked: Plan,
    types: TypeConverter,
    last_first: bool,
}

/// What is to be done with one kind of op.
#[derive(Clone, Default)]
struct Plan {
    rule: Option<Rule>,
    /// Whether the op must agree with the converted signatures, whatever the target says.
    has_signature: bool,
    patterns: Vec<Pattern>,
}

impl Conversion {
    /// A conversion without patterns, for IR of this context.
    pub fn new(context: &Context, target: &Target, types: TypeConverter) -> Self {
        let plan = |dialect, kind| Plan {
            rule: target.rule_for(dialect, kind),
            ..Plan::default()
        };
        let plans = context
            .kinds()
            .map(|kind| plan(kind.dialect_name(), Some(kind)));
        let by_dialect = target.dialects().map(|name| (name, plan(name, None)));
        Conversion {
            context: context.clone(),
            plans: plans.collect(),
            by_dialect: by_dialect.collect(),
            unmarked: plan("", None),
            types,
            last_first: false,
        }
    }

    /// Adds a pattern for one op.
    #[must_use]
    pub fn on_op<O: TypedOp<'static>>(
        self,
        pattern: impl Fn(&mut Rewriter<'_>) -> Applied + Send + Sync + 'static,
    ) -> Self {
        self.on(|kind| kind.name() == O::NAME, Arc::new(pattern))
    }

    /// Adds a pattern for the ops that have a trait or an interface.
    #[must_use]
    pub fn on_trait<T: Trait>(
        self,
        pattern: impl Fn(&mut Rewriter<'_>) -> Applied + Send + Sync + 'static,
    ) -> Self {
        self.on(OpKind::has_trait::<T>, Arc::new(pattern))
    }

    /// Converts the types of every function, call, return and branch, through their interfaces.
    /// Such an op is illegal until that is done.
    #[must_use]
    pub fn signatures(mut self) -> Self {
        for (kind, plan) in self.context.kinds().zip(&mut self.plans) {
            plan.has_signature = signatures::applies_to(kind);
        }
        self.on(signatures::applies_to, Arc::new(signatures::convert))
    }

    /// Visits the ops of a region from last to first, though still each ahead of what it holds.
    /// Patterns that split blocks then take linear time.
    #[must_use]
    pub fn last_first(mut self) -> Self {
        self.last_first = true;
        self
    }

    fn on(mut self, picks: impl Fn(&OpKind) -> bool, pattern: Pattern) -> Self {
        for kind in self.context.kinds().filter(|kind| picks(kind)) {
            self.plans[kind.id().index()].patterns.push(pattern.clone());
        }
        self
    }

    /// Converts what is inside `root`. Ops of which the target says nothing may remain.
    ///
    /// The ops outside functions come first, and then the functions side by side: a pattern for an
    /// op in a function may edit only that function.
    ///
    /// # Errors
    /// One for each illegal op that remains. What was converted stays converted.
    pub fn partial(&self, ir: &mut Ir, root: OpId) -> Result {
        self.everywhere(ir, root, Mode::Partial)
    }

    /// As [`Conversion::partial`], but only legal ops may remain.
    pub fn full(&self, ir: &mut Ir, root: OpId) -> Result {
        self.everywhere(ir, root, Mode::Full)
    }

    /// A partial conversion for a pass of [`Scope::Local`](crate::Scope::Local) that gives a warning
    /// for each illegal op that remains. It does not enter the functions below `root`.
    /// `check` is asked ahead of an op's patterns, and may decline for them all.
    ///
    /// # Errors
    /// Only if a pattern is at fault.
    pub fn attempt(
        &self,
        ir: &mut Ir,
        root: OpId,
        cx: &mut PassContext,
        check: impl Fn(Op<'_>) -> Applied,
    ) -> Result {
        let warnings = cx
            .scratch::<Driver>()
            .run(self, ir, root, Mode::Lenient, &check)?;
        warnings.into_iter().for_each(|warning| cx.emit(warning));
        Ok(())
    }

    fn everywhere(&self, ir: &mut Ir, root: OpId, mode: Mode) -> Result {
        let run =
            |driver: &mut Driver, ir: &mut Ir, op| driver.run(self, ir, op, mode, &|_| Ok(()));
        let mut errors = run(&mut Driver::default(), ir, root)?;
        let outer = ir.op(root).walk_outside_functions().skip(1);
        let functions: Vec<OpId> = outer.filter(|op| op.owns_body()).map(Op::id).collect();
        for outcome in ir.for_each_isolated(&functions, Driver::default, run) {
            errors.extend(outcome?);
        }
        Diagnostic::join(errors)
    }

    #[inline]
    fn plan(&self, op: Op<'_>) -> &Plan {
        let kind = op.kind();
        (self.plans.get(kind.id().index()))
            .or_else(|| self.by_dialect.get(kind.dialect_name()))
            .unwrap_or(&self.unmarked)
    }
}

/// The ops inside `root` but outside the functions below it, in the order of the text.
fn ops_inside(root: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    let top = root.regions().iter().flat_map(Region::ops);
    top.flat_map(Op::walk_outside_functions)
}
