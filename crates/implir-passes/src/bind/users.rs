//! Keeps the ops that name a function valid when it loses arguments.

use implir_analysis::indexing::LaunchBindings;
use implir_ir::traits::{
    CallOpInterface, Callee, ConstantLike, FunctionOpInterface, LaunchesFunction,
    SymbolUserOpInterface,
};
use implir_ir::{
    Arity, Attr, Diagnostic, HashMap, Ir, Mapping, Name, Op, OpId, Position, Result, SymbolTables,
    ValueList, Values,
};

use super::Kernel;

/// An op that must change with the kernel of this number.
pub(super) struct User {
    op: OpId,
    kernel: usize,
    role: Role,
}

enum Role {
    /// It passes the arguments in this operand field.
    Caller { field: usize },
    /// It makes the function a value, through this attribute. The value's type cannot change.
    Address { attribute: &'static str },
}

impl User {
    /// A warning for each constant that the op passes and the bound value overrides.
    pub fn conflicts(
        &self,
        ir: &Ir,
        kernels: &[Kernel],
        bindings: &LaunchBindings<'_>,
    ) -> impl Iterator<Item = Diagnostic> {
        let op = ir.op(self.op);
        kernels[self.kernel]
            .arguments
            .iter()
            .filter_map(move |argument| {
                let (name, (_, passed)) = (argument.parameter.name(), passed_arguments(op)?);
                let (passed, bound) = (passed.get(argument.position)?, bindings.get(name)?);
                let passed = passed
                    .constant()
                    .filter(|passed| *passed != Attr::int(argument.ty, bound))?;
                let message = format!(
                    "'{}' passes {} for launch parameter '{}', which is bound to {bound}",
                    op.name(),
                    passed.as_i64()?,
                    name.escape_debug()
                );
                Some(Diagnostic::warning(op.loc(), message))
            })
    }
}

struct Finder<'k> {
    symbols: SymbolTables,
    by_op: HashMap<OpId, usize>,
    kernels: &'k [Kernel],
}

/// Finds the users, or refuses one that cannot be kept valid.
pub(super) fn find(ir: &Ir, kernels: &[Kernel]) -> Result<Vec<User>> {
    let numbered = || {
        kernels
            .iter()
            .enumerate()
            .map(|(number, kernel)| (kernel.function, number))
    };
    let by_name: HashMap<Name, usize> = numbered()
        .filter_map(|(function, number)| Some((ir.op(function).symbol_name()?, number)))
        .collect();
    let finder = Finder {
        symbols: SymbolTables::new(ir),
        by_op: numbered().collect(),
        kernels,
    };
    let mut users = Vec::new();
    for op in ir.module().walk() {
        let mut named = None;
        op.for_each_symbol_use(|name| named = named.or(by_name.get(&name).copied()));
        if let Some(namesake) = named {
            users.extend(finder.classify(op, namesake)?);
        }
    }
    Ok(users)
}

impl Finder<'_> {
    /// How `op` uses a kernel, given that it mentions the name of `namesake`.
    fn classify(&self, op: Op<'_>, namesake: usize) -> Result<Option<User>> {
        let passed = passed_arguments(op);
        let address = address_attribute(op);
        let Some(reference) = passed
            .map(|passed| passed.0)
            .or(address.map(|address| address.1))
        else {
            let may_check_type = op.might_have_trait::<SymbolUserOpInterface>();
            return if may_check_type {
                Err(self.refusal(op, namesake))
            } else {
                Ok(None)
            };
        };
        let function = self
            .symbols
            .resolve(op, reference)
            .ok_or_else(|| self.refusal(op, namesake))?;
        let Some(&kernel) = self.by_op.get(&function.id()) else {
            return Ok(None);
        };
        let role = match passed {
            Some((_, arguments)) => {
                argument_field(op, arguments, function).map(|field| Role::Caller { field })
            }
            None => address
                .map(|(attribute, _)| Role::Address { attribute })
                .filter(|_| !function.region(0).is_empty()),
        };
        Ok(Some(User {
            op: op.id(),
            kernel,
            role: role.ok_or_else(|| self.refusal(op, kernel))?,
        }))
    }

    fn refusal(&self, op: Op<'_>, kernel: usize) -> Diagnostic {
        let argument = &self.kernels[kernel].arguments[0];
        let name = argument.parameter.name().escape_debug();
        op.error(format_args!(
            "may rely on the argument for launch parameter '{name}', so that cannot be removed"
        ))
        .note_at(argument.loc, "the parameter is declared here")
    }
}

fn passed_arguments(op: Op<'_>) -> Option<(Attr, Values<'_>)> {
    if let Some(launch) = op.interface::<LaunchesFunction>() {
        return Some((launch.launched(), launch.launch_operands()));
    }
    let call = op.interface::<CallOpInterface>()?;
    match call.target() {
        Callee::Symbol(reference) => Some((reference, call.call_arguments())),
        Callee::Value(_) => None,
    }
}

fn address_attribute(op: Op<'_>) -> Option<(&'static str, Attr)> {
    let mut properties = op.kind().property_names().iter().zip(op.properties());
    let address = properties
        .find_map(|(name, attr)| Some((*name, attr.filter(|attr| attr.as_symbol().is_some())?)));
    address.filter(|_| op.has_trait::<ConstantLike>())
}

/// The variadic field that is exactly the arguments of `function`.
fn argument_field(op: Op<'_>, arguments: Values<'_>, function: Op<'_>) -> Option<usize> {
    let wanted = function
        .interface::<FunctionOpInterface>()?
        .signature()
        .inputs
        .len();
    let fields = op.kind().def()?.operands;
    let holds_them = |field: &usize| {
        fields[*field].arity == Arity::Variadic
            && op.operand_field(*field).ids().eq(arguments.ids())
    };
    (0..fields.len())
        .rfind(holds_them)
        .filter(|_| arguments.len() == wanted)
}

/// Drops the bound arguments from calls. A function that is used as a value gets a private copy,
/// which keeps those arguments and ignores them.
pub(super) fn update(ir: &mut Ir, kernels: &[Kernel], users: Vec<User>) {
    let symbols = SymbolTables::new(ir);
    let mut copy_names: Vec<Option<Name>> = vec![None; kernels.len()];
    for User {
        op,
        kernel: number,
        role,
    } in users
    {
        let kernel = &kernels[number];
        match role {
            Role::Caller { field } => drop_arguments(ir, op, field, kernel),
            Role::Address { attribute } => {
                let name = *copy_names[number]
                    .get_or_insert_with(|| unused_name(ir.op(kernel.function), &symbols));
                let old = ir
                    .op(op)
                    .attr(attribute)
                    .and_then(Attr::as_symbol)
                    .expect("it is a reference");
                let mut path: Vec<Name> = std::iter::once(old.root)
                    .chain(old.nested.iter().copied())
                    .collect();
                path[old.nested.len()] = name;
                ir.set_attr(op, attribute, Attr::nested_symbol(path[0], &path[1..]));
            }
        }
    }
    // Copied last, so that the calls in the copies are up to date.
    for (kernel, name) in kernels.iter().zip(copy_names) {
        if let Some(name) = name {
            copy_function(ir, kernel.function, name);
        }
    }
}

fn drop_arguments(ir: &mut Ir, op: OpId, field: usize, kernel: &Kernel) {
    fn unbound<T>(all: impl Iterator<Item = T>, kernel: &Kernel) -> impl Iterator<Item = T> {
        all.enumerate()
            .filter(|(position, _)| !kernel.binds(*position))
            .map(|(_, item)| item)
    }
    let kept: ValueList = unbound(ir.op(op).operand_field(field).ids(), kernel).collect();
    ir.set_operand_field(op, field, &kept);
    if let Some(dictionaries) = ir.op(op).attr("arg_attrs").and_then(Attr::as_array) {
        let kept: Vec<Attr> = unbound(dictionaries.iter().copied(), kernel).collect();
        ir.set_attr(op, "arg_attrs", Attr::array(&kept));
    }
}

fn unused_name(function: Op<'_>, symbols: &SymbolTables) -> Name {
    let base = function.symbol_name().map_or("", Name::as_str);
    let table = function
        .parent_op()
        .expect("a function that was looked up is in a table");
    let mut names = (0..).map(|number: u64| Name::new(&format!("{base}_indirect{number}")));
    names
        .find(|name| symbols.get(table, *name).is_none())
        .expect("some number is free")
}

fn copy_function(ir: &mut Ir, function: OpId, name: Name) {
    let copy = ir.clone_op(function, Position::After(function), &mut Mapping::default());
    ir.set_attr(copy, "sym_name", Attr::from_name(name));
    ir.set_attr(copy, "sym_visibility", Attr::string("private"));
    let without_launch = |dictionary: &Attr| {
        let entries = dictionary
            .as_dictionary()
            .unwrap_or_default()
            .iter()
            .copied();
        Attr::dictionary(entries.filter(|(key, _)| !key.as_str().starts_with("launch.")))
    };
    let dictionaries = ir
        .op(copy)
        .attr("arg_attrs")
        .and_then(Attr::as_array)
        .unwrap_or_default();
    ir.set_attr(
        copy,
        "arg_attrs",
        Attr::array(&dictionaries.iter().map(without_launch).collect::<Vec<_>>()),
    );
}
