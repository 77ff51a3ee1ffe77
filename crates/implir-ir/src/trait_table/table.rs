//! The traits of one op kind or region field, closed under implication.

use std::any::Any;

use super::registry::{self, CORE_BITS, Pool};
use super::{
    Implied, Interface, InterfaceModel, Param, ParamKind, Trait, TraitArgument, TraitDef, TraitUse,
};

#[derive(Default)]
pub(crate) struct TraitTable {
    core: [u64; CORE_BITS / 64],
    /// Every bit, the core ones included.
    bits: Vec<u64>,
    methods: Vec<Option<&'static (dyn Any + Sync)>>,
    /// In breadth-first order, so the first entry for a trait has the shortest chain.
    entries: Vec<Entry>,
}

struct Entry {
    used: TraitUse,
    implied_by: Option<usize>,
}

impl TraitTable {
    pub(crate) fn new(named: impl IntoIterator<Item = TraitUse>) -> Self {
        let mut table = Self::default();
        for used in named {
            used.def.register();
            table.insert(used, None);
        }
        let mut next = 0;
        while let Some(&Entry { used, .. }) = table.entries.get(next) {
            for implied in used.def.implies {
                table.insert(instantiate(implied, used.params), Some(next));
            }
            next += 1;
        }
        for &def in registry::lists() {
            if !table.contains(def) && def.implies.iter().all(|member| table.contains(member.def)) {
                table.insert(TraitUse { def, params: &[] }, None);
            }
        }
        table
    }

    fn insert(&mut self, used: TraitUse, implied_by: Option<usize>) {
        if self.contains(used.def) && self.uses().any(|earlier| earlier == used) {
            return;
        }
        let bit = used.def.slot.bit();
        let (word, mask) = (bit / 64, 1 << (bit % 64));
        self.bits.resize(self.bits.len().max(word + 1), 0);
        self.bits[word] |= mask;
        if let Some(core) = self.core.get_mut(word) {
            *core |= mask;
        }
        self.entries.push(Entry { used, implied_by });
    }

    /// Sets the methods of an interface that the table has. A later model replaces an earlier one.
    pub(crate) fn implement(&mut self, model: InterfaceModel) {
        if self.contains(model.interface) {
            let index = model.interface.slot.interface();
            self.methods.resize(self.methods.len().max(index + 1), None);
            self.methods[index] = Some(model.methods);
        }
    }

    #[inline]
    pub(crate) fn has<T: Trait>(&self) -> bool {
        match T::CORE_BIT {
            Some(bit) => self.core[usize::from(bit / 64)] >> (bit % 64) & 1 != 0,
            None => self.contains(T::DEF),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, def: &TraitDef) -> bool {
        let bit = def.slot.bit();
        let word = self.bits.get(bit / 64);
        word.is_some_and(|word| word >> (bit % 64) & 1 != 0)
    }

    #[inline]
    pub(crate) fn methods<I: Interface>(&self) -> Option<&'static I::Methods> {
        if I::CORE_BIT.is_some() && !self.has::<I>() {
            return None;
        }
        let methods: &'static dyn Any = (*self.methods.get(I::DEF.slot.interface())?)?;
        methods.downcast_ref()
    }

    pub(crate) fn uses(&self) -> impl Iterator<Item = TraitUse> {
        self.entries.iter().map(|entry| entry.used)
    }

    /// The parameters of each use of one trait.
    #[inline]
    pub(crate) fn params<T: Trait>(&self) -> impl Iterator<Item = &'static [Param]> {
        let entries = if self.has::<T>() {
            &self.entries[..]
        } else {
            &[]
        };
        let uses = entries.iter().filter(|entry| entry.used.def == T::DEF);
        uses.map(|entry| entry.used.params)
    }

    /// The uses that pass a test: structural ones first, and each after those that it implies.
    pub(crate) fn in_verification_order(&self, keep: fn(&TraitDef) -> bool) -> Box<[TraitUse]> {
        let mut uses: Box<[_]> = self.uses().filter(|used| keep(used.def)).collect();
        uses.sort_by_key(|used| (!used.def.structural, used.def.slot.height(), used.def.name));
        uses
    }

    /// The shortest chain from a named trait to one that passes a test.
    pub(crate) fn chain(&self, wanted: impl FnMut(TraitUse) -> bool) -> Option<Vec<TraitUse>> {
        let last = self.uses().position(wanted)?;
        let indices = std::iter::successors(Some(last), |&index| self.entries[index].implied_by);
        let mut steps: Vec<_> = indices.map(|index| self.entries[index].used).collect();
        steps.reverse();
        Some(steps)
    }
}

/// The use that `implied` stands for, given the parameters of the trait that implies it.
fn instantiate(implied: &Implied, outer: &[Param]) -> TraitUse {
    static PARAMS: Pool<Param> = Pool::new();
    static WORDS: Pool<&str> = Pool::new();

    let def = implied.def;
    if implied.arguments.is_empty() {
        return TraitUse { def, params: &[] };
    }
    let value = |argument: &TraitArgument| match *argument {
        TraitArgument::Given(param) => Some(param),
        TraitArgument::Forwarded(index) => outer.get(index).copied(),
    };
    let params = implied.arguments.iter().zip(def.params);
    let params = params.filter_map(|(arguments, param)| {
        let mut values = arguments.iter().filter_map(value);
        let list = match param.kind {
            ParamKind::Ops => Param::Ops,
            ParamKind::Names => Param::Names,
            ParamKind::Op | ParamKind::Int | ParamKind::Name => return values.next(),
        };
        let words = values.flat_map(|value| value.words().to_vec());
        Some(list(WORDS.keep(words.collect())))
    });
    let params = PARAMS.keep(params.collect());
    TraitUse { def, params }
}
