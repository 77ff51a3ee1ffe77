//! Keeping affine dimensions and symbols valid when values are moved or replaced.

use super::{AffineOperands, AffineOperandsRef, AffineScope, Role, RoleChecker};
use crate::{HashSet, Op, Value, ValueId};

/// A search among a value's users gives up after this many, which keeps rewriting linear.
const SEARCHED_USES: usize = 256;

impl AffineOperandsRef<'_> {
    /// Adds to `sources` each value that the op's validity rests on, with the role that it must fill.
    /// What is there already is not followed again.
    pub fn collect_sources(self, sources: &mut HashSet<(ValueId, Role)>) {
        let derivation = (self.methods().derivation)();
        let mut pending = self.roles();
        while let Some((value, role)) = pending.pop() {
            if sources.insert((value.id(), role)) && !is_top_level(value) {
                pending.extend(derivation(value, role).into_iter().flatten());
            }
        }
    }
}

fn is_top_level(value: Value<'_>) -> bool {
    value.parent_block().parent_op().has_trait::<AffineScope>()
}

fn may_bear_on_roles(value: Value<'_>) -> bool {
    value.ty().is_index() || value.ty().is_shaped()
}

impl<'a> Value<'a> {
    /// Whether some [`AffineOperands`] op may be valid only because of how this value is computed,
    /// so that an equal value cannot always stand in for it.
    pub fn is_pinned(self) -> bool {
        self.pinning_roles().next().is_some()
    }

    /// Whether it is an index that an [`AffineOperands`] op uses directly. Even if it fills no role
    /// it may then be pinned: `affine.apply` takes anything as a symbol but a dimension.
    pub fn feeds_affine_op(self) -> bool {
        self.ty().is_index() && self.users().any(|user| user.has_trait::<AffineOperands>())
    }

    /// Whether every [`AffineOperands`] op stays valid if `new`, an equal value, takes over its uses.
    pub fn may_be_replaced_by(self, new: Value<'a>) -> bool {
        self.pinning_roles().all(|role| {
            self.checker()
                .is_some_and(|mut checker| checker.fills(new, role))
        })
    }

    fn checker(self) -> Option<RoleChecker<'a>> {
        let (_, methods) = self
            .ir()
            .context()
            .implementors::<AffineOperands>()
            .next()?;
        Some(RoleChecker::new(
            self.defining_op()?.affine_scope(),
            (methods.derivation)(),
        ))
    }

    fn pinning_roles(self) -> impl Iterator<Item = Role> {
        let mut roles = Vec::new();
        if may_bear_on_roles(self) && !is_top_level(self) {
            roles.extend([Role::Dimension, Role::Symbol, Role::TopLevel]);
            match self.affine_users() {
                Some(users) => {
                    let mut sources = HashSet::new();
                    users
                        .into_iter()
                        .for_each(|user| user.collect_sources(&mut sources));
                    roles.retain(|role| sources.contains(&(self.id(), *role)));
                }
                None => roles.retain(|role| {
                    self.checker()
                        .is_some_and(|mut checker| checker.fills(self, *role))
                }),
            }
        }
        roles.into_iter()
    }

    /// The affine ops that use it or an index or a shape computed from it. `None` if there is too
    /// much to search.
    fn affine_users(self) -> Option<Vec<AffineOperandsRef<'a>>> {
        let (mut pending, mut seen, mut found) = (vec![self], HashSet::new(), Vec::new());
        let mut budget = SEARCHED_USES;
        while let Some(value) = pending.pop() {
            for user in value.users() {
                budget = budget.checked_sub(1)?;
                if seen.insert(Op::id(user)) {
                    found.extend(user.interface::<AffineOperands>());
                    pending.extend(
                        user.results()
                            .iter()
                            .filter(|result| may_bear_on_roles(*result)),
                    );
                }
            }
        }
        Some(found)
    }
}
