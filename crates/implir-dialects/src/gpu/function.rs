//! Device functions, and the buffers that they and launches declare.

use implir_ir::Argument;
use implir_ir::prelude::*;

use super::{AddressSpace, DynamicSharedMemoryOp, FuncOp, ReturnOp};

/// Marks a function that the host may launch.
pub(super) const KERNEL: &str = "gpu.kernel";

/// How many of an op's buffers are in workgroup memory. The others are private.
pub(super) const WORKGROUP_COUNT: &str = "workgroup_attributions";

/// Each kind of buffer, and the attribute in which a function keeps their dictionaries.
const KINDS: [(AddressSpace, &str); 2] = [
    (AddressSpace::Workgroup, "workgroup_attrib_attrs"),
    (AddressSpace::Private, "private_attrib_attrs"),
];

/// Reads `workgroup(...)? private(...)?`, and appends those buffers to the body's `arguments`.
pub(super) fn parse_buffers(
    p: &mut OpParser<'_, '_>,
    state: &mut OpState,
    arguments: &mut Vec<Argument>,
    with_attributes: bool,
) -> Result {
    for (space, list) in KINDS {
        let start = arguments.len();
        if p.eat_keyword(space.keyword()) {
            p.parenthesized(|p| {
                p.argument(with_attributes)
                    .map(|argument| arguments.push(argument))
            })?;
        }
        let buffers = &arguments[start..];
        if space == AddressSpace::Workgroup {
            state.set_attr(WORKGROUP_COUNT, I64Attr::encode(buffers.len() as i64));
        }
        if buffers.iter().any(|buffer| buffer.attributes.is_some()) {
            let all = buffers
                .iter()
                .map(|buffer| buffer.attributes.unwrap_or_else(|| Attr::dictionary([])));
            state.set_attr(list, Attr::array(&all.collect::<Vec<_>>()));
        }
    }
    Ok(())
}

/// The number of an op's workgroup buffers.
pub(super) fn workgroup_count(op: Op<'_>) -> usize {
    let count = op.attr(WORKGROUP_COUNT).and_then(Attr::as_i64).unwrap_or(0);
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// The op's workgroup and private buffers, which follow `leading` other arguments of its body.
fn buffers(op: Op<'_>, leading: usize) -> [Values<'_>; 2] {
    let all = op.region(0).arguments();
    let all = all.slice(leading.min(all.len())..);
    let shared = workgroup_count(op).min(all.len());
    [all.slice(..shared), all.slice(shared..)]
}

/// Writes what [`parse_buffers`] reads.
pub(super) fn print_buffers(p: &mut OpPrinter<'_>, op: Op<'_>, leading: usize) {
    for ((space, list), buffers) in KINDS.into_iter().zip(buffers(op, leading)) {
        if buffers.is_empty() {
            continue;
        }
        let dictionaries = op
            .attr(list)
            .filter(|_| op.is::<FuncOp>())
            .and_then(Attr::as_array)
            .unwrap_or_default();
        p.text(" ");
        p.text(space.keyword());
        p.text("(");
        p.comma_separated(buffers.iter().enumerate(), |p, (index, buffer)| {
            p.value(buffer);
            p.text(" : ");
            p.ty(buffer.ty());
            if let Some(dictionary) = dictionaries
                .get(index)
                .filter(|all| all.as_dictionary() != Some(&[]))
            {
                p.text(" ");
                p.attr(*dictionary);
            }
        });
        p.text(")");
    }
}

pub(super) fn verify_buffers(op: Op<'_>, leading: usize) -> Result {
    for ((space, _), buffers) in KINDS.into_iter().zip(buffers(op, leading)) {
        for ty in buffers.types() {
            ensure!(
                op,
                ty.as_memref().is_some(),
                "expected memref type in attribution"
            );
            // What a numbered space means depends on the target.
            let fits = address_space(ty).is_none_or(|stated| stated == space);
            ensure!(op, fits, "expected memory space {space} in attribution");
        }
    }
    Ok(())
}

fn address_space(ty: Type) -> Option<AddressSpace> {
    AddressSpace::decode(ty.memory_space()?)
}

impl<'a> FuncOp<'a> {
    /// Whether the host may launch it.
    pub fn is_kernel(self) -> bool {
        self.attr(KERNEL) == Some(Attr::UNIT)
    }

    /// The buffers that the threads of a block share.
    pub fn workgroup_buffers(self) -> Values<'a> {
        buffers(*self, self.callable_signature().inputs.len())[0]
    }

    /// The buffers of which each thread has its own.
    pub fn private_buffers(self) -> Values<'a> {
        buffers(*self, self.callable_signature().inputs.len())[1]
    }

    /// Builds a kernel, and returns its entry block, which ends in `gpu.return`.
    pub fn kernel(b: &mut Builder<'_>, name: Name, inputs: &[Type]) -> BlockId {
        let mut state = FuncOp::state(b, name, Type::function(inputs, &[]));
        state.set_attr(KERNEL, Attr::UNIT);
        state.set_attr(WORKGROUP_COUNT, I64Attr::encode(0));
        let body = b.add_region(&mut state);
        let entry = b.add_block(body, inputs);
        b.create(state);
        ReturnOp::build(&mut b.inside(entry), &[]);
        entry
    }
}

impl<'a> CallableOpInterfaceImpl<'a> for FuncOp<'a> {}

impl<'a> FunctionOpInterfaceImpl<'a> for FuncOp<'a> {
    fn has_extra_arguments(self) -> bool {
        true
    }
}

pub(super) fn parse_func(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    state.set_attr("sym_name", Attr::from_name(p.symbol_name()?));
    let at = p.offset();
    let signature = p.signature(state)?;
    if signature
        .ty
        .as_function()
        .is_some_and(|ty| ty.inputs.len() != signature.arguments.len())
    {
        return Err(p.error_at(at, "gpu.func requires named arguments"));
    }
    let mut arguments = signature.arguments.to_vec();
    parse_buffers(p, state, &mut arguments, true)?;
    if p.eat_keyword("kernel") {
        state.set_attr(KERNEL, Attr::UNIT);
    }
    p.attr_dict_with_keyword(state)?;
    state.regions.push(p.region(&arguments)?);
    Ok(())
}

pub(super) fn print_func(p: &mut OpPrinter<'_>, op: FuncOp<'_>) {
    p.text(" ");
    p.symbol_name(op.sym_name());
    p.signature(*op);
    print_buffers(p, *op, op.callable_signature().inputs.len());
    if op.is_kernel() {
        p.text(" kernel");
    }
    let [(_, workgroup), (_, private)] = KINDS;
    let shown = [
        "sym_name",
        "function_type",
        "arg_attrs",
        "res_attrs",
        KERNEL,
        WORKGROUP_COUNT,
        workgroup,
        private,
    ];
    p.attr_dict_with_keyword(op, &shown);
    p.text(" ");
    p.region_as(op.body(), RegionStyle::WITHOUT_ARGUMENTS);
}

pub(super) fn verify_func(op: FuncOp<'_>) -> Result {
    let signature = op.callable_signature();
    ensure!(
        op,
        !op.is_kernel() || signature.results.is_empty(),
        "expected void return type for kernel function"
    );
    ensure!(
        op,
        !op.body().is_empty(),
        "expected body with at least one block"
    );
    let least = signature.inputs.len().saturating_add(workgroup_count(*op));
    ensure!(
        op,
        op.body().arguments().len() >= least,
        "expected at least {least} arguments to body region"
    );
    verify_buffers(*op, signature.inputs.len())
}

pub(super) fn verify_return(op: ReturnOp<'_>) -> Result {
    let Some(function) = op.parent_op().and_then(|parent| parent.cast::<FuncOp>()) else {
        return Ok(());
    };
    let wanted = &function.callable_signature().results;
    if op.values().len() != wanted.len() {
        let error = op.error(format_args!("expected {} result operands", wanted.len()));
        return Err(error.note_at(function.loc(), "return type declared here"));
    }
    for (index, (found, wanted)) in op.values().types().zip(wanted).enumerate() {
        ensure!(
            op,
            found == *wanted,
            "unexpected type `'{found}'' for operand #{index}"
        );
    }
    Ok(())
}

pub(super) fn verify_shared_memory(op: DynamicSharedMemoryOp<'_>) -> Result {
    let ty = op.memref().ty();
    ensure!(
        op,
        address_space(ty) == Some(AddressSpace::Workgroup),
        "address space must be address_space<workgroup>"
    );
    ensure!(
        op,
        !ty.has_static_shape(),
        "result memref type must be memref<?xi8, #gpu.address_space<workgroup>>"
    );
    Ok(())
}
