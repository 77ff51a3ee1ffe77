//! Buffers that live as long as the program.

use implir_ir::prelude::*;

use super::{GetGlobalOp, GlobalOp};

/// The type of a constant that fills a global of type `ty`, if there can be such a global.
fn contents_type(ty: Type) -> Result<Type, String> {
    match ty.as_memref().filter(|_| ty.has_static_shape()) {
        Some(memref) => Ok(Type::tensor(&memref.shape, memref.element)),
        None => Err(format!(
            "type should be static shaped memref, but got '{ty}'"
        )),
    }
}

pub(super) fn parse_type_and_contents(p: &mut OpParser<'_, '_>) -> Result<(Attr, Option<Attr>)> {
    let at = p.offset();
    let ty = p.ty()?;
    let tensor = contents_type(ty).map_err(|message| p.error_at(at, message))?;
    if !p.eat("=") {
        return Ok((Attr::of_type(ty), None));
    } else if p.eat_keyword("uninitialized") {
        return Ok((Attr::of_type(ty), Some(Attr::UNIT)));
    }
    let at = p.offset();
    let contents = p.attr_of_type(tensor)?;
    if !contents.is_elements() {
        return Err(p.error_at(at, "initial value should be a unit or elements attribute"));
    }
    Ok((Attr::of_type(ty), Some(contents)))
}

pub(super) fn print_type_and_contents(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    ty: Attr,
    contents: Option<Attr>,
) {
    p.attr(ty);
    match contents {
        None => {}
        Some(Attr::UNIT) => p.text(" = uninitialized"),
        Some(contents) => {
            p.text(" = ");
            p.attr_without_type(contents);
        }
    }
}

pub(super) fn verify_global(op: GlobalOp<'_>) -> Result {
    let wanted = contents_type(op.r#type()).map_err(|message| op.error(message))?;
    let Some(contents) = op
        .initial_value()
        .filter(|contents| *contents != Attr::UNIT)
    else {
        return Ok(());
    };
    let Some(found) = contents
        .ty()
        .filter(|ty| contents.is_elements() && ty.is_tensor())
    else {
        return Err(op.error(format_args!(
            "initial value should be a unit or elements attribute, but got {contents}"
        )));
    };
    let (wanted_element, found_element) = (wanted.element_or_self(), found.element_or_self());
    ensure!(
        op,
        found_element == wanted_element,
        "initial value element expected to be of type '{wanted_element}', but was of type '{found_element}'"
    );
    let sizes = |ty: Type| {
        ty.shape()
            .into_iter()
            .flatten()
            .map(i64::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
    ensure!(
        op,
        found.shape() == wanted.shape(),
        "initial value shape expected to be {} but was {}",
        sizes(wanted),
        sizes(found)
    );
    Ok(())
}

impl<'a> SymbolUserOpInterfaceImpl<'a> for GetGlobalOp<'a> {
    fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result {
        let name = self.name().as_str();
        let Some(global) = symbols
            .lookup(self, self.name())
            .and_then(|op| op.cast::<GlobalOp>())
        else {
            return Err(self.error(format_args!(
                "'{name}' does not reference a valid global memref"
            )));
        };
        let (found, wanted) = (self.result().ty(), global.r#type());
        ensure!(
            self,
            found == wanted,
            "result type '{found}' does not match type '{wanted}' of the global memref @{name}"
        );
        Ok(())
    }
}
