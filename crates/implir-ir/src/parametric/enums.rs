//! The keywords of an enum, and how its values are read and written.

use std::fmt;

use crate::{Attr, Diagnostic, Name, Parser, Printer, Result};

/// The description of a plain or bit enum.
#[derive(Clone, Copy, Debug)]
pub struct EnumDef {
    /// The name, for messages.
    pub name: &'static str,
    /// Each keyword with its value.
    pub cases: &'static [(&'static str, u64)],
    /// What is written between the flags of a bit enum. A plain enum has none.
    pub separator: Option<&'static str>,
    /// Whether a case of several bits is written in place of those bits.
    pub prints_groups: bool,
    /// Whether anything but a single flag is written as a string.
    pub quotes_lists: bool,
}

impl EnumDef {
    /// The value that `text` spells: a keyword or, for a bit enum, a list of them.
    pub fn lookup(&self, text: &str) -> Option<u64> {
        let case = |keyword| Some(self.cases.iter().find(|case| case.0 == keyword)?.1);
        match self.separator {
            Some(_) if text.is_empty() => Some(0),
            Some(separator) => (text.split(separator.trim()))
                .try_fold(0, |bits, keyword| Some(bits | case(keyword.trim())?)),
            None => case(text),
        }
    }

    /// Whether `value` is a case or, for a bit enum, made of cases.
    pub fn allows(&self, value: u64) -> bool {
        let mut values = self.cases.iter().map(|case| case.1);
        match self.separator {
            Some(_) => {
                values
                    .filter(|bits| bits & !value == 0)
                    .fold(0, |a, b| a | b)
                    == value
            }
            None => values.any(|case| case == value),
        }
    }

    /// The value that an integer attribute holds, if the enum allows it.
    pub fn value_of(&self, attr: Attr) -> Option<u64> {
        let unused = 64u32.saturating_sub(attr.ty()?.bit_width()?).min(63);
        let value = attr.as_i64()? as u64 & (u64::MAX >> unused);
        self.allows(value).then_some(value)
    }

    /// The keywords that spell `value`.
    fn keywords(&self, value: u64) -> impl Iterator<Item = &'static str> {
        let is_bits = self.separator.is_some() && value != 0;
        let groups = |wanted| {
            let is_group = move |case: &&(_, u64)| is_bits && case.1.count_ones() > 1 && wanted;
            self.cases.iter().rev().filter(is_group)
        };
        let singles = (self.cases.iter()).filter(move |case| match is_bits {
            true => case.1.is_power_of_two(),
            false => case.1 == value,
        });
        // A group also comes last, for bits that have no case of their own.
        let cases = groups(self.prints_groups)
            .chain(singles)
            .chain(groups(true));
        let mut left = Some(value);
        cases.filter_map(move |&(keyword, bits)| {
            let wanted = left.filter(|left| !is_bits || bits & !value == 0 && bits & left != 0)?;
            left = Some(wanted & !bits).filter(|&left| left != 0);
            Some(keyword)
        })
    }

    /// Writes the keywords of `value`, without quotes.
    pub fn write(&self, value: u64, out: &mut impl fmt::Write) -> fmt::Result {
        for (index, keyword) in self.keywords(value).enumerate() {
            out.write_str(self.separator.filter(|_| index > 0).unwrap_or_default())?;
            out.write_str(keyword)?;
        }
        Ok(())
    }

    /// Writes `value` as MLIR text.
    pub fn print(&self, p: &mut Printer<'_>, value: u64) {
        let is_list = self.separator.is_some() && !value.is_power_of_two();
        if is_list && self.quotes_lists || self.keywords(value).next().is_none() {
            let text =
                Vec::from_iter(self.keywords(value)).join(self.separator.unwrap_or_default());
            return p.string(Name::new(&text));
        }
        for (index, keyword) in self.keywords(value).enumerate() {
            p.text(self.separator.filter(|_| index > 0).unwrap_or_default());
            match implir_ods::is_keyword(keyword) {
                true => p.text(keyword),
                false => p.string(Name::new(keyword)),
            }
        }
    }

    /// Reads a keyword or a string or, for a bit enum, a list of them.
    pub fn parse(&self, p: &mut Parser<'_>) -> Result<u64> {
        let mut value = self.parse_one(p)?;
        let mut end = p.offset();
        while self
            .separator
            .is_some_and(|separator| p.eat(separator.trim()))
        {
            // A comma may belong to the text around the enum.
            let at = p.offset();
            match self.parse_one(p) {
                Ok(bits) if p.peek() != b'=' => value |= bits,
                Err(error) if p.peek() == b'>' && p.offset() > at => return Err(error),
                _ => {
                    p.seek(end);
                    break;
                }
            }
            end = p.offset();
        }
        Ok(value)
    }

    fn parse_one(&self, p: &mut Parser<'_>) -> Result<u64> {
        let at = p.offset();
        let word = match p.peek() {
            b'"' => Some(p.string()?.as_str()),
            _ => p.optional_keyword(),
        };
        (word.and_then(|word| self.lookup(word))).ok_or_else(|| self.unknown(p, at, word))
    }

    #[cold]
    fn unknown(&self, p: &Parser<'_>, at: usize, word: Option<&str>) -> Diagnostic {
        let keywords = || self.cases.iter().map(|case| case.0);
        let all = Vec::from_iter(keywords()).join(", ");
        let error = p.error_at(at, format!("expected {} to be one of: {all}", self.name));
        match word.and_then(|word| crate::nearest(word, keywords())) {
            Some(nearest) => error.help(format!("did you mean '{nearest}'?")),
            None => error,
        }
    }

    pub(crate) fn starts_here(&self, p: &mut Parser<'_>) -> bool {
        let start = p.offset();
        let found = match p.peek() {
            b'"' => p
                .string()
                .is_ok_and(|text| self.lookup(text.as_str()).is_some()),
            _ => (p.optional_keyword()).is_some_and(|word| self.lookup(word).is_some()),
        };
        p.seek(start);
        found
    }

    /// The attribute for `value` under an enum's constraint.
    #[doc(hidden)]
    pub fn encode(constraint: &crate::constraints::AttrConstraint, value: u64) -> Attr {
        use crate::constraints::Notation;
        match constraint.notation() {
            Notation::Dialect(def) => {
                Attr::parametric(def, &[Some(Self::encode(def.params[0].constraint, value))])
            }
            Notation::Enum(_, ty) => Attr::int(ty, value as i64),
            _ => unreachable!("an enum is stored as an integer or as a dialect's attribute"),
        }
    }

    /// The value of an attribute that meets an enum's constraint.
    #[doc(hidden)]
    pub fn decode(
        &self,
        constraint: &crate::constraints::AttrConstraint,
        attr: Attr,
    ) -> Option<u64> {
        let integer = attr
            .as_parametric()
            .map_or(Some(attr), |defined| *defined.params.first()?);
        self.value_of(integer.filter(|_| constraint.accepts(attr))?)
    }
}
