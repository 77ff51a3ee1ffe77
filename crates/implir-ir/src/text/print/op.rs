//! One op: its result names, then its generic or custom form.

use super::{OpPrinter, RegionStyle, attributes_where};

use crate::traits::OutsideProperties;
use crate::{Attr, Name, Op, Syntax, format};

impl OpPrinter<'_> {
    /// Writes an op, without indentation or a line ending.
    pub(super) fn op(&mut self, op: Op<'_>) {
        if op.owns_body() && !self.collecting {
            self.local.enter_function(op, self.shared.root);
        }
        let location = self
            .shared
            .options
            .locations
            .then(|| op.loc().to_attr(op.context()));
        if let Some(location) = location.filter(|_| self.collecting) {
            self.location(location);
        }
        if !op.results().is_empty() {
            self.result_names(op);
        }
        match op
            .kind()
            .def()
            .filter(|_| !self.shared.options.generic)
            .map(|def| &def.syntax)
        {
            Some(Syntax::Format { .. }) if format::error(op.kind()).is_none() => {
                self.op_name(op.name());
                format::print(self, op);
            }
            Some(Syntax::Custom { print, .. }) => {
                self.op_name(op.name());
                print(self, op);
            }
            _ if self.collecting => self.collect_generic(op),
            _ => self.generic_form(op),
        }
        if let Some(location) = location.filter(|_| !self.collecting) {
            self.text(" ");
            self.location(location);
        }
    }

    #[inline]
    fn result_names(&mut self, op: Op<'_>) {
        let names = self.shared.names(op.id().body, &self.local);
        let results = op.results();
        if results.len() == 1 {
            names.write_label(op.result(0).id(), &mut self.printer);
            return self.text(" = ");
        }
        let mut index = 0;
        while let Some(result) = results.get(index) {
            if index > 0 {
                self.printer.text(", ");
            }
            index += 1;
            if names.write_label(result.id(), &mut self.printer).is_some() {
                let rest = results.slice(index..).iter();
                let more = rest
                    .take_while(|next| names.member(*next).is_some_and(|n| n > 0))
                    .count();
                self.printer.text(":");
                self.printer.integer(more as i64 + 1);
                index += more;
            }
        }
        self.text(" = ");
    }

    #[inline(always)]
    fn op_name(&mut self, name: &str) {
        let prefix = self.default_dialect;
        let is_prefixed =
            name.as_bytes().get(prefix.len()) == Some(&b'.') && name.starts_with(prefix);
        let short = is_prefixed.then(|| &name[prefix.len() + 1..]);
        self.text(short.filter(|short| !short.contains('.')).unwrap_or(name));
    }

    #[inline(never)]
    fn generic_form(&mut self, op: Op<'_>) {
        if op.is_registered() {
            self.text("\"");
            self.text(op.name());
            self.text("\"");
        } else {
            self.string(Name::new(op.name()));
        }
        self.text("(");
        self.values(op.operands());
        self.text(")");
        if !op.successors().is_empty() {
            self.text("[");
            self.comma_separated(op.successors().iter(), Self::successor);
            self.text("]");
        }
        let outside = op.trait_params::<OutsideProperties>();
        let outside = outside
            .and_then(|params| params.first()?.as_names())
            .unwrap_or_default();
        self.properties(op, |name, _| !outside.contains(&name));
        if op.has_regions() {
            self.text(" (");
            self.comma_separated(op.regions().iter(), |p, r| {
                p.region_as(r, RegionStyle::GENERIC)
            });
            self.text(")");
        }
        if !outside.is_empty() {
            let is_declared = |name: &str| op.kind().property_slot(name).is_some();
            self.attr_dict_where(op, false, |name, _| {
                outside.contains(&name) || !is_declared(name)
            });
        } else {
            self.optional_dictionary(op.attributes());
        }
        self.text(" : ");
        self.function_type(op.operands().types(), op.results().types());
    }

    /// Writes ` <{...}>` with the declared attributes that `keep` picks, if any.
    pub fn properties(&mut self, op: Op<'_>, keep: impl Fn(&str, Attr) -> bool) {
        if op.is_registered() {
            let entries = attributes_where(op, false, keep);
            if !entries.is_empty() {
                self.text(" <");
                self.dictionary(entries);
                self.text(">");
            }
        } else if let Some(properties) = op.property(0) {
            self.text(" <");
            self.attr(properties);
            self.text(">");
        }
    }

    /// MLIR looks for aliases in a generic op in another order than it writes one.
    #[inline(never)]
    fn collect_generic(&mut self, op: Op<'_>) {
        for &property in op.properties().iter().flatten() {
            self.collect_inline(property);
        }
        for region in op.regions().iter() {
            self.region_as(region, RegionStyle::GENERIC);
        }
        self.types(op.operands().types().chain(op.results().types()));
        for (_, value) in attributes_where(op, true, |_, _| true) {
            self.attr(value);
        }
    }
}
