//! What follows `!` and `#`: aliases, and the types and attributes of dialects.

use super::Parser;
use crate::attrs::Node;
use crate::{Attr, AttrKind, Context, Opaque, ParametricDef, Result, Type, TypeKind, nearest};

/// The meaning of the text after a `!` or a `#`.
enum Extended {
    Alias(Node),
    Registered(&'static ParametricDef, crate::ParamList),
    Opaque(Opaque),
}

type Lookup = fn(&Context, &str) -> Option<&'static ParametricDef>;

impl Parser<'_> {
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        Ok(match self.extended(b'!', Context::type_def)? {
            Extended::Alias(Node::Type(ty)) => ty,
            Extended::Alias(Node::Attr(_)) => unreachable!("a `!` alias names a type"),
            Extended::Registered(def, params) => Type::parametric(def, &params),
            Extended::Opaque(opaque) => Type::new(TypeKind::Opaque(opaque)),
        })
    }

    pub(super) fn dialect_attr(&mut self, expected: Option<Type>) -> Result<Attr> {
        let extended = self.extended(b'#', Context::attr_def)?;
        let mut ty = expected;
        if !matches!(extended, Extended::Alias(_)) && self.eat(":") {
            ty = Some(self.ty()?);
        }
        let attr = match extended {
            Extended::Alias(Node::Attr(attr)) => attr,
            Extended::Alias(Node::Type(_)) => unreachable!("a `#` alias names an attribute"),
            Extended::Registered(def, params) => Attr::parametric(def, &params),
            Extended::Opaque(opaque) => {
                Attr::new(AttrKind::Opaque(opaque, ty.filter(|&ty| ty != Type::NONE)))
            }
        };
        match (expected, attr.ty()) {
            (Some(expected), Some(actual)) if expected != actual => Err(self.error(format_args!(
                "attribute type different than expected: expected '{expected}', but got '{actual}'"
            ))),
            _ => Ok(attr),
        }
    }

    fn extended(&mut self, sigil: u8, lookup: Lookup) -> Result<Extended> {
        let start = self.offset;
        let name = self.peek_suffix_id(sigil)?;
        let name_end = start + 1 + name.len();
        let has_body = self.byte_at(name_end) == b'<';
        let (dialect, is_pretty) = name
            .split_once('.')
            .map_or((name, false), |(dialect, _)| (dialect, true));
        if !has_body && !is_pretty {
            self.seek(name_end);
            return self.expand_alias(start, name_end).map(Extended::Alias);
        }
        // The data is `name<...>` in `!dialect.name<...>`, and `...` in `!dialect<...>`.
        let data_start = start + 1 + dialect.len() + 1;
        let registered = self.context.dialect(dialect);
        let what = if sigil == b'!' { "type" } else { "attribute" };
        if let Some(registered) = registered {
            self.seek(data_start);
            let mnemonic = self.peek_keyword();
            let def = match is_pretty {
                true => lookup(self.context, name),
                false => lookup(self.context, &format!("{dialect}.{mnemonic}")),
            };
            if let Some(def) = def {
                self.advance(mnemonic.len());
                let params = def.parse_params(self)?;
                if !is_pretty {
                    self.expect(">")?;
                }
                return Ok(Extended::Registered(def, params));
            }
            let (defs, keeps_others) = match sigil {
                b'!' => (registered.types, registered.opaque_types),
                _ => (registered.attrs, registered.opaque_attrs),
            };
            if !registered.open && !keeps_others {
                let error = self.error(format_args!(
                    "unknown {what} `{mnemonic}` in dialect `{dialect}`"
                ));
                return Err(match nearest(name, defs.iter().map(|def| def.name)) {
                    Some(known) => error.help(format_args!("did you mean `{known}`?")),
                    None => error,
                });
            }
        }
        if !is_namespace(dialect) {
            return Err(self.error_at(start, format_args!("invalid dialect namespace '{dialect}'")));
        }
        if registered.is_none() && !self.context.allows_unregistered() {
            let written = &self.text[start..name_end];
            let message = format_args!("`{written}` {what} created with unregistered dialect");
            return Err(self
                .error_at(start, message)
                .help("pass --allow-unregistered-dialect to keep it as text"));
        }
        self.opaque(dialect, data_start, name_end)
            .map(Extended::Opaque)
    }
}

fn is_namespace(name: &str) -> bool {
    !name.is_empty() && crate::syntax::word_length(name.as_bytes()) == name.len()
}
