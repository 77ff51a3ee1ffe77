//! The context: which dialects exist, and the kind of each of their ops.

use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

use crate::kind::dialect_prefix;
use crate::loc::Origins;
use crate::{
    DialectDef, HashMap, ImplementedBy, Interface, InterfaceModel, KindId, Name, OpDef, OpKind,
    ParametricDef, Trait, TraitUse, TypedOp,
};

/// The dialects that some IR may use, with a table of traits for each op.
///
/// A context does not change once it is built. Clones share one set of tables.
///
/// ```
/// use implir_ir::prelude::*;
///
/// dialect! {
///     dialect demo;
///     op StopOp "stop" [Terminator];
/// }
///
/// let context = Context::builder().dialect(&DIALECT).build();
/// assert!(context.kind_of(StopOp::DEF).has_trait::<Terminator>());
/// ```
#[derive(Clone)]
pub struct Context(Arc<Tables>);

struct Tables {
    kinds: Vec<OpKind>,
    by_name: HashMap<&'static str, KindId>,
    by_address: HashMap<usize, KindId>,
    unregistered: boxcar::Vec<OpKind>,
    unregistered_by_name: RwLock<HashMap<Name, KindId>>,
    dialects: Vec<&'static DialectDef>,
    types: HashMap<&'static str, &'static ParametricDef>,
    attrs: HashMap<&'static str, &'static ParametricDef>,
    allows_unregistered: bool,
    origins: Origins,
}

impl Context {
    /// Starts a context that has the builtin dialect.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// The kind with this id.
    ///
    /// # Panics
    /// If the id is from another context, and this one has fewer kinds.
    #[inline]
    pub fn kind(&self, id: KindId) -> &OpKind {
        match self.0.kinds.get(id.index()) {
            Some(kind) => kind,
            None => self.unregistered_at(id),
        }
    }

    #[cold]
    fn unregistered_at(&self, id: KindId) -> &OpKind {
        &self.0.unregistered[id.index() - self.0.kinds.len()]
    }

    /// The registered op with this full name.
    #[inline]
    pub fn kind_named(&self, name: &str) -> Option<&OpKind> {
        self.0.by_name.get(name).map(|&id| self.kind(id))
    }

    /// The kind of a described op, if the context has its dialect.
    #[inline]
    pub fn try_kind_of(&self, def: &'static OpDef) -> Option<&OpKind> {
        self.0
            .by_address
            .get(&address(def))
            .map(|&id| self.kind(id))
    }

    /// The kind of a described op.
    ///
    /// # Panics
    /// If the op's dialect was not added to the context.
    #[inline]
    #[track_caller]
    pub fn kind_of(&self, def: &'static OpDef) -> &OpKind {
        match self.try_kind_of(def) {
            Some(kind) => kind,
            None => missing_dialect(def),
        }
    }

    /// The kind for ops of a name that no dialect declares. It has no traits.
    pub fn unregistered_kind(&self, name: Name) -> &OpKind {
        let known = &self.0.unregistered_by_name;
        if let Some(&id) = (known.read().unwrap_or_else(PoisonError::into_inner)).get(&name) {
            return self.kind(id);
        }
        let mut known = known.write().unwrap_or_else(PoisonError::into_inner);
        let id = *known.entry(name).or_insert_with(|| {
            let id = kind_id(self.0.kinds.len() + self.0.unregistered.count());
            let dialect = self.dialect(dialect_prefix(name.as_str()));
            let kind = OpKind::unregistered(id, name.as_str(), dialect);
            self.0.unregistered.push(kind);
            id
        });
        self.kind(id)
    }

    /// The registered kinds, by the name of their dialect and then in the order of declaration.
    pub fn kinds(&self) -> std::slice::Iter<'_, OpKind> {
        self.0.kinds.iter()
    }

    /// The kinds that implement an interface, each with its methods.
    pub fn implementors<I: Interface>(
        &self,
    ) -> impl Iterator<Item = (&OpKind, &'static I::Methods)> {
        self.kinds()
            .filter_map(|kind| Some((kind, kind.methods::<I>()?)))
    }

    /// The dialect with this name.
    pub fn dialect(&self, name: &str) -> Option<&'static DialectDef> {
        self.dialects().find(|dialect| dialect.name == name)
    }

    /// The dialects, sorted by name.
    pub fn dialects(&self) -> impl Iterator<Item = &'static DialectDef> {
        self.0.dialects.iter().copied()
    }

    /// The type with this full name, such as `toy.struct`.
    pub fn type_def(&self, name: &str) -> Option<&'static ParametricDef> {
        self.0.types.get(name).copied()
    }

    /// The attribute with this full name, such as `arith.fastmath`.
    pub fn attr_def(&self, name: &str) -> Option<&'static ParametricDef> {
        self.0.attrs.get(name).copied()
    }

    /// Whether ops, types and attributes of unknown dialects are accepted.
    #[inline]
    pub fn allows_unregistered(&self) -> bool {
        self.0.allows_unregistered
    }

    /// The sources that locations point into.
    #[inline]
    pub(crate) fn origins(&self) -> &Origins {
        &self.0.origins
    }
}

impl Default for Context {
    /// A context with the builtin dialect alone.
    fn default() -> Self {
        Self::builder().build()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.0.dialects).finish()
    }
}

/// Collects the dialects of a [`Context`], and the traits to attach to their ops.
#[derive(Clone, Debug)]
pub struct ContextBuilder {
    dialects: Vec<&'static DialectDef>,
    /// Keyed by the full name of an op, or by the name of a dialect.
    attached: HashMap<String, Vec<(TraitUse, Option<InterfaceModel>)>>,
    allows_unregistered: bool,
}

impl Default for ContextBuilder {
    fn default() -> Self {
        let mut builder = Self {
            dialects: Vec::new(),
            attached: HashMap::default(),
            allows_unregistered: false,
        };
        builder.dialect(&crate::builtin::DIALECT);
        builder
    }
}

impl ContextBuilder {
    /// Adds a dialect and those that it depends on. Adding one twice does nothing.
    ///
    /// Descriptions with one name make one dialect. Where two declare the same op, type or
    /// attribute, the one that was added first holds.
    pub fn dialect(&mut self, dialect: &'static DialectDef) -> &mut Self {
        if !self
            .dialects
            .iter()
            .any(|&known| std::ptr::eq(known, dialect))
        {
            self.dialects.push(dialect);
            for dependency in dialect.depends {
                self.dialect(dependency);
            }
            if let Some(setup) = dialect.setup {
                setup(self);
            }
        }
        self
    }

    /// Whether a dialect of this name has been added.
    pub fn has_dialect(&self, name: &str) -> bool {
        self.dialects.iter().any(|dialect| dialect.name == name)
    }

    /// Gives the op `O` the interface `I` and what it implies, or replaces its methods.
    ///
    /// If both come from other crates, Rust forbids the `impl`: wrap the op with
    /// [`op_model!`](crate::op_model). Nothing happens if the context lacks the op.
    pub fn attach<I: ImplementedBy<O>, O: TypedOp<'static>>(&mut self) -> &mut Self {
        self.attach_model(O::NAME, InterfaceModel::of::<I, O>())
    }

    /// As [`attach`](Self::attach), for the op with this full name or for every op of this dialect.
    pub fn attach_model(&mut self, target: &str, model: InterfaceModel) -> &mut Self {
        let (def, params) = (model.interface, &[][..]);
        let attached = self.attached.entry_ref(target).or_default();
        attached.push((TraitUse { def, params }, Some(model)));
        self
    }

    /// Gives a trait without parameters to the op with this full name, or to every op of this dialect.
    pub fn attach_trait<T: Trait>(&mut self, target: &str) -> &mut Self {
        self.attach_use(target, TraitUse::of::<T>())
    }

    /// As [`attach_trait`](Self::attach_trait), for a trait with parameters or one made at run time.
    pub fn attach_use(&mut self, target: &str, used: TraitUse) -> &mut Self {
        let attached = self.attached.entry_ref(target).or_default();
        attached.push((used, None));
        self
    }

    /// Sets whether ops, types and attributes of unknown dialects are accepted. By default they are not.
    pub fn allow_unregistered(&mut self, allow: bool) -> &mut Self {
        self.allows_unregistered = allow;
        self
    }

    /// Builds the tables.
    pub fn build(&self) -> Context {
        let mut dialects = self.dialects.clone();
        dialects.sort_by_key(|dialect| dialect.name);
        let count = dialects.iter().map(|dialect| dialect.ops.len()).sum();
        let mut tables = Tables {
            kinds: Vec::with_capacity(count),
            by_name: HashMap::with_capacity(count),
            by_address: HashMap::with_capacity(count),
            unregistered: boxcar::Vec::new(),
            unregistered_by_name: RwLock::default(),
            dialects: Vec::new(),
            types: HashMap::default(),
            attrs: HashMap::default(),
            allows_unregistered: self.allows_unregistered,
            origins: Origins::default(),
        };
        for &dialect in &dialects {
            for &def in dialect.ops {
                let id = kind_id(tables.kinds.len());
                if *tables.by_name.entry(def.name).or_insert(id) == id {
                    let attached = [dialect.name, def.name].map(|target| self.attached_to(target));
                    let kind = OpKind::registered(id, def, dialect, &attached.concat());
                    tables.kinds.push(kind);
                    tables.by_address.insert(address(def), id);
                }
            }
            for &def in dialect.types {
                tables.types.entry(def.name).or_insert(def);
            }
            for &def in dialect.attrs {
                tables.attrs.entry(def.name).or_insert(def);
            }
        }
        dialects.dedup_by_key(|dialect| dialect.name);
        tables.dialects = dialects;
        Context(Arc::new(tables))
    }

    fn attached_to(&self, target: &str) -> &[(TraitUse, Option<InterfaceModel>)] {
        self.attached.get(target).map_or(&[], Vec::as_slice)
    }
}

fn kind_id(index: usize) -> KindId {
    KindId(u32::try_from(index).expect("memory runs out before op kinds do"))
}

fn address(def: &'static OpDef) -> usize {
    std::ptr::from_ref(def).addr()
}

#[cold]
#[track_caller]
fn missing_dialect(def: &OpDef) -> ! {
    let (op, dialect) = (def.name, dialect_prefix(def.name));
    panic!(
        "{op} is not in this context: add the dialect `{dialect}` with `ContextBuilder::dialect`"
    )
}
