//! Naming aliases as `mlir-opt` does, and writing what stands before and after the ops.

use super::attrs::Suffix;
use super::{Mode, Printer};
use crate::attrs::Node;
use crate::syntax::paged::PagedMap;
use crate::{
    Attr, AttrKind, Blob, HashMap, HashSet, Name, Resource, ResourceGroup, ResourceValue,
    grow_stack,
};

/// How many bytes of aliases an [`Usage::Inline`] use may spell out. Shared parts would be written
/// again and again, so past this they get their aliases after all.
const MAX_INLINE_BYTES: u32 = 16 << 10;

/// Whether it is a type, and its id.
#[inline]
fn key(node: Node) -> (bool, u32) {
    match node {
        Node::Type(ty) => (true, ty.raw()),
        Node::Attr(attr) => (false, attr.raw()),
    }
}

/// What a [`Printer::collecting`] met that needs an alias, in order.
#[derive(Default)]
pub(crate) struct AliasUses {
    uses: Vec<(Node, Usage)>,
    seen: PagedMap<(bool, Usage), ()>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    /// The alias is defined before the ops.
    Early,
    /// The alias may be defined after the ops.
    Deferrable,
    /// The use earns no alias, but takes one that another use has earned.
    Inline,
}

impl AliasUses {
    pub(super) fn record(&mut self, node: Node, usage: Usage) {
        let (is_type, id) = key(node);
        if node.facts().needs_alias && self.seen.insert(((is_type, usage), id), ()).is_none() {
            self.uses.push((node, usage));
        }
    }

    /// A use that repeats does no harm.
    pub(super) fn append(&mut self, later: AliasUses) {
        self.uses.extend(later.uses);
    }
}

/// The aliases of one output file, the numbers of its distinct attributes, and its resources.
#[derive(Default)]
#[doc(hidden)]
pub struct Aliases {
    /// In the order of their definitions, with whether each is deferred.
    definitions: Vec<(Node, bool)>,
    names: PagedMap<bool, AliasName>,
    distinct: HashMap<Attr, usize>,
    resources: Vec<Resource>,
    resource_names: HashMap<Resource, Name>,
    external: Vec<ResourceGroup>,
}

#[derive(Clone, Copy)]
pub(super) struct AliasName {
    prefix: &'static str,
    number: u32,
}

/// Every node under the uses that needs an alias or holds one that does.
#[derive(Default)]
struct Survey {
    order: Vec<Node>,
    visits: PagedMap<bool, Visit>,
    inline_sizes: HashMap<Node, u32>,
    /// Whether it met a distinct attribute or a resource.
    needs_numbers: bool,
}

#[derive(Clone, Copy)]
struct Visit {
    /// Definitions are sorted by this, so that each follows those that it uses.
    depth: u32,
    deferrable: bool,
}

fn is_numbered(node: Node) -> bool {
    matches!(node, Node::Attr(attr) if matches!(attr.kind(), AttrKind::Distinct(_) | AttrKind::DenseResource(..)))
}

impl Survey {
    /// About how many bytes it takes to spell out every alias in `node`.
    fn inline_size(&mut self, node: Node) -> u32 {
        if !node.facts().needs_alias {
            return 0;
        }
        if let Some(&size) = self.inline_sizes.get(&node) {
            return size;
        }
        self.needs_numbers |= is_numbered(node);
        let mut size = node.definition_size();
        grow_stack(|| {
            node.for_each_child(&mut |child| size = size.saturating_add(self.inline_size(child)))
        });
        self.inline_sizes.insert(node, size);
        size
    }

    /// An inline use may name the aliases inside it, so they cannot wait until after the ops.
    fn define_early(&mut self, node: Node) {
        if self.visits.get(key(node)).is_some() {
            self.visit(node, false);
        } else if self.inline_sizes.remove(&node).is_some() {
            grow_stack(|| node.for_each_child(&mut |child| self.define_early(child)));
        }
    }

    fn visit(&mut self, node: Node, deferrable: bool) -> u32 {
        if !node.facts().needs_alias {
            return 0;
        }
        match self.visits.get(key(node)) {
            Some(visit) if deferrable || !visit.deferrable => return visit.depth,
            Some(_) => {}
            None => self.order.push(node),
        }
        self.needs_numbers |= is_numbered(node);
        let mut deepest = 0;
        grow_stack(|| {
            node.for_each_child(&mut |child| deepest = deepest.max(self.visit(child, deferrable)))
        });
        let depth = deepest + u32::from(deepest > 0 || node.alias_prefix().is_some());
        self.visits.insert(key(node), Visit { depth, deferrable });
        depth
    }
}

impl Aliases {
    /// Names the aliases for the uses in a file.
    pub(crate) fn new(AliasUses { uses, .. }: AliasUses) -> Self {
        let mut survey = Survey::default();
        for &(node, usage) in &uses {
            if usage != Usage::Inline || survey.inline_size(node) > MAX_INLINE_BYTES {
                survey.visit(node, usage == Usage::Deferrable);
            }
        }
        for &(node, usage) in &uses {
            if usage == Usage::Inline {
                survey.define_early(node);
            }
        }
        let Survey {
            order,
            visits,
            needs_numbers,
            ..
        } = survey;
        let aliased = order
            .into_iter()
            .filter_map(|node| Some((node, node.alias_prefix()?, visits.get(key(node))?)));
        let mut aliased: Vec<_> = aliased.collect();
        aliased.sort_by_key(|&(node, prefix, visit)| {
            (visit.depth, matches!(node, Node::Attr(_)), prefix)
        });

        let mut aliases = Self::default();
        let mut counts: HashMap<&str, u32> = HashMap::new();
        for (node, prefix, visit) in aliased {
            let count = counts.entry(prefix).or_default();
            aliases.names.insert(
                key(node),
                AliasName {
                    prefix,
                    number: *count,
                },
            );
            aliases.definitions.push((node, visit.deferrable));
            *count += 1;
        }
        if needs_numbers {
            aliases.number_in_text_order(&uses);
        }
        aliases
    }

    /// Adds the `external_resources` that [`print_trailer`](Self::print_trailer) writes.
    pub(crate) fn with_external_resources(mut self, groups: &[ResourceGroup]) -> Self {
        self.external = groups
            .iter()
            .filter(|group| !group.entries.is_empty())
            .cloned()
            .collect();
        self
    }

    /// Numbers distinct attributes and lists resources, in the order in which the text shows them.
    fn number_in_text_order(&mut self, uses: &[(Node, Usage)]) {
        let defined = |deferred: bool| {
            self.definitions
                .iter()
                .filter(move |entry| entry.1 == deferred)
                .map(|entry| entry.0)
        };
        let inline = uses
            .iter()
            .map(|entry| entry.0)
            .filter(|node| self.name(*node).is_none());
        let mut pending: Vec<Node> = defined(false).chain(inline).chain(defined(true)).collect();
        pending.reverse();
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        while let Some(node) = pending.pop() {
            if let Node::Attr(attr) = node {
                self.number(attr, &mut taken);
            }
            let first_child = pending.len();
            node.for_each_child(&mut |child| {
                if child.facts().needs_alias && self.name(child).is_none() && seen.insert(child) {
                    pending.push(child);
                }
            });
            pending[first_child..].reverse();
        }
    }

    fn number(&mut self, attr: Attr, taken: &mut HashSet<Name>) {
        match *attr.kind() {
            AttrKind::Distinct(_) => {
                let next = self.distinct.len();
                self.distinct.entry(attr).or_insert(next);
            }
            AttrKind::DenseResource(resource, _)
                if !self.resource_names.contains_key(&resource) =>
            {
                // Resources from different files may share a name.
                let mut name = resource.name();
                while !taken.insert(name) {
                    name = Name::new(&format!("{name}_{}", self.resources.len()));
                }
                self.resource_names.insert(resource, name);
                self.resources.push(resource);
            }
            _ => {}
        }
    }

    pub(super) fn name(&self, node: Node) -> Option<AliasName> {
        self.names.get(key(node))
    }

    /// Writes the definitions that stand before the ops, one to a line.
    pub(crate) fn print_definitions(&self, p: &mut Printer<'_>) {
        self.print_aliases(p, false);
    }

    /// Writes what follows the ops: the aliases of their locations, and the resources.
    pub(crate) fn print_trailer(&self, p: &mut Printer<'_>) {
        self.print_aliases(p, true);
        let with_blob =
            |resource: &Resource| Some((self.resource_names[resource], resource.blob()?));
        let blobs: Vec<(Name, &Blob)> = self.resources.iter().filter_map(with_blob).collect();
        if blobs.is_empty() && self.external.is_empty() {
            return;
        }
        p.text("\n{-#\n");
        if !blobs.is_empty() {
            p.text("  dialect_resources: {\n");
            p.resource_group("builtin", blobs, Printer::blob);
            p.text(if self.external.is_empty() {
                "\n  }\n"
            } else {
                "\n  },\n"
            });
        }
        for (index, group) in self.external.iter().enumerate() {
            p.text(if index == 0 {
                "  external_resources: {\n"
            } else {
                ",\n"
            });
            let entries = group.entries.iter().map(|(key, value)| (*key, value));
            p.resource_group(group.name.as_str(), entries, |p, value| match value {
                ResourceValue::Bool(value) => p.boolean(*value),
                ResourceValue::String(text) => p.string(*text),
                ResourceValue::Blob(blob) => p.blob(blob),
            });
        }
        p.text(if self.external.is_empty() {
            "#-}\n"
        } else {
            "\n  }\n#-}\n"
        });
    }

    fn print_aliases(&self, p: &mut Printer<'_>, deferred: bool) {
        for &(node, _) in self.definitions.iter().filter(|entry| entry.1 == deferred) {
            p.alias(node, self.name(node).expect("a definition has a name"));
            p.text(" = ");
            match node {
                Node::Type(ty) => p.type_body(ty),
                Node::Attr(attr) => p.attr_body(attr, Suffix::Always),
            }
            p.text("\n");
            p.flush_if_full();
        }
    }
}

impl Printer<'_> {
    pub(super) fn alias(&mut self, node: Node, name: AliasName) {
        self.text(if matches!(node, Node::Type(_)) {
            "!"
        } else {
            "#"
        });
        self.text(name.prefix);
        if name.number > 0 {
            self.integer(name.number.into());
        }
    }

    pub(super) fn distinct_number(&mut self, attr: Attr) -> usize {
        match &mut self.mode {
            Mode::Aliased(aliases) => aliases.distinct.get(&attr).copied().unwrap_or(0),
            Mode::Collecting(_) => 0,
            Mode::Standalone(numbers) => {
                let next = numbers.len();
                *numbers.entry(attr).or_insert(next)
            }
        }
    }

    pub(super) fn resource_name(&self, resource: Resource) -> Name {
        match self.mode {
            Mode::Aliased(aliases) => aliases.resource_names.get(&resource).copied(),
            _ => None,
        }
        .unwrap_or(resource.name())
    }

    fn resource_group<T>(
        &mut self,
        name: &str,
        entries: impl IntoIterator<Item = (Name, T)>,
        write: impl Fn(&mut Self, T),
    ) {
        self.enclosed("    ", ": {", |p| p.text(name));
        for (index, (key, value)) in entries.into_iter().enumerate() {
            self.text(if index == 0 { "\n      " } else { ",\n      " });
            self.keyword_or_string(key);
            self.text(": ");
            write(self, value);
        }
        self.text("\n    }");
    }

    fn blob(&mut self, blob: &Blob) {
        self.enclosed("\"0x", "\"", |p| {
            p.hex(&blob.alignment.to_le_bytes());
            p.hex(&blob.data);
        });
    }
}
