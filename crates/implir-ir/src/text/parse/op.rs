//! One op: its result names, then its generic or custom form.

use smallvec::SmallVec;

use super::recent_names::ShortName;
use super::{Current, OpParser, Operand};
use crate::{
    Attr, BlockId, Diagnostic, Name, OpKind, OpState, Parser, Position, Result, Syntax, Type,
    ValueId, format, nearest,
};

/// The slot of a registered op's declared attribute. MLIR still reads the segments' old names.
pub(super) fn property_slot(kind: &OpKind, name: Name) -> Option<usize> {
    kind.def()?;
    kind.property_slot(match name.as_str() {
        "operand_segment_sizes" => "operandSegmentSizes",
        "result_segment_sizes" => "resultSegmentSizes",
        name => name,
    })
}

/// As in MLIR, segment sizes that the generic form leaves out are all zero.
fn zero_missing_segments(kind: &OpKind, state: &mut OpState) {
    let Some(def) = kind.def() else { return };
    for (slot, fields) in [
        (kind.operand_segments_slot(), def.operands),
        (kind.result_segments_slot(), def.results),
    ] {
        if let Some(slot) = slot {
            state.properties[slot].get_or_insert_with(|| Attr::i32_array(&vec![0; fields.len()]));
        }
    }
}

impl<'s> OpParser<'s, '_> {
    /// Reads an op and appends it to `block`.
    pub(super) fn op(&mut self, block: BlockId) -> Result {
        let start = self.offset();
        // Few ops have more than one name.
        let (mut first, mut others) = (None, Vec::new());
        if self.at_operand() {
            first = Some(self.result_name()?);
        }
        while first.is_some() && !self.eat("=") {
            if !self.eat(",") {
                return Err(self.error_missing("expected '=' after SSA name"));
            } else if !self.at_operand() {
                return Err(self.error("expected valid ssa identifier"));
            }
            others.push(self.result_name()?);
        }
        let generic = self.peek() == b'"';
        let loc = self.loc();
        let kind = if generic {
            self.generic_name()?
        } else {
            self.custom_name()?
        };
        let mut state = OpState::new(kind, loc);
        let inner = Current {
            kind: kind.id(),
            loc,
            region_body: None,
            names_results: first.is_some(),
        };
        let outer = std::mem::replace(&mut self.current, inner);
        if generic {
            self.generic_form(kind, &mut state)?;
        } else {
            self.custom_form(kind, &mut state)?;
        }
        self.current = outer;
        state.loc = self.trailing_location(loc)?;

        if !state.regions.is_empty() {
            self.scopes.update(&mut state.operands);
        }
        let op = self.ir.insert(Position::End(block), &mut state);
        let Some((name, mut count)) = first else {
            return Ok(());
        };
        let named = others
            .iter()
            .fold(u64::from(count), |sum, other| sum + u64::from(other.1));
        let results = state.results.len();
        if named != results as u64 {
            return Err(self.error_at(
                start,
                match results {
                    0 => "cannot name an operation with no results".to_owned(),
                    _ => format!(
                        "operation defines {results} results but was provided {named} to bind"
                    ),
                },
            ));
        }
        let mut next = self.ir.first_result(op);
        self.define(name, next, count)?;
        for other in others {
            (next, count) = (ValueId::new(next.body, next.index + count), other.1);
            self.define(other.0, next, count)?;
        }
        Ok(())
    }

    /// Reads `%name` or `%name:count`.
    #[inline(always)]
    fn result_name(&mut self) -> Result<(Operand, u32)> {
        let name = self.value_name()?;
        Ok((
            name,
            if self.eat(":") {
                self.result_count()?
            } else {
                1
            },
        ))
    }

    fn result_count(&mut self) -> Result<u32> {
        let at = self.offset();
        let written = self.optional_integer()?;
        let written =
            written.ok_or_else(|| self.error_missing("expected integer number of results"))?;
        let count = u32::try_from(written).ok().filter(|count| *count > 0);
        count.ok_or_else(|| self.error_at(at, "expected named operation to have at least 1 result"))
    }

    #[inline(always)]
    fn custom_name(&mut self) -> Result<&'s OpKind> {
        let at = self.offset();
        let short = ShortName::at_start_of(&self.text().as_bytes()[at..]);
        if let Some(name) = short
            && let Some(kind) = self.scopes.op_names.get(name)
        {
            self.seek(at + name.len);
            return Ok(self.context().kind(kind));
        }
        self.unseen_name(short)
    }

    #[inline(never)]
    fn unseen_name(&mut self, short: Option<ShortName>) -> Result<&'s OpKind> {
        let (at, context) = (self.offset(), self.context());
        let Some(name) = self.optional_keyword() else {
            return Err(self.no_op());
        };
        if name.contains('.')
            && let Some(kind) = context.kind_named(name)
        {
            if let Some(short) = short.filter(|short| short.len == name.len()) {
                self.scopes.op_names.insert(short, kind.id());
            }
            return Ok(kind);
        }
        let mut full = SmallVec::<[u8; 64]>::new();
        if !name.contains('.') {
            full.extend_from_slice(self.default_dialect.as_bytes());
            full.push(b'.');
        }
        full.extend_from_slice(name.as_bytes());
        let full = str::from_utf8(&full).expect("both parts are text");
        context.kind_named(full).ok_or_else(|| {
            self.seek(at);
            let is_integer_type = self.at_type() && self.ty().is_ok_and(Type::is_integer);
            self.seek(at);
            if is_integer_type {
                return self.no_op();
            }
            let mut message = format!("custom op '{name}' is unknown");
            if full != name && !self.default_dialect.is_empty() {
                message += &format!(" (tried '{full}' as well)");
            }
            let error = self.error(message);
            match self.similar_op(full.trim_start_matches('.')) {
                Some(similar) => error.help(format_args!("did you mean '{similar}'?")),
                None => error.help(
                    "load its dialect with --load-ods, or write it in generic form and pass \
                     --allow-unregistered-dialect",
                ),
            }
        })
    }

    #[cold]
    fn no_op(&self) -> Diagnostic {
        let error = self.error_missing("expected operation name in quotes");
        if self.at_end() {
            error.note("the input ends here, perhaps without a '}'")
        } else {
            error
        }
    }

    fn similar_op(&self, name: &str) -> Option<&'static str> {
        let names = || {
            self.context()
                .kinds()
                .filter(|kind| kind.def().is_some())
                .map(OpKind::name)
        };
        let (dialect, short) = name.split_once('.').unwrap_or(("", name));
        let lacks_prefix = dialect.is_empty() || dialect == self.default_dialect;
        let same_but_for_prefix =
            |known: &&str| known.split_once('.').is_some_and(|n| n.1 == short);
        names()
            .find(|known| lacks_prefix && same_but_for_prefix(known))
            .or_else(|| nearest(name, names()))
    }

    #[inline]
    fn custom_form(&mut self, kind: &'s OpKind, state: &mut OpState) -> Result {
        let def = kind
            .def()
            .expect("a custom name is that of a registered op");
        let inner = def.hooks.default_dialect.unwrap_or("");
        let outer = std::mem::replace(&mut self.default_dialect, inner);
        match def.syntax {
            Syntax::Format { .. } => format::parse(self, kind, state)?,
            Syntax::Custom { parse, .. } => parse(self, state)?,
            Syntax::Generic => {
                let problem = match kind.has_trait::<crate::traits::CppSyntax>() {
                    true => "has a custom form that is written in C++, which cannot be run here",
                    false => "has no custom assembly form here",
                };
                let message = format!("op '{}' {problem}", def.name);
                let help = format!(
                    "write it in generic form: \"{}\"(...) : (...) -> ...",
                    def.name
                );
                return Err(Diagnostic::error(state.loc, message).help(help));
            }
        }
        self.default_dialect = outer;
        for region in &state.regions {
            if !self.ir.region(*region).is_empty() {
                self.ir.terminate(*region, state.kind, state.loc);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn generic_name(&mut self) -> Result<&'s OpKind> {
        let (at, context) = (self.offset(), self.context());
        // Most names have no escapes, and need not be interned to be found.
        let rest = &self.text()[at + 1..];
        if let Some(end) = memchr::memchr(b'"', rest.as_bytes())
            && let Some(kind) = context.kind_named(&rest[..end])
        {
            self.seek(at + end + 2);
            return Ok(kind);
        }
        let name = self.string()?;
        let text = name.as_str();
        if let Some(kind) = context.kind_named(text) {
            return Ok(kind);
        } else if text.is_empty() {
            return Err(self.error_at(at, "empty operation name is invalid"));
        } else if text.contains('\0') {
            return Err(self.error_at(at, "null character not allowed in operation name"));
        }
        let prefix = text.split_once('.').map_or(text, |(prefix, _)| prefix);
        let error = match context.dialect(prefix) {
            Some(dialect) if !dialect.open => self.error_at(at, format_args!(
                "unregistered operation '{text}' found in dialect ('{prefix}') that does not allow \
                 unknown operations"
            )),
            _ if context.allows_unregistered() => return Ok(context.unregistered_kind(name)),
            _ => self
                .error_at(at, format_args!("operation '{text}' is not registered"))
                .help("pass --allow-unregistered-dialect to keep it as it is"),
        };
        Err(match self.similar_op(text) {
            Some(similar) => error.help(format_args!("did you mean '{similar}'?")),
            None => error,
        })
    }

    #[inline(never)]
    fn generic_form(&mut self, kind: &'s OpKind, state: &mut OpState) -> Result {
        self.expect_for("(", " to start operand list")?;
        let operands = self.operands()?;
        self.expect_for(")", " to end operand list")?;
        if self.at("[") {
            if !kind.might_have_trait::<crate::traits::Terminator>() {
                return Err(self.error("successors in non-terminator"));
            }
            self.expect("[")?;
            state.successors.push(self.successor()?);
            while self.eat(",") {
                state.successors.push(self.successor()?);
            }
            self.expect("]")?;
        }
        if self.at("<") {
            self.properties(kind, state)?;
        }
        if self.eat("(") {
            state.regions.push(self.region_or_defer(&[])?);
            while self.eat(",") {
                state.regions.push(self.region_or_defer(&[])?);
            }
            self.expect_for(")", " to end region list")?;
        }
        if self.peek() == b'{' {
            self.attr_dict_after_properties(kind, state)?;
        }
        zero_missing_segments(kind, state);
        if !self.eat(":") {
            return Err(self.error_missing("expected ':' followed by operation type"));
        }
        let at = self.offset();
        let (inputs, results) = if self.peek() == b'(' {
            self.nested(Parser::inputs_and_results)?
        } else {
            let alias = self.ty()?.as_function();
            let alias = alias.ok_or_else(|| self.error_at(at, "expected function type"))?;
            (alias.inputs[..].into(), alias.results[..].into())
        };
        let (wanted, given) = (operands.len(), inputs.len());
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("expected {wanted} operand type{plural} but had {given}");
            return Err(self.error_at(at, message));
        }
        state.results = results;
        self.add_operands(state, &operands, &inputs)
    }

    /// Where `<{...}>` and `{...}` both set an attribute, the first counts.
    fn attr_dict_after_properties(&mut self, kind: &OpKind, state: &mut OpState) -> Result {
        let stated = state.properties.clone();
        self.attr_dict(state)?;
        for (slot, default) in kind.default_properties().iter().enumerate() {
            if stated[slot] != *default {
                let other = std::mem::replace(&mut state.properties[slot], stated[slot]);
                // Only C++ knows whether the slot is a native property, which an attribute may accompany.
                if other != stated[slot] && kind.has_trait::<crate::traits::CppSyntax>() {
                    let name = Name::new(kind.property_names()[slot]);
                    state.attributes.extend(other.map(|value| (name, value)));
                }
            }
        }
        Ok(())
    }

    /// Reads `<{...}>`.
    pub fn properties(&mut self, kind: &OpKind, state: &mut OpState) -> Result {
        self.expect("<")?;
        let at = self.offset();
        if kind.def().is_none() {
            state.properties[0] = Some(self.attr()?);
            return self.expect(">");
        }
        let entries = if self.at("{") {
            Some(self.dictionary_entries()?)
        } else {
            self.attr()?.as_dictionary().map(<[(Name, Attr)]>::to_vec)
        };
        let problem = match entries {
            None => "expected DictionaryAttr to set properties",
            Some(entries) if !entries.is_empty() && state.properties.is_empty() => {
                "this operation does not support properties"
            }
            Some(entries) => {
                // As in MLIR, an entry that the op does not declare means nothing.
                for (name, value) in entries {
                    if let Some(slot) = property_slot(kind, name) {
                        state.properties[slot] = Some(value);
                    }
                }
                return self.expect(">");
            }
        };
        Err(self.error_at(
            at,
            format_args!("invalid properties for op {}: {problem}", kind.name()),
        ))
    }
}
