//! `TypeDef` and `AttrDef`. One that cannot be described is kept as text.

use std::collections::HashSet;

use implir_ods::format::{self, compile_params};
use implir_ods::{Arity, snake_case};

use super::{DefRecord, Reader, cpp, names};
use crate::dump::{Argument, Record};
use crate::model::bundled::Bundled;
use crate::model::{Arg, Expr, Field, Gap, Item, ItemKind, Parametric, Storage, Subject};

/// The C++ types of parameters that are not MLIR's classes.
const SCALARS: &[(&str, &[&str])] = &[
    ("BoolAttr", &["bool"]),
    ("I8Attr", &["int8_t"]),
    ("I16Attr", &["int16_t", "short"]),
    ("I32Attr", &["int32_t", "int"]),
    ("I64Attr", &["int64_t", "long"]),
    ("UI8Attr", &["uint8_t"]),
    ("UI16Attr", &["uint16_t"]),
    ("UI32Attr", &["uint32_t", "unsigned", "unsignedint"]),
    ("UI64Attr", &["uint64_t", "size_t"]),
    ("F32Attr", &["float"]),
    ("F64Attr", &["double"]),
    ("StrAttr", &["StringRef", "std::string"]),
];

/// Why a def cannot be described.
type Obstacle = String;

impl DefRecord<'_> {
    /// Its format without white space.
    fn bare_format(&self) -> String {
        self.record
            .text("assemblyFormat")
            .split_whitespace()
            .collect()
    }

    /// Whether `<...>` follows its name, as it does by custom where C++ writes it.
    pub(super) fn is_bracketed(&self) -> bool {
        self.record.flag("hasCustomAssemblyFormat") || self.bare_format().starts_with("`<`")
    }

    /// The text of the type whose parameters are these C++ `arguments`: none, or one number.
    pub(super) fn spelled_with(&self, arguments: &str) -> Option<String> {
        let name = format!("!{}", self.name.as_ref()?);
        let params = self.record.dag("parameters");
        let [(param, Some(field))] = params.as_slice() else {
            return Some(name).filter(|_| {
                params.is_empty() && arguments.is_empty() && self.bare_format().is_empty()
            });
        };
        let number = cpp::integer(arguments)?;
        let is_default = matches!(param, Argument::Record(param) if cpp::integer(&param.text("defaultValue")) == Some(number));
        let is_optional = self.bare_format() == format!("(`<`${field}^`>`)?");
        if is_optional && is_default {
            return Some(name);
        }
        (is_optional || self.bare_format() == format!("`<`${field}`>`"))
            .then(|| format!("{name}<{number}>"))
    }
}

impl<'d> Reader<'d> {
    /// Reads the dialect's types or attributes, and says whether others have to stay text.
    pub(super) fn read_defs(&mut self, subject: Subject) -> bool {
        let own: Vec<_> = self
            .defs
            .iter()
            .filter(|def| def.is_own && def.subject == subject)
            .cloned()
            .collect();
        let described = own.iter().filter_map(|def| self.def_item(def)).count();
        // Without any def, the dialect's parser is written by hand or its defs are in another file.
        described < own.len().max(1)
    }

    pub(super) fn def_of_class(&self, class: &str) -> Option<DefRecord<'d>> {
        self.resolve(class, &self.defs, |def| &def.class).cloned()
    }

    /// What accepts the instances of a def, if it has a name in text.
    pub(super) fn def_constraint(&mut self, def: &DefRecord<'d>) -> Option<Expr> {
        let name = def.name.as_ref()?;
        let bundled =
            || Bundled::named(name).filter(|_| !def.is_own && def.subject == Subject::Attr);
        let by_name = if def.subject == Subject::Type {
            "TypeNamed"
        } else {
            "AttrNamed"
        };
        let described = self
            .def_item(def)
            .map(Expr::Item)
            .or_else(|| bundled().map(Expr::Bundled));
        Some(described.unwrap_or_else(|| Expr::Known(by_name, Arg::Text(name.clone()))))
    }

    pub(super) fn def_item(&mut self, def: &DefRecord<'d>) -> Option<usize> {
        if !def.is_own {
            return None;
        } else if let Some(&known) = self.item_of_def.get(def.record.name) {
            return known;
        }
        self.item_of_def.insert(def.record.name, None);
        match self.nested(|reader| Some(reader.describe(def)))? {
            Ok(item) => {
                self.item_of_def.insert(def.record.name, Some(item));
                Some(item)
            }
            Err(obstacle) => {
                let name = def
                    .name
                    .as_ref()
                    .map(|name| format!("{}{name}", def.subject.sigil()));
                let name = name.unwrap_or_else(|| def.record.text("cppClassName"));
                self.omissions
                    .push(Gap::Opaque.of(format!("{name}: {obstacle}")));
                None
            }
        }
    }

    fn describe(&mut self, def: &DefRecord<'d>) -> Result<usize, Obstacle> {
        let (record, mnemonic) = (def.record, def.record.text("mnemonic"));
        if def.name.is_none() || record.flag("hasCustomAssemblyFormat") {
            return Err("its parser and printer".into());
        } else if self
            .items
            .iter()
            .any(|item| item.subject == def.subject && item.mnemonic() == Some(&mnemonic))
        {
            return Err("a second definition of the name".into());
        }
        let bare = def.bare_format();
        if let (Some(info), "$value" | "`<`$value`>`") = (record.record("enum"), bare.as_str()) {
            let storage = Storage::Dialect {
                mnemonic,
                bare: bare == "$value",
            };
            return self
                .enum_item(info, storage, "Attr")
                .ok_or_else(|| "its enum".into());
        }

        let mut accessors: HashSet<_> = ["new", "cast", "verify", "self", "super", "crate"]
            .map(String::from)
            .into();
        let mut params = Vec::new();
        for (param, name) in record.dag("parameters") {
            let name = name
                .filter(|name| names::is_identifier(name) && accessors.insert(snake_case(name)));
            let name = name.ok_or("a parameter whose name Rust cannot use")?;
            let field = self.param(&param, &name, record.record("enum"));
            params.push(field.ok_or_else(|| format!("the parameter `{name}`"))?);
        }
        let format = super::format::tidy(&record.text("assemblyFormat"));
        let described = params.iter().map(|param| format::Field {
            has_default: param.default.is_some(),
            ..format::Field::new(&param.name, param.arity)
        });
        let compiled = compile_params(&format, &Vec::from_iter(described));
        if let Some(call) = compiled
            .map_err(|why| format!("its format ({why})"))?
            .customs
            .first()
        {
            return Err(format!("custom<{}>", call.name));
        }

        let mut omissions = super::left_out_code(record, &[("genVerifyDecl", "the verifier")]);
        let traits = super::traits::flatten(record);
        omissions.extend(
            traits
                .into_iter()
                .map(|used| Gap::Code.of(format!("the trait {}", super::traits::short_name(used)))),
        );
        let suffix = if def.subject == Subject::Type {
            "Type"
        } else {
            "Attr"
        };
        let ident = self
            .idents
            .take(&names::upper_camel(&record.text("cppClassName")), suffix);
        let kind = ItemKind::Parametric(Parametric {
            mnemonic,
            params,
            format,
        });
        Ok(self.push(Item {
            ident,
            doc: super::doc(record),
            subject: def.subject,
            kind,
            omissions,
        }))
    }

    fn param(
        &mut self,
        param: &Argument<'d>,
        name: &str,
        own_enum: Option<Record<'d>>,
    ) -> Option<Field> {
        let (class, default) = match param {
            Argument::Text(class) => (class.clone(), String::new()),
            Argument::Record(record) => {
                let is_standard = record.is("EnumParameter") || record.is("StringRefParameter");
                let has_code = record.has_text("parser") || record.has_text("printer");
                if record.is("AttributeSelfTypeParameter") || (has_code && !is_standard) {
                    return None;
                }
                (record.text("cppType"), record.text("defaultValue"))
            }
            Argument::Other => return None,
        };
        let class = cpp::normalize(&class);
        let (mut arity, class) = match (
            cpp::between(&class, "ArrayRef<", ">"),
            cpp::between(&class, "std::optional<", ">"),
        ) {
            (Some(element), _) => (Arity::Variadic, element),
            (_, Some(inner)) => (Arity::Optional, inner),
            _ => (Arity::One, class.as_str()),
        };
        let scalar = SCALARS
            .iter()
            .find(|(_, classes)| classes.contains(&class))
            .map(|(name, _)| Expr::plain(name));
        let info = own_enum.or_else(|| self.enum_of_class(class));
        let is_handle = scalar.is_none() && info.is_none();
        let constraint = match (scalar, info) {
            (Some(scalar), _) => scalar,
            (_, Some(info)) => Expr::Item(self.integer_enum(info)?),
            _ => self.handle_param(class)?,
        };
        let mut literal = None;
        if !default.is_empty() {
            if arity == Arity::One && !is_handle {
                literal = Some(self.default(&default, &constraint, info)?);
            } else if !super::defaults::is_empty_value(&cpp::normalize(&default)) {
                return None;
            } else if arity == Arity::One {
                arity = Arity::Optional;
            }
        }
        Some(Field {
            default: literal,
            ..Field::new(name.to_owned(), arity, constraint)
        })
    }

    /// The constraint of a parameter that holds a type or an attribute.
    fn handle_param(&mut self, class: &str) -> Option<Expr> {
        let holding = |held: Expr| {
            if held.is_anything() {
                Expr::plain("TypeAttr")
            } else {
                Expr::around("TypeAttrOf", held)
            }
        };
        if let Some(def) = self.def_of_class(class).filter(|def| def.name.is_some()) {
            // MLIR writes such a parameter without its name, so only brackets show where text ends.
            let described = self
                .def_constraint(&def)
                .filter(|found| def.is_bracketed() || !matches!(found, Expr::Known(..)))?;
            return Some(if def.subject == Subject::Type {
                holding(described)
            } else {
                described
            });
        }
        let is_kind = |kind: &str| {
            class
                .strip_suffix("Interface")
                .unwrap_or(class)
                .ends_with(kind)
        };
        if is_kind("Type") {
            let held = self.class(class, Subject::Type, false);
            return Some(held.map_or(Expr::plain("TypeAttr"), |held| holding(held.expr)));
        }
        let known = self
            .class(class, Subject::Attr, false)
            .map(|check| check.expr);
        // Unlike an op's format, this one writes an enum's integer attribute as a number.
        let known = known.filter(|known| matches!(known, Expr::Known(..)));
        known.or_else(|| {
            (is_kind("Attr") || is_kind("Loc") || class == "Location")
                .then(|| Expr::plain("AnyAttr"))
        })
    }
}
