//! The names of values and blocks that are in scope, and those used ahead of their definition.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::recent_names::RecentNames;
use super::{OpParser, Operand};
use crate::{BlockId, Diagnostic, HashMap, Result, ScopedTable, Type, ValueId};

/// A name for a run of values.
#[derive(Clone, Copy)]
struct Definition {
    name: Operand,
    key: u64,
    first: ValueId,
    count: u32,
}

/// A block's name in one region.
pub(super) struct BlockName {
    pub block: BlockId,
    pub defined: bool,
    pub first_seen: usize,
}

/// Kept from one function to the next, so that its tables are allocated once.
#[derive(Default)]
pub(super) struct Scopes {
    hasher: RandomState,
    values: ScopedTable<Definition>,
    /// Values used but not defined yet, by name and result number.
    forward: HashMap<(Box<str>, u32, u32), (ValueId, Operand)>,
    /// What each placeholder turned out to be. An op whose regions are being read may still hold it.
    resolved: HashMap<ValueId, ValueId>,
    pub op_names: RecentNames,
    /// Per open region.
    pub blocks: Vec<HashMap<Box<str>, BlockName>>,
}

#[inline]
fn spelling(text: &str, name: Operand) -> &[u8] {
    &text.as_bytes()[name.offset as usize..][..name.len as usize]
}

/// The name itself if it fits, which most do, and else its hash.
#[inline(always)]
fn key(hasher: &RandomState, text: &str, name: Operand) -> u64 {
    let bytes = &text.as_bytes()[name.offset as usize..];
    match bytes.first_chunk() {
        _ if name.len > 8 => hasher.hash_one(spelling(text, name)),
        Some(word) => u64::from_le_bytes(*word) & (u64::MAX >> (64 - 8 * name.len)),
        None => spelling(text, name)
            .iter()
            .rev()
            .fold(0, |word, byte| word << 8 | u64::from(*byte)),
    }
}

impl Definition {
    #[inline]
    fn is(&self, text: &str, name: Operand, key: u64) -> bool {
        self.key == key
            && self.name.len == name.len
            && (name.len <= 8 || spelling(text, self.name) == spelling(text, name))
    }
}

fn shown(text: &str, name: Operand) -> &str {
    &text[name.offset as usize..][..name.len as usize]
}

impl Scopes {
    #[inline(always)]
    fn definition(&self, text: &str, name: Operand) -> Option<&Definition> {
        let key = key(&self.hasher, text, name);
        self.values.find(self.hasher.hash_one(key) as u32, |known| {
            known.is(text, name, key)
        })
    }

    #[inline(always)]
    pub fn lookup(&self, text: &str, operand: Operand) -> Option<ValueId> {
        let Definition { first, count, .. } = *self.definition(text, operand)?;
        (operand.number < count).then(|| ValueId::new(first.body, first.index + operand.number))
    }

    /// Replaces the operands that an op's own regions went on to define.
    #[inline]
    pub fn update(&self, operands: &mut [ValueId]) {
        if !self.resolved.is_empty() {
            for operand in operands {
                *operand = *self.resolved.get(operand).unwrap_or(operand);
            }
        }
    }

    /// Opens a region. Give the result to [`Scopes::leave`].
    pub fn enter(&mut self) -> usize {
        self.blocks.push(HashMap::default());
        self.values.mark()
    }

    pub fn leave(&mut self, mark: usize) -> HashMap<Box<str>, BlockName> {
        self.values.go_back(mark);
        self.blocks.pop().expect("a region is open")
    }
}

impl OpParser<'_, '_> {
    /// Names `count` values in a row.
    #[inline(always)]
    pub(super) fn define(&mut self, name: Operand, first: ValueId, count: u32) -> Result {
        let text = self.parser.text();
        let Scopes { hasher, values, .. } = &mut *self.scopes;
        let key = key(hasher, text, name);
        let new = Definition {
            name,
            key,
            first,
            count,
        };
        let hash = hasher.hash_one(key) as u32;
        if let Some(earlier) = values.find_or_insert(hash, |known| known.is(text, name, key), new) {
            return Err(self.redefinition(name, earlier.name));
        }
        if self.scopes.forward.is_empty() {
            Ok(())
        } else {
            self.resolve_forward(name, first, count)
        }
    }

    #[cold]
    fn redefinition(&self, name: Operand, earlier: Operand) -> Diagnostic {
        let message = format!("redefinition of SSA value '{}'", shown(self.text(), name));
        let error = self.error_at(name.offset(), message);
        error.note_at(self.loc_at(earlier.offset()), "previously defined here")
    }

    /// The name of an argument that stands ahead of its region must be new, even as a use.
    pub(super) fn check_unused(&self, name: Operand) -> Result {
        let (text, forward) = (self.text(), &self.scopes.forward);
        let earlier = match self.scopes.definition(text, name) {
            Some(known) => known.name,
            None if forward.is_empty() => return Ok(()),
            None => match forward.get(&(shown(text, name).into(), self.body, 0)) {
                Some(&(_, used)) => used,
                None => return Ok(()),
            },
        };
        let message = format!(
            "region entry argument '{}' is already in use",
            shown(text, name)
        );
        let error = self.error_at(name.offset(), message);
        Err(error.note_at(self.loc_at(earlier.offset()), "previously referenced here"))
    }

    fn resolve_forward(&mut self, name: Operand, first: ValueId, count: u32) -> Result {
        let mut key = (Box::from(shown(self.text(), name)), first.body, 0);
        for number in 0..count {
            key.2 = number;
            let Some((placeholder, used)) = self.scopes.forward.remove(&key) else {
                continue;
            };
            let value = ValueId::new(first.body, first.index + number);
            let (defined_as, used_as) = (self.ir.ty(value), self.ir.ty(placeholder));
            if defined_as != used_as {
                let message = format!(
                    "definition of SSA value '{}#{number}' has type '{defined_as}'",
                    key.0
                );
                let note = format!("previously used here with type '{used_as}'");
                let error = self.error_at(name.offset(), message);
                return Err(error.note_at(self.loc_at(used.offset()), note));
            }
            self.ir.resolve_placeholder(placeholder, value);
            self.scopes.resolved.insert(placeholder, value);
        }
        Ok(())
    }

    /// A use ahead of the definition, or a mistake.
    #[inline(never)]
    pub(super) fn resolve_unusual(&mut self, operand: Operand, ty: Type) -> Result<ValueId> {
        let text = self.parser.text();
        let name = shown(text, operand);
        let (value, first_seen) = match self.scopes.definition(text, operand) {
            Some(known) if known.first.body != self.body => {
                let error =
                    self.error_at(operand.offset(), "using value defined outside the region");
                let defined = self.loc_at(known.name.offset());
                return Err(error
                    .note("required by region isolation constraints")
                    .note_at(defined, format_args!("'{name}' is defined here")));
            }
            Some(known) => match self.scopes.lookup(text, operand) {
                Some(value) => (value, known.name),
                None => {
                    return Err(
                        self.error_at(operand.offset(), "reference to invalid result number")
                    );
                }
            },
            None => {
                let entry = self
                    .scopes
                    .forward
                    .entry((name.into(), self.body, operand.number));
                *entry.or_insert_with(|| (self.ir.placeholder(self.body, ty), operand))
            }
        };
        let earlier = self.ir.ty(value);
        if earlier == ty {
            return Ok(value);
        }
        let message = format!(
            "use of value '{name}' expects different type than prior uses: '{ty}' vs '{earlier}'"
        );
        let error = self.error_at(operand.offset(), message);
        Err(error.note_at(self.loc_at(first_seen.offset()), "prior use here"))
    }

    /// Reports every value that was used and never defined.
    pub(super) fn check_all_defined(&mut self) -> Result {
        let mut missing: Vec<Operand> = self.scopes.forward.drain().map(|(_, v)| v.1).collect();
        missing.sort_by_key(|operand| operand.offset);
        Diagnostic::join(missing.into_iter().map(|operand| {
            let message = format!(
                "use of undeclared SSA value name '{}'",
                shown(self.text(), operand)
            );
            self.error_at(operand.offset(), message)
        }))
    }
}
