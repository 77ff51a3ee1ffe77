//! Enums, whether an integer or an attribute of the dialect stores them.

use super::names::{self, Names};
use super::{Reader, cpp};
use crate::dump::Record;
use crate::model::{Case, Enum, Item, ItemKind, Storage, Subject};

impl<'d> Reader<'d> {
    pub(super) fn enum_of_class(&self, class: &str) -> Option<Record<'d>> {
        Some(self.resolve(class, &self.enums, |(class, _)| class)?.1)
    }

    /// The item for an enum that is stored as an integer.
    pub(super) fn integer_enum(&mut self, info: Record<'d>) -> Option<usize> {
        if let Some(&known) = self.item_of_enum.get(info.name) {
            return known;
        }
        let item =
            width(info).and_then(|width| self.enum_item(info, Storage::Integer { width }, "Value"));
        self.item_of_enum.insert(info.name, item);
        item
    }

    /// `suffix` tells the item from another for the same enum.
    pub(super) fn enum_item(
        &mut self,
        info: Record<'d>,
        storage: Storage,
        suffix: &str,
    ) -> Option<usize> {
        let separator = info.optional_text("separator");
        if separator
            .as_ref()
            .is_some_and(|separator| !matches!(separator.trim(), "," | "|"))
        {
            return None;
        }
        let mask = u64::MAX >> (64 - width(info)?);
        let spell = if separator.is_some() {
            names::upper_snake
        } else {
            names::upper_camel
        };
        let mut idents = Names::without(["Self", "ENUM", "DEF"]);
        let mut cases: Vec<Case> = Vec::new();
        for case in info.records("enumerants") {
            let (symbol, keyword) = (case.text("symbol"), case.text("str"));
            // ODS pastes the keyword into a string literal.
            let keyword = cpp::unescape(&keyword).unwrap_or(keyword);
            let value = case.integer("value")?.cast_unsigned() & mask;
            if !cases
                .iter()
                .any(|earlier| earlier.value == value || earlier.keyword == keyword)
            {
                cases.push(Case {
                    ident: idents.take(&spell(&symbol), ""),
                    symbol,
                    keyword,
                    value,
                });
            }
        }
        cases.first()?;
        let ident = self
            .idents
            .take(&names::upper_camel(&info.text("className")), suffix);
        let doc = crate::markdown::contain(&crate::markdown::one_line(&info.text("summary")));
        let kind = ItemKind::Enum(Enum {
            storage,
            separator,
            cases,
        });
        Some(self.push(Item {
            ident,
            doc,
            subject: Subject::Attr,
            kind,
            omissions: Vec::new(),
        }))
    }
}

fn width(info: Record<'_>) -> Option<u32> {
    let width = info
        .integer("bitwidth")
        .or_else(|| info.record("valueType")?.integer("bitwidth"))?;
    [8, 16, 32, 64]
        .into_iter()
        .find(|&known| i64::from(known) == width)
}
