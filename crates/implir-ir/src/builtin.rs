//! The `builtin` dialect, which every context has.

use crate::prelude::*;

dialect! {
    /// Modules, and casts that stand between types while a conversion is unfinished.
    dialect builtin [Inlinable];

    /// Holds functions and other symbols.
    op ModuleOp "module" [
        AffineScope, IsolatedFromAbove, NoRegionArguments, SymbolTable, Symbol,
        GraphRegionNoTerminator, !Inlinable,
    ] {
        attributes { sym_name: Optional<SymbolNameAttr>, sym_visibility: Optional<StrAttr> }
        regions { body_region: SizedRegion<1> }
        parse parse_module print print_module
        verify verify_module
        default_dialect "builtin"
    }

    /// Stands for a conversion between any types that is still to be made.
    op UnrealizedConversionCastOp "unrealized_conversion_cast" [Pure] {
        operands { inputs: Variadic<AnyType> }
        results { outputs: Variadic<AnyType> }
        format "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"
        verify verify_cast
        fold fold_cast
    }
}

fn parse_module(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    if p.at("@") {
        state.set_attr("sym_name", Attr::from_name(p.symbol_name()?));
    }
    p.attr_dict_with_keyword(state)?;
    let body = p.region(&[])?;
    p.ensure_terminator(body);
    state.regions.push(body);
    Ok(())
}

fn print_module(p: &mut OpPrinter<'_>, op: ModuleOp<'_>) {
    if let Some(name) = op.sym_name() {
        p.text(" ");
        p.symbol_name(name);
    }
    p.attr_dict_with_keyword(op, &["sym_name"]);
    p.text(" ");
    p.region(op.body_region());
}

fn verify_module(op: ModuleOp<'_>) -> Result {
    match op
        .attributes()
        .iter()
        .find(|(name, _)| !name.as_str().contains('.'))
    {
        Some((name, _)) => Err(op.error(format_args!(
            "can only contain attributes with dialect-prefixed names, found: '{}'",
            name.as_str()
        ))),
        None => Ok(()),
    }
}

fn verify_cast(op: UnrealizedConversionCastOp<'_>) -> Result {
    if op.outputs().is_empty() {
        return Err(op.error("expected at least one result for cast operation"));
    }
    Ok(())
}

/// A cast to the same types, or back to those that another cast started from, is not needed.
fn fold_cast(op: UnrealizedConversionCastOp<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    let undone = op.inputs().get(0).and_then(Value::defining_op);
    let undone = undone.and_then(|earlier| earlier.cast::<UnrealizedConversionCastOp>());
    let undone = undone.filter(|earlier| earlier.outputs().ids().eq(op.inputs().ids()));
    let mut sources = std::iter::once(op).chain(undone).map(|cast| cast.inputs());
    Some(
        sources
            .find(|values| values.types().eq(op.outputs().types()))?
            .iter()
            .collect(),
    )
}
