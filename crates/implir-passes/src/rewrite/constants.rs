//! Keeping one op for each constant, at the start of the function.

use implir_ir::prelude::*;
use implir_ir::{HashMap, IdMap, grow_stack};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    home: RegionId,
    dialect: usize,
    value: Attr,
    ty: Type,
    attributes: Option<Attr>,
}

/// The pooled constants of a region are the first ops of its entry block, so they dominate all.
#[derive(Default)]
pub(super) struct ConstantPool {
    by_value: HashMap<Key, OpId>,
    pooled: IdMap<OpId, bool>,
    homes: IdMap<RegionId, Option<RegionId>>,
}

impl ConstantPool {
    /// Starts afresh, for the ops in `root`.
    pub fn reset(&mut self, root: Op<'_>) {
        // Clearing takes the time of the capacity, which one large function may have raised.
        self.by_value.shrink_to(self.by_value.len() * 4);
        self.by_value.clear();
        self.pooled.clear();
        self.homes.clear();
        for region in root.regions().ids() {
            self.homes[region] = Some(region);
        }
    }

    /// Moves a constant to its pool, or replaces it with the one there. Says whether that changed anything.
    pub fn add(&mut self, ir: &mut Ir, op: OpId) -> bool {
        let view = ir.op(op);
        if self.pooled[op] || view.has_trait::<HasParent>() {
            return false;
        }
        let Some(value) = view.constant() else {
            return false;
        };
        let key = Key {
            attributes: view.attribute_dictionary(),
            ..self.key(view, value, view.result(0).ty())
        };
        let held = self.by_value.entry(key).or_insert(op);
        if *held != op && ir.contains(*held) {
            ir.replace_op(op, &[ir.op(*held).result(0).id()]);
            return true;
        }
        (*held, self.pooled[op]) = (op, true);
        let entry = ir
            .region(key.home)
            .entry()
            .expect("the region holds the op");
        let in_place = view.parent_block() == Some(entry)
            && view.previous().is_none_or(|op| self.pooled[op.id()]);
        if !in_place {
            ir.move_op(op, Position::Start(entry.id()));
        }
        !in_place
    }

    /// A constant that `user` may use, made by its dialect if the pool has none.
    pub fn get(&mut self, ir: &mut Ir, user: OpId, value: Attr, ty: Type) -> Option<ValueId> {
        let view = ir.op(user);
        let key = self.key(view, value, ty);
        match self.by_value.get(&key).filter(|held| ir.contains(**held)) {
            Some(held) => Some(ir.op(*held).result(0).id()),
            None => {
                let kind = view.kind().id();
                Builder::before(ir, user).constant(Some(kind), value, ty)
            }
        }
    }

    /// If a rewrite has put `op` ahead of pooled constants, moves those back to the front.
    pub fn keep_in_front(&self, ir: &mut Ir, op: OpId) {
        while !self.pooled[op]
            && let Some(next) = ir.op(op).next().filter(|next| self.pooled[next.id()])
        {
            let (next, block) = (next.id(), Position::Before(op).block(ir));
            ir.move_op(next, Position::Start(block));
        }
    }

    fn key(&mut self, op: Op<'_>, value: Attr, ty: Type) -> Key {
        let dialect = op
            .kind()
            .dialect()
            .map_or(0, |def| std::ptr::from_ref(def).addr());
        let home = self.home(op.parent_region().expect("the op is inside the root"));
        Key {
            home,
            dialect,
            value,
            ty,
            attributes: None,
        }
    }

    /// The outermost region whose values `region` is known to see.
    fn home(&mut self, region: Region<'_>) -> RegionId {
        if let Some(home) = self.homes[region.id()] {
            return home;
        }
        let op = region.parent_op();
        let home = match op
            .parent_region()
            .filter(|_| !op.might_have_trait::<IsolatedFromAbove>())
        {
            Some(outer) => grow_stack(|| self.home(outer)),
            None => region.id(),
        };
        self.homes[region.id()] = Some(home);
        home
    }
}
