//! Decides where spaces are printed.
//!
//! As in ODS, this follows the order of the format and not that of the output, so a group that is
//! left out still affects the space after it.

use super::reader::Language;
use super::{Element, Step};

#[derive(Clone, Copy)]
struct Spacer {
    language: Language,
    wants_space: bool,
    after_sign: bool,
}

pub(super) fn assign(elements: &mut [Element], language: Language) {
    let mut spacer = Spacer {
        language,
        wants_space: true,
        after_sign: false,
    };
    spacer.visit(elements);
}

impl Spacer {
    fn visit(&mut self, elements: &mut [Element]) {
        for element in elements {
            element.spaced = self.advance(&mut element.step);
        }
    }

    /// Moves past `step`, and says whether a space comes before it.
    fn advance(&mut self, step: &mut Step) -> bool {
        let before = *self;
        let for_op = self.language == Language::Op;
        match step {
            Step::Keyword(_) => {
                (self.wants_space, self.after_sign) = (true, false);
                return before.wants_space;
            }
            Step::Punctuation(sign) => {
                let opens = matches!(&**sign, "<" | "(" | "{" | "[");
                let closes = matches!(&**sign, ">" | ")" | "}" | "]" | ",");
                (self.wants_space, self.after_sign) = (!opens, true);
                return before.wants_space && !closes && (before.after_sign || !opens);
            }
            Step::Glue => (self.wants_space, self.after_sign) = (false, true),
            Step::Space => {
                (self.wants_space, self.after_sign) = (false, before.after_sign && !for_op)
            }
            Step::Newline => self.wants_space &= for_op,
            Step::Flag(_) => {}
            // A dictionary prints its own space, and only if it has entries.
            Step::AttrDict { .. } | Step::PropDict => self.after_sign = false,
            Step::Group(group) => {
                self.visit(&mut group.then);
                if !for_op {
                    *self = before;
                }
                self.visit(&mut group.otherwise);
            }
            Step::Oilist(clauses) => {
                for clause in clauses {
                    self.visit(&mut clause.elements);
                }
            }
            Step::Variable { .. }
            | Step::FunctionalType(..)
            | Step::Custom(_)
            | Step::Params(_)
            | Step::Struct(_) => {
                (self.wants_space, self.after_sign) = (true, false);
                return before.wants_space || !before.after_sign;
            }
        }
        false
    }
}
