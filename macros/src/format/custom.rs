//! The glue between `custom<Name>(..)` and the functions `parse_name` and `print_name`.

use implir_ods::format::{Argument, CustomCall, Field, Select, Signature, Variable};
use implir_ods::{Arity, snake_case};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Expr, Ident, LitStr};

/// How the glue reaches one variable.
trait Access {
    /// An expression for its value so far, while parsing.
    fn parsed(&self, variable: Variable) -> TokenStream;
    /// A statement that stores `value`, which the user's parser returned.
    fn store(&self, variable: Variable, value: &Ident) -> TokenStream;
    /// An expression for its value, while printing.
    fn printed(&self, variable: Variable) -> Option<TokenStream>;
}

/// The `Directive` for a call in an op's format.
pub(super) fn op_directive(
    krate: &TokenStream,
    text: &LitStr,
    call: &CustomCall,
    signature: &Signature,
) -> syn::Result<TokenStream> {
    let access = OpAccess { krate, signature };
    let (parse, print) = bodies(text, call, &access, quote!(__p, __op))?;
    Ok(quote!(#krate::format::Directive {
        parse: |__p, __bindings, __state| #parse,
        print: |__p, __op| #print,
    }))
}

/// The `ParamDirective` for a call in the format of a type or attribute.
pub(super) fn param_directive(
    krate: &TokenStream,
    text: &LitStr,
    call: &CustomCall,
    params: &[Field],
) -> syn::Result<TokenStream> {
    let (parse, print) = bodies(text, call, &ParamAccess { krate, params }, quote!(__p))?;
    Ok(quote!(#krate::ParamDirective {
        parse: |__p, __params| #parse,
        print: |__p, __params| #print,
    }))
}

fn bodies(
    text: &LitStr,
    call: &CustomCall,
    access: &dyn Access,
    printer_arguments: TokenStream,
) -> syn::Result<(TokenStream, TokenStream)> {
    let span = text.span();
    let (mut taken, mut printed) = (Vec::new(), Vec::new());
    let (mut values, mut stores) = (Vec::new(), Vec::new());
    for argument in &call.arguments {
        match argument {
            Argument::Bind(variable) => {
                let value = format_ident!("__value{}", values.len(), span = Span::call_site());
                stores.push(access.store(*variable, &value));
                values.push(value);
                printed.extend(access.printed(*variable));
            }
            Argument::Ref(variable) => {
                printed.extend(access.printed(*variable));
                taken.push(access.parsed(*variable));
            }
            Argument::Expression(code) => {
                let expression: Expr = LitStr::new(code, span).parse().map_err(|_| {
                    syn::Error::new(span, format!("{code:?} is not a Rust expression"))
                })?;
                taken.push(quote!(#expression));
                printed.push(quote!(#expression));
            }
        }
    }
    let name = snake_case(&call.name).replace('-', "_");
    let [parser, printer] =
        ["parse", "print"].map(|verb| format_ident!("{verb}_{name}", span = span));
    let pattern = match values.as_slice() {
        [only] => quote!(#only),
        values => quote!((#(#values),*)),
    };
    let parser_arguments = quote!(__p #(, #taken)*);
    let parse = quote_spanned!(span=> #parser(#parser_arguments)?);
    let parse = quote!({ let #pattern = #parse; #(#stores)* ::core::result::Result::Ok(()) });
    Ok((
        parse,
        quote_spanned!(span=> #printer(#printer_arguments #(, #printed)*)),
    ))
}

/// An attribute that is always there is passed without an `Option`.
fn attribute(krate: &TokenStream, optional: TokenStream, field: &Field) -> TokenStream {
    match field.arity {
        Arity::Optional => optional,
        _ => quote!(#optional.unwrap_or(#krate::Attr::UNIT)),
    }
}

struct OpAccess<'a> {
    krate: &'a TokenStream,
    signature: &'a Signature<'a>,
}

impl OpAccess<'_> {
    /// The name of the variable's list in `Bindings`, its item type, and the variable as a value.
    fn list(&self, variable: Variable) -> Option<(&'static str, TokenStream, TokenStream)> {
        let krate = self.krate;
        let (list, item, kind) = match variable {
            Variable::Operands(_) => ("operands", quote!(Operand), quote!(Operands)),
            Variable::OperandTypes(_) => ("types", quote!(Type), quote!(OperandTypes)),
            Variable::ResultTypes(_) => ("types", quote!(Type), quote!(ResultTypes)),
            Variable::Regions(_) => ("regions", quote!(RegionId), quote!(Regions)),
            Variable::Successors(_) => ("successors", quote!(BlockId), quote!(Successors)),
            _ => return None,
        };
        let select = match variable.select()? {
            Select::Field(index) => quote!(Field(#index)),
            Select::All => quote!(All),
        };
        let key = quote!(#krate::format::Variable::#kind(#krate::format::Select::#select));
        Some((list, quote!(#krate::#item), key))
    }
}

impl Access for OpAccess<'_> {
    fn parsed(&self, variable: Variable) -> TokenStream {
        if let Variable::Attribute(slot) = variable {
            let field = &self.signature.attributes[slot];
            return attribute(self.krate, quote!(__state.properties[#slot]), field);
        }
        let Some((list, _, key)) = self.list(variable) else {
            return quote!(&__state.attributes);
        };
        let list = format_ident!("{list}");
        match self.signature.arity(variable) {
            Arity::One => quote!(match __bindings.#list(#key) {
                &[only] => only,
                _ => return ::core::result::Result::Err(__p.error("an earlier part of the op is missing")),
            }),
            Arity::Optional => quote!(__bindings.#list(#key).first().copied()),
            Arity::Variadic => quote!(__bindings.#list(#key)),
        }
    }

    fn store(&self, variable: Variable, value: &Ident) -> TokenStream {
        let krate = self.krate;
        if let Variable::Attribute(slot) = variable {
            return store_attribute(krate, quote!(__state.properties[#slot]), value);
        }
        let Some((list, item, key)) = self.list(variable) else {
            return quote!(for (name, value) in #value {
                __state.set_attr(#krate::Name::as_str(name), value);
            });
        };
        let setter = format_ident!("set_{list}");
        let items = match self.signature.arity(variable) {
            // A region may be left out, and is then empty.
            Arity::One if !matches!(variable, Variable::Regions(_)) => quote!([#value]),
            Arity::Variadic => quote!(#value),
            _ => quote!(::core::option::Option::<#item>::from(#value)),
        };
        quote!(__bindings.#setter(#key, #items);)
    }

    fn printed(&self, variable: Variable) -> Option<TokenStream> {
        let (all, one) = match variable {
            Variable::Attribute(slot) => {
                let field = &self.signature.attributes[slot];
                return Some(attribute(self.krate, quote!(__op.property(#slot)), field));
            }
            Variable::AttrDict | Variable::PropDict => return None,
            Variable::ResultTypes(_) => (quote!(results), quote!(result_field)),
            Variable::Regions(_) => (quote!(regions), quote!(region_field)),
            Variable::Successors(_) => (quote!(successors), quote!(successor_field)),
            _ => (quote!(operands), quote!(operand_field)),
        };
        let list = match variable.select()? {
            Select::Field(index) => quote!(__op.#one(#index)),
            Select::All => quote!(__op.#all()),
        };
        let types = matches!(
            variable,
            Variable::OperandTypes(_) | Variable::ResultTypes(_)
        );
        let first = match types {
            true => quote!(#list.types().next()),
            false => quote!(#list.get(0)),
        };
        Some(match self.signature.arity(variable) {
            Arity::One => quote!(#first.expect("only verified ops are printed in custom form")),
            Arity::Optional => first,
            Arity::Variadic if types => quote!(&#list.type_list()),
            Arity::Variadic => list,
        })
    }
}

/// Returning `None` leaves the attribute absent, or at its default.
fn store_attribute(krate: &TokenStream, place: TokenStream, value: &Ident) -> TokenStream {
    quote!(#place = ::core::option::Option::<#krate::Attr>::from(#value).or(#place);)
}

struct ParamAccess<'a> {
    krate: &'a TokenStream,
    params: &'a [Field<'a>],
}

impl ParamAccess<'_> {
    fn index(variable: Variable) -> usize {
        match variable {
            Variable::Attribute(index) => index,
            _ => unreachable!("the format of a type or attribute has only parameters"),
        }
    }
}

impl Access for ParamAccess<'_> {
    fn parsed(&self, variable: Variable) -> TokenStream {
        let index = Self::index(variable);
        attribute(self.krate, quote!(__params[#index]), &self.params[index])
    }

    fn store(&self, variable: Variable, value: &Ident) -> TokenStream {
        let index = Self::index(variable);
        store_attribute(self.krate, quote!(__params[#index]), value)
    }

    fn printed(&self, variable: Variable) -> Option<TokenStream> {
        Some(self.parsed(variable))
    }
}
