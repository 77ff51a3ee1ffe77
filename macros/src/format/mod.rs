//! Checks an assembly format, and connects its `custom<..>` directives to Rust functions.

mod custom;

use implir_ods::Arity;
use implir_ods::format::{self as ods, Buildable, Field, FormatError, Signature};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::LitStr;

use crate::items::Constraint;

/// What a format may refer to.
#[derive(Default)]
pub(crate) struct FormatOp<'a> {
    pub(crate) operands: Vec<FormatValue<'a>>,
    pub(crate) results: Vec<FormatValue<'a>>,
    pub(crate) attributes: Vec<FormatAttr<'a>>,
    pub(crate) regions: Vec<(String, Arity)>,
    pub(crate) successors: Vec<(String, Arity)>,
    /// The op's traits, implied ones included, each with the field names among its parameters.
    pub(crate) traits: Vec<(String, Vec<String>)>,
    /// Whether the op has an `infer` clause.
    pub(crate) infers: bool,
}

pub(crate) struct FormatValue<'a> {
    pub(crate) name: String,
    pub(crate) arity: Arity,
    pub(crate) constraint: &'a Constraint,
    /// The field named in `= field` or `= f(field)`, and whether there is an `f`.
    pub(crate) derived: Option<(String, bool)>,
}

pub(crate) struct FormatAttr<'a> {
    /// MLIR's spelling.
    pub(crate) name: String,
    pub(crate) constraint: &'a Constraint,
    /// True for `Optional<..>` and `UnitAttr`.
    pub(crate) optional: bool,
    pub(crate) has_default: bool,
}

/// Checks an op's format and returns its `Syntax::Format { .. }` expression.
pub(crate) fn expand(
    krate: &TokenStream,
    text: &LitStr,
    op: &FormatOp,
) -> syn::Result<TokenStream> {
    let signature = op.signature();
    let format = ods::compile_op(&text.value(), &signature)
        .and_then(|format| format.check_ambiguity(&signature).map(|()| format))
        .map_err(|error| locate(text, &error))?;
    let directives = (format.customs.iter())
        .map(|call| custom::op_directive(krate, text, call, &signature))
        .collect::<syn::Result<Vec<_>>>()?;
    let syntax = quote!(#krate::Syntax::Format { text: #text, directives: &[#(#directives),*] });

    // Whether a user's constraint names one type is known only once rustc has evaluated it.
    let values = || op.operands.iter().chain(&op.results);
    let assumed = format.built_types().filter_map(|index| {
        let FormatValue {
            name, constraint, ..
        } = values().nth(index)?;
        let message = ods::unknown_type_message(name);
        let reference = (!constraint.is_buildable()).then(|| constraint.reference(krate))?;
        Some(quote_spanned! {text.span()=>
            ::core::assert!(#krate::constraints::TypeConstraint::is_buildable(#reference), #message);
        })
    });
    let assumed: Vec<_> = assumed.collect();
    Ok(match assumed.is_empty() {
        true => syntax,
        // A const could not look inside the description of a dialect's type, which is a static.
        false => quote!({ static _BUILDABLE: () = { #(#assumed)* }; #syntax }),
    })
}

/// Checks the format of a type or attribute and returns its `ParamSyntax::Format { .. }`.
pub(crate) fn expand_params(
    krate: &TokenStream,
    text: &LitStr,
    params: &[Field],
) -> syn::Result<TokenStream> {
    let format = ods::compile_params(&text.value(), params).map_err(|e| locate(text, &e))?;
    let directives = (format.customs.iter())
        .map(|call| custom::param_directive(krate, text, call, params))
        .collect::<syn::Result<Vec<_>>>()?;
    Ok(quote!(#krate::ParamSyntax::format(#text, &[#(#directives),*])))
}

/// Stable Rust cannot point inside a literal, so the message quotes the place.
fn locate(text: &LitStr, error: &FormatError) -> syn::Error {
    syn::Error::new(text.span(), error.render(&text.value()))
}

impl FormatOp<'_> {
    fn signature(&self) -> Signature<'_> {
        fn values<'a>(values: &'a [FormatValue]) -> Vec<Field<'a>> {
            let field = |value: &'a FormatValue| Field {
                buildable: match value.constraint {
                    known if known.is_buildable() => Buildable::Yes,
                    unknown if unknown.might_be_buildable() => Buildable::Perhaps,
                    _ => Buildable::No,
                },
                derived: (value.derived.as_ref()).map(|(from, mapped)| (from.as_str(), *mapped)),
                ..Field::new(&value.name, value.arity)
            };
            values.iter().map(field).collect()
        }
        fn plain(fields: &[(String, Arity)]) -> Vec<Field<'_>> {
            let fields = fields.iter();
            fields
                .map(|(name, arity)| Field::new(name, *arity))
                .collect()
        }
        let uses = |name: &'static str| self.traits.iter().filter(move |used| used.0 == name);
        let has = |name| uses(name).next().is_some();
        Signature {
            operands: values(&self.operands),
            results: values(&self.results),
            attributes: self.attributes.iter().map(FormatAttr::field).collect(),
            regions: plain(&self.regions),
            successors: plain(&self.successors),
            same_operand_types: has("SameTypeOperands"),
            same_operand_and_result_types: has("SameOperandsAndResultType"),
            matching_types: uses("AllTypesMatch")
                .map(|(_, fields)| fields.iter().map(String::as_str).collect())
                .collect(),
            infers_results: self.infers,
        }
    }
}

impl FormatAttr<'_> {
    fn field(&self) -> Field<'_> {
        let arity = match self.optional {
            true => Arity::Optional,
            false => Arity::One,
        };
        Field {
            has_default: self.has_default,
            is_unit: self.constraint.is_unit(),
            may_end_in_type: self.constraint.may_end_in_type(),
            ..Field::new(&self.name, arity)
        }
    }
}
