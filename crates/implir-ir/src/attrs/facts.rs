//! Types and attributes as one graph, and the facts about it that are kept with each node.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Attr, AttrKind, HashSet, Location, Name, Opaque, Type, TypeKind};

static ANY_ALIAS: AtomicBool = AtomicBool::new(false);

/// Whether any type or attribute that was ever interned needs an alias.
pub(crate) fn anything_needs_alias() -> bool {
    ANY_ALIAS.load(Ordering::Relaxed)
}

/// A tuple with more members than this is printed through an alias.
const MAX_INLINE_TUPLE: usize = 16;

/// A type or an attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Type(Type),
    Attr(Attr),
}

/// What is known about a node and all that it holds, without a walk.
#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) mentions_symbols: bool,
    pub(crate) needs_alias: bool,
    /// How deep its text nests. What gets an alias counts as a leaf.
    pub(crate) depth: u16,
    /// About how many bytes its text takes. What gets an alias counts as a leaf.
    pub(crate) size: u32,
}

impl Facts {
    pub(crate) const LEAF: Facts = Facts {
        mentions_symbols: false,
        needs_alias: false,
        depth: 0,
        size: 4,
    };

    pub(crate) fn of_type(kind: &TypeKind) -> Facts {
        Self::of_type_spelt_out(kind).behind_alias(kind.alias_prefix())
    }

    pub(crate) fn of_attr(kind: &AttrKind) -> Facts {
        Self::of_attr_spelt_out(kind).behind_alias(kind.alias_prefix())
    }

    /// For an attribute that is no more than a name.
    pub(super) fn of_named(attr: Attr) -> Facts {
        let mut facts = Facts::LEAF;
        facts.mentions_symbols = attr.mentions_symbols();
        facts.grow(attr.only_name().as_bytes().len() + 2);
        facts
    }

    fn of_type_spelt_out(kind: &TypeKind) -> Facts {
        let mut facts = Facts::LEAF;
        kind.for_each_child(&mut |child| facts.include(child));
        match kind {
            TypeKind::Opaque(opaque) => facts.include_opaque(opaque),
            TypeKind::Vector(vector) => facts.grow(2 * vector.shape.len()),
            TypeKind::Tensor(tensor) => facts.grow(2 * tensor.shape.len()),
            TypeKind::MemRef(memref) => facts.grow(2 * memref.shape.len()),
            _ => {}
        }
        facts
    }

    fn of_attr_spelt_out(kind: &AttrKind) -> Facts {
        let mut facts = Facts::LEAF;
        kind.for_each_child(&mut |child| facts.include(child));
        let length = |name: &Name| name.as_bytes().len() + 2;
        match kind {
            AttrKind::Opaque(opaque, _) => facts.include_opaque(opaque),
            AttrKind::Symbol(symbol) => {
                facts.mentions_symbols = true;
                facts.grow(length(&symbol.root) + symbol.nested.iter().map(length).sum::<usize>());
            }
            AttrKind::DenseResource(resource, _) => {
                facts.needs_alias = true;
                facts.grow(length(&resource.name()));
            }
            AttrKind::Integer(value, _) => facts.grow(value.significant_bits() as usize / 3),
            AttrKind::String(name, _)
            | AttrKind::Location(Location::File { file: name, .. } | Location::Name { name, .. }) => {
                facts.grow(length(name))
            }
            AttrKind::AffineMap(map) => {
                let results = map.results.iter().map(|result| result.size());
                facts.grow(4 * (map.input_count() + results.sum::<usize>()));
            }
            AttrKind::IntegerSet(set) => {
                let constraints = set
                    .constraints
                    .iter()
                    .map(|constraint| constraint.expr.size());
                facts.grow(4 * (set.input_count() + constraints.sum::<usize>()));
            }
            AttrKind::Dictionary(entries) => {
                facts.grow(entries.iter().map(|(name, _)| length(name)).sum());
            }
            AttrKind::Strided(layout) => facts.grow(3 * layout.strides.len()),
            AttrKind::DenseArray(array) => facts.grow(3 * array.len()),
            AttrKind::Dense(dense) => facts.grow(2 * dense.bytes().len()),
            AttrKind::DenseStrings(dense) => facts.grow(dense.stored().iter().map(length).sum()),
            _ => {}
        }
        // Numbering a distinct attribute takes the same walk as naming an alias.
        facts.needs_alias |= matches!(kind, AttrKind::Distinct(_));
        facts
    }

    fn include(&mut self, child: Node) {
        let child = child.facts();
        self.mentions_symbols |= child.mentions_symbols;
        self.needs_alias |= child.needs_alias;
        self.depth = self.depth.max(child.depth.saturating_add(1));
        self.size = self.size.saturating_add(child.size);
    }

    fn include_opaque(&mut self, opaque: &Opaque) {
        let data = opaque.data.as_bytes();
        self.mentions_symbols |= data.contains(&b'@');
        self.grow(opaque.dialect.as_bytes().len() + data.len());
    }

    fn grow(&mut self, bytes: usize) {
        self.size = self
            .size
            .saturating_add(u32::try_from(bytes).unwrap_or(u32::MAX));
    }

    fn behind_alias(self, prefix: Option<&str>) -> Facts {
        if self.needs_alias || prefix.is_some() {
            ANY_ALIAS.store(true, Ordering::Relaxed);
        }
        match prefix {
            Some(_) => Facts {
                needs_alias: true,
                depth: 0,
                size: Facts::LEAF.size,
                ..self
            },
            None => self,
        }
    }
}

impl Node {
    #[inline]
    pub(crate) fn facts(self) -> Facts {
        match self {
            Node::Type(ty) => ty.facts(),
            Node::Attr(attr) => attr.facts(),
        }
    }

    /// The stem of the alias that this node is printed through, such as `map`.
    pub(crate) fn alias_prefix(self) -> Option<&'static str> {
        match self {
            Node::Type(ty) => ty.kind().alias_prefix(),
            Node::Attr(attr) => attr.kind().alias_prefix(),
        }
    }

    /// About how many bytes the definition of this node's alias takes, or 0 if it has none.
    pub(crate) fn definition_size(self) -> u32 {
        match self {
            _ if self.alias_prefix().is_none() => 0,
            Node::Type(ty) => Facts::of_type_spelt_out(ty.kind()).size,
            Node::Attr(attr) => Facts::of_attr_spelt_out(attr.kind()).size,
        }
    }

    /// Visits what this node holds directly, in the order in which aliases are numbered.
    pub(crate) fn for_each_child(self, visit: &mut dyn FnMut(Node)) {
        match self {
            Node::Type(ty) => ty.kind().for_each_child(visit),
            Node::Attr(attr) => attr.kind().for_each_child(visit),
        }
    }

    pub(crate) fn for_each_symbol(self, visit: &mut dyn FnMut(Name)) {
        let mut pending = Vec::new();
        let mut seen = HashSet::new();
        let mut next = Some(self).filter(|node| node.facts().mentions_symbols);
        while let Some(node) = next {
            node.own_symbols(visit);
            let first_child = pending.len();
            node.for_each_child(&mut |child| {
                if child.facts().mentions_symbols && seen.insert(child) {
                    pending.push(child);
                }
            });
            pending[first_child..].reverse();
            next = pending.pop();
        }
    }

    fn own_symbols(self, visit: &mut dyn FnMut(Name)) {
        let opaque = match self {
            Node::Type(ty) => match ty.kind() {
                TypeKind::Opaque(opaque) => opaque,
                _ => return,
            },
            Node::Attr(attr) => match attr.kind() {
                AttrKind::Opaque(opaque, _) => opaque,
                AttrKind::Symbol(symbol) => {
                    visit(symbol.root);
                    return symbol.nested.iter().copied().for_each(visit);
                }
                _ => return,
            },
        };
        crate::syntax::symbols_in(opaque.data.as_bytes(), visit);
    }
}

fn visit_types(types: &[Type], visit: &mut dyn FnMut(Node)) {
    types.iter().for_each(|&ty| visit(Node::Type(ty)));
}

fn visit_attrs<'a>(attrs: impl IntoIterator<Item = &'a Attr>, visit: &mut dyn FnMut(Node)) {
    attrs.into_iter().for_each(|&attr| visit(Node::Attr(attr)));
}

impl TypeKind {
    fn alias_prefix(&self) -> Option<&'static str> {
        matches!(self, TypeKind::Tuple(members) if members.len() > MAX_INLINE_TUPLE)
            .then_some("tuple")
    }

    fn for_each_child(&self, visit: &mut dyn FnMut(Node)) {
        match self {
            TypeKind::Complex(element) | TypeKind::UnrankedTensor(element) => {
                visit(Node::Type(*element));
            }
            TypeKind::Tuple(members) => visit_types(members, visit),
            TypeKind::Function(function) => {
                visit_types(&function.inputs, visit);
                visit_types(&function.results, visit);
            }
            TypeKind::Vector(vector) => visit(Node::Type(vector.element)),
            TypeKind::Tensor(tensor) => {
                visit(Node::Type(tensor.element));
                visit_attrs(&tensor.encoding, visit);
            }
            TypeKind::MemRef(memref) => {
                visit(Node::Type(memref.element));
                visit_attrs(
                    memref.written_layout().iter().chain(&memref.memory_space),
                    visit,
                );
            }
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            } => {
                visit(Node::Type(*element));
                visit_attrs(memory_space, visit);
            }
            TypeKind::Dialect(parametric) => visit_attrs(parametric.params.iter().flatten(), visit),
            TypeKind::Integer { .. } | TypeKind::Index | TypeKind::Float(_) | TypeKind::None => {}
            TypeKind::Opaque(opaque) => visit_attrs(opaque.embedded(), visit),
        }
    }
}

impl AttrKind {
    fn alias_prefix(&self) -> Option<&'static str> {
        match self {
            AttrKind::AffineMap(_) => Some("map"),
            AttrKind::IntegerSet(_) => Some("set"),
            AttrKind::Location(_) => Some("loc"),
            // These form graphs, such as debug information, that are far larger as trees.
            AttrKind::Opaque(opaque, None) if opaque.embedded.is_some() => Some("attr"),
            AttrKind::Distinct(distinct) if distinct.referenced != Attr::UNIT => Some("distinct"),
            _ => None,
        }
    }

    fn for_each_child(&self, visit: &mut dyn FnMut(Node)) {
        match self {
            AttrKind::Type(ty) | AttrKind::DenseResource(_, ty) | AttrKind::String(_, Some(ty)) => {
                visit(Node::Type(*ty))
            }
            AttrKind::Opaque(opaque, ty) => {
                visit_attrs(opaque.embedded(), visit);
                visit_types(ty.as_slice(), visit);
            }
            AttrKind::Dense(dense) => visit(Node::Type(dense.ty())),
            AttrKind::DenseStrings(dense) => visit(Node::Type(dense.ty())),
            AttrKind::Sparse(sparse) => {
                visit(Node::Type(sparse.ty));
                visit_attrs([&sparse.indices, &sparse.values], visit);
            }
            AttrKind::Array(elements) => visit_attrs(elements, visit),
            AttrKind::Dictionary(entries) => {
                visit_attrs(entries.iter().map(|(_, value)| value), visit);
            }
            AttrKind::Distinct(distinct) => visit(Node::Attr(distinct.referenced)),
            AttrKind::Dialect(parametric) => visit_attrs(parametric.params.iter().flatten(), visit),
            AttrKind::Location(Location::Name { child, .. })
                if child.as_location() != Some(&Location::Unknown) =>
            {
                visit(Node::Attr(*child));
            }
            AttrKind::Location(Location::CallSite { callee, caller }) => {
                visit_attrs([callee, caller], visit);
            }
            AttrKind::Location(Location::Fused {
                locations,
                metadata,
            }) => {
                visit_attrs(metadata.iter().chain(locations), visit);
            }
            _ => {}
        }
    }
}
