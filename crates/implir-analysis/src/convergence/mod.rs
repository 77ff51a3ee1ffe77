//! Which ops must not be made control-dependent on further values.

use implir_ir::traits::{
    CONVERGENT, CallOpInterface, CallableOpInterface, Callee, Convergent, MaybeConvergent,
    NoMemoryEffect, Symbol, SymbolTable,
};
use implir_ir::{HashMap, HashSet, Op, OpId, SymbolTables};

/// Answers whether an op may be convergent, through regions and calls.
///
/// The default knows no function, so it takes every call to be convergent. So does any other for
/// a function that was made after it.
///
/// ```
/// use implir_analysis::Convergence;
/// use implir_ir::{Context, Ir};
///
/// let context = Context::builder().allow_unregistered(true).build();
/// let ir = Ir::parse(&context, "in.mlir", r#"module { module { "my.op"() : () -> () } module {} }"#)?;
/// let convergence = Convergence::new(ir.module());
/// let answers = ir.module().region(0).ops().map(|op| convergence.may_be_convergent(op));
/// assert_eq!(answers.collect::<Vec<_>>(), [true, false]);
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
#[derive(Default)]
pub struct Convergence {
    symbols: Option<SymbolTables>,
    /// The functions that reach nothing convergent.
    free: HashSet<OpId>,
}

/// What decides the matter for one op, leaving its regions aside.
enum Cause<'a> {
    Nothing,
    Itself,
    Callee(Op<'a>),
}

impl Convergence {
    /// Analyses the functions in `module`, in linear time. The `convergent` attribute of a function
    /// counts only if it is a declaration: where there is a body, the body decides.
    pub fn new(module: Op<'_>) -> Self {
        let mut this = Convergence {
            symbols: Some(SymbolTables::within(module)),
            free: HashSet::new(),
        };
        let mut callers: HashMap<OpId, Vec<OpId>> = HashMap::new();

        for function in module.walk().filter(|op| is_function(*op)) {
            let mut reaches_leaf = is_marked_declaration(function);
            for cause in this.causes(function).skip(1) {
                match cause {
                    Cause::Nothing => {}
                    Cause::Itself => reaches_leaf = true,
                    Cause::Callee(callee) => {
                        callers.entry(callee.id()).or_default().push(function.id())
                    }
                }
            }
            if !reaches_leaf {
                this.free.insert(function.id());
            }
        }
        let mut convergent: Vec<OpId> = callers
            .keys()
            .copied()
            .filter(|callee| !this.free.contains(callee))
            .collect();
        while let Some(callee) = convergent.pop() {
            let callers = callers.remove(&callee).into_iter().flatten();
            convergent.extend(callers.filter(|caller| this.free.remove(caller)));
        }
        this
    }

    /// Whether running `op` may run a convergent op, so that it must not be made control-dependent
    /// on other values. For a function, whether calling it may.
    pub fn may_be_convergent(&self, op: Op<'_>) -> bool {
        if is_function(op) {
            return !self.free.contains(&op.id());
        }
        self.causes(op).any(|cause| self.decides(cause))
    }

    /// The same, leaving aside the ops in its regions, for passes that visit those anyway.
    #[inline]
    pub fn may_be_convergent_itself(&self, op: Op<'_>) -> bool {
        self.decides(self.cause(op, op))
    }

    #[inline]
    fn decides(&self, cause: Cause<'_>) -> bool {
        match cause {
            Cause::Nothing => false,
            Cause::Itself => true,
            Cause::Callee(callee) => !self.free.contains(&callee.id()),
        }
    }

    /// The causes of `root` and the ops in it, but for the bodies of functions that it only defines.
    fn causes<'a>(&self, root: Op<'a>) -> impl Iterator<Item = Cause<'a>> {
        // Calls share one table until another begins, which spares each a climb to it.
        let (mut walk, mut table) = (root.walk(), root.nearest_symbol_table());
        std::iter::from_fn(move || {
            let op = walk.next()?;
            if op != root && is_function(op) {
                walk.skip_regions();
            } else if op != root && op.has_trait::<SymbolTable>() {
                table = None;
            }
            Some(self.cause(op, table.unwrap_or(op)))
        })
    }

    /// A callee is looked up from `scope`.
    #[inline]
    fn cause<'a>(&self, op: Op<'a>, scope: Op<'a>) -> Cause<'a> {
        if op.might_have_trait::<Convergent>()
            || op.has_trait::<MaybeConvergent>()
            || (op.attribute_dictionary().is_some() && is_marked(op) && !is_function(op))
        {
            Cause::Itself
        } else if let Some(call) = op.interface::<CallOpInterface>() {
            let name = match call.target() {
                Callee::Symbol(name) => Some(name),
                Callee::Value(function) => function.constant(),
            };
            let callee = name.and_then(|name| self.symbols.as_ref()?.resolve(scope, name));
            callee
                .filter(|_| !is_marked(op))
                .map_or(Cause::Itself, Cause::Callee)
        } else if may_call_operand(op) {
            Cause::Itself
        } else {
            Cause::Nothing
        }
    }
}

fn is_function(op: Op<'_>) -> bool {
    op.has_trait::<CallableOpInterface>() && op.has_trait::<Symbol>()
}

fn is_marked(op: Op<'_>) -> bool {
    op.attr(CONVERGENT)
        .is_some_and(|mark| mark.as_bool() != Some(false))
}

fn is_marked_declaration(function: Op<'_>) -> bool {
    let callable = function.interface::<CallableOpInterface>();
    callable.is_some_and(|callable| callable.callable_body().is_none()) && is_marked(function)
}

/// An op of unknown effects that is handed a function is free to call it.
#[inline]
fn may_call_operand(op: Op<'_>) -> bool {
    !op.has_trait::<NoMemoryEffect>()
        && op.operands().types().any(|ty| ty.as_function().is_some())
        && op.own_effects().is_none()
}
