//! Finds places where the parser would take text that belongs to the next element.

use super::{Element, FormatError, Signature, Step, Variable};
use crate::Arity;

pub(super) fn check(elements: &[Element], signature: &Signature) -> Result<(), FormatError> {
    check_sequence(elements, &[], signature)
}

/// An element that can come next.
#[derive(Clone, Copy)]
struct Follower<'e> {
    element: &'e Element,
    /// Whether it comes whenever what precedes it is absent, and not only inside a group.
    required: bool,
}

fn check_sequence(
    elements: &[Element],
    after: &[Follower],
    signature: &Signature,
) -> Result<(), FormatError> {
    for (index, element) in elements.iter().enumerate() {
        let next = followers(&elements[index + 1..], after);
        for &follower in &next {
            if let Some((message, help)) = clash(element, follower, signature) {
                let message = format!("the format is ambiguous: {message}");
                return Err(FormatError::at(follower.element.span.clone(), message).help(help));
            }
        }
        for branch in branches(element) {
            check_sequence(branch, &next, signature)?;
        }
    }
    Ok(())
}

fn branches(element: &Element) -> Vec<&[Element]> {
    match &element.step {
        Step::Group(group) => vec![&group.then, &group.otherwise],
        Step::Oilist(clauses) => clauses.iter().map(|c| c.elements.as_slice()).collect(),
        _ => Vec::new(),
    }
}

/// The elements that can supply the first text of `elements` followed by `after`.
fn followers<'e>(elements: &'e [Element], after: &[Follower<'e>]) -> Vec<Follower<'e>> {
    let mut found = Vec::new();
    for element in elements.iter().filter(|element| !element.is_whitespace()) {
        let required = true;
        match &element.step {
            Step::Flag(_) | Step::AttrDict { .. } | Step::PropDict => {}
            Step::Group(_) | Step::Oilist(_) => {
                let firsts = branches(element)
                    .into_iter()
                    .flat_map(|b| followers(b, &[]));
                found.extend(firsts.map(|first| Follower {
                    required: false,
                    ..first
                }));
                let has_text = |e: &Element| !e.is_whitespace() && !matches!(e.step, Step::Flag(_));
                if matches!(&element.step, Step::Group(g) if g.otherwise.iter().any(has_text)) {
                    return found;
                }
            }
            _ => {
                found.push(Follower { element, required });
                return found;
            }
        }
    }
    found.extend(after);
    found
}

fn variable(element: &Element) -> Option<Variable> {
    match element.step {
        Step::Variable { variable, .. } => Some(variable),
        _ => None,
    }
}

/// What is wrong, and the remedy, if `element` would take the text of `next`.
fn clash(
    element: &Element,
    next: Follower,
    signature: &Signature,
) -> Option<(String, &'static str)> {
    const SEPARATE: &str = "separate the two with another keyword or sign";
    let literal = next.element.literal();
    let following = variable(next.element);
    let starts = |branch: &&[Element]| {
        let first = branch.iter().find(|element| !element.is_whitespace());
        first.is_some_and(|first| first.literal() == literal)
    };
    match element.step {
        Step::AttrDict { keyword: false } if matches!(following, Some(Variable::Regions(_))) => {
            let message = "this region's `{` would be read as the start of `attr-dict`";
            Some((
                message.into(),
                "use `attr-dict-with-keyword`, or put it after the region",
            ))
        }
        Step::Group(_) | Step::Oilist(_) if next.required => {
            let literal = literal.filter(|_| branches(element).iter().any(starts))?;
            let message = format!("this `{literal}` would be read as the start of the part before");
            Some((message, "start the optional part with another literal"))
        }
        Step::Variable { variable, .. } => {
            let name = signature.spelling(variable);
            let arity = signature.arity(variable);
            let typed = signature.fields(variable).iter().any(|f| f.may_end_in_type);
            let operands = |v| matches!(v, Variable::Operands(_));
            let message = if typed && literal == Some(":") {
                format!("this `:` would be read as the start of the type of `{name}`")
            } else if arity == Arity::Variadic && literal == Some(",") && next.required {
                format!("this `,` would be read as part of the list `{name}`")
            } else if arity != Arity::One && operands(variable) && following.is_some_and(operands) {
                format!("this operand would be read as part of `{name}` when that is empty")
            } else {
                return None;
            };
            Some((message, SEPARATE))
        }
        _ => None,
    }
}
