//! `gpu.launch_func`, whose kernel is a function.

use implir_ir::builtin;
use implir_ir::prelude::*;

use super::function::KERNEL;
use super::launch::verify_clusters;
use super::{CONTAINER_MODULE, FuncOp, LaunchFuncOp, ModuleOp};

type SizeTypes = (Type, Option<Type>, Option<Type>, Option<Type>);

/// Reads `: type`, which is `index` if left out. It is the type of the clusters' sizes too.
pub(super) fn parse_size_type(
    p: &mut OpParser<'_, '_>,
    cluster: Option<Operand>,
) -> Result<SizeTypes> {
    let ty = if p.eat(":") { p.ty()? } else { Type::INDEX };
    let cluster = cluster.map(|_| ty);
    Ok((ty, cluster, cluster, cluster))
}

pub(super) fn print_size_type(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    ty: Type,
    _: Option<Value<'_>>,
    _: Option<Type>,
    _: Option<Type>,
    _: Option<Type>,
) {
    if !ty.is_index() {
        p.text(": ");
        p.ty(ty);
    }
}

pub(super) fn parse_kernel_arguments(p: &mut OpParser<'_, '_>) -> Result<(OperandList, TypeList)> {
    let (mut operands, mut types) = (OperandList::new(), TypeList::new());
    if p.eat_keyword("args") {
        p.parenthesized(|p| {
            operands.push(p.operand()?);
            types.push(p.colon_type()?);
            Ok(())
        })?;
    }
    Ok((operands, types))
}

pub(super) fn print_kernel_arguments(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    arguments: Values<'_>,
    _: &[Type],
) {
    if !arguments.is_empty() {
        p.text("args(");
        p.comma_separated(arguments.iter(), |p, argument| {
            p.value(argument);
            p.text(" : ");
            p.ty(argument.ty());
        });
        p.text(")");
    }
}

fn is_container(op: &Op<'_>) -> bool {
    op.attr(CONTAINER_MODULE) == Some(Attr::UNIT)
}

pub(super) fn verify_launch_func(op: LaunchFuncOp<'_>) -> Result {
    let module = op.ancestors().find(|outer| outer.is::<builtin::ModuleOp>());
    ensure!(
        op,
        module.as_ref().is_some_and(is_container),
        "expected the closest surrounding module to have the '{CONTAINER_MODULE}' attribute"
    );
    let clusters = [
        op.cluster_size_x(),
        op.cluster_size_y(),
        op.cluster_size_z(),
    ];
    verify_clusters(*op, clusters)?;
    let [x, y, z] = clusters.map(|size| size.map(Value::ty));
    ensure!(
        op,
        x == y && y == z,
        "expects types of the cluster dimensions must be the same"
    );
    Ok(())
}

impl<'a> SymbolUserOpInterfaceImpl<'a> for LaunchFuncOp<'a> {
    fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result {
        // MLIR checks only the launches that stand directly in a function of the container.
        let reference = self.kernel();
        let Some((module, path)) = self
            .ancestors()
            .nth(1)
            .filter(is_container)
            .zip(reference.as_symbol())
        else {
            return Ok(());
        };
        let root = path.root.as_str();
        let Some(holder) = symbols.get(module, path.root) else {
            return Err(self.error(format_args!("kernel container '{root}' is undefined")));
        };
        if holder.name() == "gpu.binary" {
            return Ok(());
        }
        ensure!(
            self,
            holder.is::<ModuleOp>(),
            "kernel module '{root}' is undefined"
        );
        let Some(kernel) = symbols.resolve(module, reference) else {
            return Err(self.error(format_args!("kernel function '{reference}' is undefined")));
        };
        if !kernel.might_have_trait::<FunctionOpInterface>() {
            let error = self.error(format_args!(
                "referenced kernel '{reference}' is not a function"
            ));
            return Err(error.note_at(kernel.loc(), "see the kernel definition here"));
        }
        ensure!(
            self,
            kernel.attr(KERNEL) == Some(Attr::UNIT),
            "kernel function is missing the '{KERNEL}' attribute"
        );
        // A kernel of another dialect has been lowered, and its types converted.
        let Some(kernel) = kernel.cast::<FuncOp>() else {
            return Ok(());
        };
        let (passed, wanted) = (self.kernel_operands(), &kernel.callable_signature().inputs);
        ensure!(
            self,
            passed.len() == wanted.len(),
            "got {} kernel operands but expected {}",
            passed.len(),
            wanted.len()
        );
        for (index, (passed, wanted)) in passed.types().zip(wanted).enumerate() {
            ensure!(
                self,
                passed == *wanted,
                "type of function argument {index} does not match"
            );
        }
        Ok(())
    }
}
