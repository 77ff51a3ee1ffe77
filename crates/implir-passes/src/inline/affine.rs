//! Keeping affine dimensions and symbols valid. The rule itself is the dialect's.

use implir_ir::traits::{
    AffineOperands, AffineOperandsRef, AffineScope, CallOpInterface, Derivation, Role, RoleChecker,
};
use implir_ir::{HashMap, HashSet, Loc, Op, Region, RegionId, Value, ValueId, Values};

use super::reason::{Reason, Refusal};

/// One checker for each scope of a caller, so that a chain of values is followed only once.
pub(super) type RoleCheckers<'a> = HashMap<Option<RegionId>, RoleChecker<'a>>;

/// What a function's affine ops need once it is no longer their scope.
pub(super) struct AffineNeeds {
    derivation: Derivation,
    /// A value that fills its role only by standing at the top of the function.
    pinned: Option<(Loc, Role)>,
    /// The roles that its arguments must fill.
    arguments: Vec<(usize, Role)>,
    traced: HashSet<(ValueId, Role)>,
}

fn needs_of(needs: &mut Option<Box<AffineNeeds>>, derivation: Derivation) -> &mut AffineNeeds {
    needs.get_or_insert_with(|| {
        Box::new(AffineNeeds {
            derivation,
            pinned: None,
            arguments: Vec::new(),
            traced: HashSet::new(),
        })
    })
}

/// Whether a scope inside `body` holds `op`. Such a scope moves as a whole, and stays valid.
fn has_inner_scope(body: Region<'_>, op: Op<'_>) -> bool {
    let mut inside = op
        .ancestors()
        .take_while(|outer| *outer != body.parent_op());
    inside.any(|outer| outer.has_trait::<AffineScope>())
}

impl AffineNeeds {
    /// Adds what one op of `body` needs.
    pub fn add_op(needs: &mut Option<Box<Self>>, body: Region<'_>, op: AffineOperandsRef<'_>) {
        let roles = op.roles();
        if !roles.is_empty() && !has_inner_scope(body, *op) {
            needs_of(needs, (op.methods().derivation)()).trace(body, roles.into_vec());
        }
    }

    /// Adds what these needs become in `body`, once they are inlined at `call`.
    pub fn add_to(
        &self,
        needs: &mut Option<Box<Self>>,
        body: Region<'_>,
        call: Op<'_>,
        arguments: Values<'_>,
    ) {
        if !has_inner_scope(body, call) {
            let needs = needs_of(needs, self.derivation);
            needs.pinned = needs.pinned.or(self.pinned);
            needs.trace(body, self.passed(arguments).collect());
        }
    }

    fn passed<'a>(&self, arguments: Values<'a>) -> impl Iterator<Item = (Value<'a>, Role)> {
        self.arguments
            .iter()
            .filter_map(move |(index, role)| Some((arguments.get(*index)?, *role)))
    }

    /// Follows values back to the function's arguments.
    fn trace(&mut self, body: Region<'_>, mut pending: Vec<(Value<'_>, Role)>) {
        while let Some((value, role)) = pending.pop() {
            if !self.traced.insert((value.id(), role)) {
                continue;
            }
            let is_call = value
                .defining_op()
                .is_some_and(|op| op.has_trait::<CallOpInterface>());
            if value.is_argument()
                && body
                    .entry()
                    .is_some_and(|entry| entry.id() == value.parent_block().id())
            {
                self.arguments.push((value.number(), role));
            } else if let Some(sources) = (self.derivation)(value, role).filter(|_| !is_call) {
                pending.extend(sources);
            } else {
                self.pinned.get_or_insert((value.loc(), role));
            }
        }
    }

    /// Checks a call whose callee would not stand at the top of a scope.
    pub fn check_nested<'a>(
        &self,
        call: Op<'a>,
        arguments: Values<'a>,
        checkers: &mut RoleCheckers<'a>,
    ) -> Option<Refusal> {
        let (loc, role) = self.pinned.or_else(|| {
            let scope = call.affine_scope();
            let checker = checkers
                .entry(scope.map(Region::id))
                .or_insert_with(|| RoleChecker::new(scope, self.derivation));
            let (value, role) = self
                .passed(arguments)
                .find(|(value, role)| !checker.fills(*value, *role))?;
            Some((value.loc(), role))
        })?;
        Some(Reason::AffineRole(role).at(loc))
    }
}

/// Checks the users of a call's results. At the top of a scope, whatever replaces a result is there
/// too. Elsewhere a result fills a role only if the call is pure, and its replacement might not.
pub(super) fn check_results(call: Op<'_>) -> Option<Refusal> {
    let is_nested = call
        .parent_op()
        .is_some_and(|parent| !parent.has_trait::<AffineScope>());
    let is_pinned = |result: Value<'_>| result.feeds_affine_op() && result.is_pinned();
    if is_nested && call.results().iter().any(is_pinned) {
        return Some(Reason::AffineRole(Role::Symbol).at(call.loc()));
    }
    let gives_index = call
        .results()
        .iter()
        .any(|result| result.ty().is_index() && !result.is_unused());
    if !(is_nested && gives_index && call.is_pure()) {
        return None;
    }
    let (mut pending, mut seen) = (vec![call], HashSet::new());
    while let Some(op) = pending.pop() {
        for user in op
            .results()
            .iter()
            .flat_map(Value::users)
            .filter(|user| seen.insert(user.id()))
        {
            if user.has_trait::<AffineOperands>() {
                return Some(Reason::AffineRole(Role::Symbol).at(user.loc()));
            } else if user.is_pure() {
                pending.push(user);
            }
        }
    }
    None
}
