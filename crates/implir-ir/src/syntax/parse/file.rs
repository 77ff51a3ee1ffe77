//! What a whole file shares: aliases, distinct attributes and resources.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::Parser;
use crate::attrs::Node;
use crate::limits::{MAX_EXPANSION, MAX_EXPANSION_RATIO, MAX_NESTING};
use crate::syntax::paged::PagedMap;
use crate::{Attr, AttrKind, Blob, HashMap, HashSet, Name, Resource, Result, upstream};

/// Text of up to this many bytes is not counted when it is repeated. The file's size bounds that.
const SMALL_EXPANSION: u64 = 256;

/// What the parsers of one file share, whichever threads they run on.
#[derive(Default)]
#[doc(hidden)]
pub struct FileState {
    aliases: Mutex<AliasTable>,
    /// The same once the last is defined, for threads to read without a lock.
    all_aliases: OnceLock<AliasTable>,
    distinct: Mutex<HashMap<u64, Attr>>,
    resources: Mutex<HashMap<Name, Resource>>,
    external: Mutex<Groups>,
    /// The dialects whose resources have been found to be unused.
    unused_sections: Mutex<HashSet<Name>>,
    expanded: AtomicU64,
}

/// Each alias, with the offset at which its definition ends.
type AliasTable = PagedMap<Stem, (Node, usize)>;

/// The name of an alias but for its number: up to eight bytes in place, or else interned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stem {
    Short(u64),
    Long(Name),
}

/// Splits `#loc12` into `#loc` and 12. A name that ends in no such number gets 0.
fn alias_key(name: &str) -> (Stem, u32) {
    let (mut stem, mut number) = (name.as_bytes(), 0);
    let digits = stem
        .iter()
        .rev()
        .take(9)
        .take_while(|byte| byte.is_ascii_digit());
    for ((count, digit), power) in (1..).zip(digits).zip(0..) {
        // Zeros in front of the number belong to the stem.
        if *digit != b'0' {
            number += u32::from(digit - b'0') * 10u32.pow(power);
            stem = &name.as_bytes()[..name.len() - count];
        }
    }
    let stem = match stem.len() {
        ..=8 => Stem::Short(
            stem.iter()
                .fold(0, |word, byte| word << 8 | u64::from(*byte)),
        ),
        _ => Stem::Long(Name::from_bytes(stem)),
    };
    (stem, number)
}

#[derive(Default)]
struct Groups {
    in_order: Vec<ResourceGroup>,
    positions: HashMap<Name, usize>,
}

/// Data that one tool left in the `external_resources` section of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResourceGroup {
    /// The tool's key, such as `mlir_reproducer`.
    pub name: Name,
    /// The entries, as they were written.
    pub entries: Vec<(Name, ResourceValue)>,
}

/// The value of an external resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResourceValue {
    /// `true` or `false`.
    Bool(bool),
    /// A string that does not start with `0x`.
    String(Name),
    /// A string of hex digits.
    Blob(Blob),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl FileState {
    /// Takes the external resources that have been read.
    pub(crate) fn take_external_resources(&self) -> Vec<ResourceGroup> {
        std::mem::take(&mut *lock(&self.external)).in_order
    }

    /// The attribute `distinct[id]`, or else the other attribute that it already wraps.
    pub(super) fn distinct(&self, id: u64, referenced: Attr) -> Result<Attr, Attr> {
        let attr = *lock(&self.distinct)
            .entry(id)
            .or_insert_with(|| Attr::distinct(referenced));
        match attr.kind() {
            AttrKind::Distinct(earlier) if earlier.referenced != referenced => {
                Err(earlier.referenced)
            }
            _ => Ok(attr),
        }
    }

    pub(super) fn resource(&self, name: Name) -> Resource {
        *lock(&self.resources)
            .entry(name)
            .or_insert_with(|| Resource::declare(name))
    }

    /// Says that no more aliases will be defined.
    pub(crate) fn close_aliases(&self) {
        self.all_aliases
            .get_or_init(|| std::mem::take(&mut lock(&self.aliases)));
    }

    fn alias(&self, key: (Stem, u32)) -> Option<(Node, usize)> {
        match self.all_aliases.get() {
            Some(all) => all.get(key),
            None => lock(&self.aliases).get(key),
        }
    }
}

/// Aliases and file metadata.
impl Parser<'_> {
    /// Reads `#name = attribute` or `!name = type`.
    pub(crate) fn alias_definition(&mut self) -> Result {
        let start = self.offset;
        let is_type = self.peek() == b'!';
        let what = if is_type { "type" } else { "attribute" };
        let name = self.suffix_id(if is_type { b'!' } else { b'#' })?;
        let key = alias_key(&self.text[start..=start + name.len()]);
        if self.file.alias(key).is_some() {
            return Err(self.error_at(
                start,
                format_args!("redefinition of {what} alias id '{name}'"),
            ));
        }
        if name.contains('.') {
            let message =
                format_args!("{what} names with a '.' are reserved for dialect-defined names");
            return Err(self.error_at(start, message));
        }
        if !self.eat("=") {
            return Err(self.error_missing(format_args!("expected '=' in {what} alias definition")));
        }
        let node = if is_type {
            Node::Type(self.ty()?)
        } else {
            Node::Attr(self.attr()?)
        };
        lock(&self.file.aliases).insert(key, (node, self.offset));
        Ok(())
    }

    /// The attribute that `name`, with its `#`, stands for, wherever in the file that is defined.
    pub(crate) fn location_alias(&self, name: &str) -> Option<Attr> {
        match self.file.alias(alias_key(name))? {
            (Node::Attr(attr), _) => Some(attr),
            (Node::Type(_), _) => None,
        }
    }

    /// Whether `name`, with its sigil, is an alias that is defined before `offset`.
    pub(super) fn is_alias(&self, name: &str, offset: usize) -> bool {
        self.file
            .alias(alias_key(name))
            .is_some_and(|(_, defined)| defined <= offset)
    }

    /// What the alias between `start` and `end` stands for. It must be defined before there.
    pub(super) fn expand_alias(&self, start: usize, end: usize) -> Result<Node> {
        let key = &self.text[start..end];
        let Some((node, _)) = self
            .file
            .alias(alias_key(key))
            .filter(|&(_, defined)| defined <= start)
        else {
            return Err(
                self.error_missing(format_args!("undefined symbol alias id '{}'", &key[1..]))
            );
        };
        let facts = node.facts();
        if self.nesting + usize::from(facts.depth) > MAX_NESTING + 1 {
            return Err(self.too_deep(start));
        }
        self.spend(facts.size.into(), start)?;
        Ok(node)
    }

    /// Counts `bytes` that the text stands for without spelling them out.
    pub(super) fn spend(&self, bytes: u64, offset: usize) -> Result {
        if bytes <= SMALL_EXPANSION {
            return Ok(());
        }
        let limit = MAX_EXPANSION + MAX_EXPANSION_RATIO * self.text.len() as u64;
        let bytes = bytes.min(limit + 1);
        if self.file.expanded.fetch_add(bytes, Ordering::Relaxed) + bytes > limit {
            let message =
                format_args!("aliases and constants expand this file to more than {limit} bytes");
            return Err(self.error_at(offset, message));
        }
        Ok(())
    }

    /// Reads `{-# ... #-}`.
    pub(crate) fn file_metadata(&mut self) -> Result {
        self.expect("{-#")?;
        self.list_until("#-}", "", |p| {
            let at = p.offset;
            let key = p.optional_keyword();
            let key =
                key.ok_or_else(|| p.error("expected identifier key in file metadata dictionary"))?;
            p.expect(":")?;
            let group = match key {
                "dialect_resources" => Self::dialect_resources,
                "external_resources" => Self::external_resources,
                _ => {
                    let message = format_args!("unknown key '{key}' in file metadata dictionary");
                    return Err(p.error_at(at, message));
                }
            };
            p.expect("{")?;
            p.list_until("}", "", |p| {
                let at = p.offset;
                let name = p.optional_keyword();
                let name =
                    name.ok_or_else(|| p.error("expected identifier key for 'resource' entry"))?;
                p.expect(":")?;
                p.expect("{")?;
                group(p, name, at)
            })
        })
    }

    pub(super) fn resource_key(&mut self, expected: &str) -> Result<Name> {
        self.optional_keyword_or_string()?
            .ok_or_else(|| self.error(expected))
    }

    fn dialect_resources(&mut self, dialect: &str, at: usize) -> Result {
        if self.context.dialect(dialect).is_none() {
            if self.context.allows_unregistered() && upstream::has_dialect(dialect) {
                return self.skip_resources(dialect, at);
            }
            return Err(self.error_at(at, format_args!("dialect '{dialect}' is unknown")));
        }
        if dialect != "builtin" {
            let message = format_args!("unexpected 'resource' section for dialect '{dialect}'");
            return Err(self.error_at(at, message));
        }
        self.list_until("}", "", |p| {
            let at = p.offset;
            let (key, blob) = p.resource_entry()?;
            if !p.file.resource(key).define(blob) {
                return Err(p.error_at(at, format_args!("redefinition of resource '{key}'")));
            }
            Ok(())
        })
    }

    /// Only an attribute of a dialect can name its resources, and unused ones are dropped.
    fn skip_resources(&mut self, dialect: &str, at: usize) -> Result {
        let is_first = lock(&self.file.unused_sections).insert(Name::new(dialect));
        if is_first && self.text[self.start..].contains(&format!("#{dialect}")) {
            let message = format_args!("the resources of dialect '{dialect}' cannot be kept");
            return Err(self
                .error_at(at, message)
                .note("only those of 'builtin' can"));
        }
        self.list_until("}", "", |p| p.resource_entry().map(drop))
    }

    fn resource_entry(&mut self) -> Result<(Name, Blob)> {
        let key = self.resource_key("expected identifier key for 'resource' entry")?;
        self.expect(":")?;
        Ok((key, self.blob(key)?))
    }

    fn external_resources(&mut self, name: &str, _at: usize) -> Result {
        let mut entries = Vec::new();
        self.list_until("}", "", |p| {
            let key = p.resource_key("expected identifier key for 'external_resources' entry")?;
            p.expect(":")?;
            let value = if let Some(value) = p.optional_bool(1)? {
                ResourceValue::Bool(value)
            } else if p.at("\"0x") {
                ResourceValue::Blob(p.blob(key)?)
            } else if p.at("\"") {
                ResourceValue::String(p.string()?)
            } else {
                return Err(p.error(format_args!("expected string value for key '{key}'")));
            };
            entries.push((key, value));
            Ok(())
        })?;
        let (name, mut groups) = (Name::new(name), lock(&self.file.external));
        let groups = &mut *groups;
        let position = *groups.positions.entry(name).or_insert_with(|| {
            groups.in_order.push(ResourceGroup {
                name,
                entries: Vec::new(),
            });
            groups.in_order.len() - 1
        });
        groups.in_order[position].entries.extend(entries);
        Ok(())
    }

    /// Reads hex digits: four little-endian bytes of alignment, and then the data.
    fn blob(&mut self, key: Name) -> Result<Blob> {
        let at = self.offset;
        let data = if self.at("\"") {
            self.hex_string()?
        } else {
            None
        };
        let error = |detail: &str| {
            self.error_at(
                at,
                format_args!("expected hex string blob for key '{key}'{detail}"),
            )
        };
        let mut data = data.ok_or_else(|| error(""))?;
        let header = data
            .first_chunk()
            .ok_or_else(|| error(" to encode alignment in first 4 bytes"))?;
        let alignment = u32::from_le_bytes(*header);
        if alignment != 0 && !alignment.is_power_of_two() {
            return Err(error(&format!(
                " to encode alignment in first 4 bytes, but got non-power-of-2 value: {alignment}"
            )));
        }
        data.drain(..4);
        let alignment = if data.is_empty() { 0 } else { alignment };
        Ok(Blob { alignment, data })
    }
}
