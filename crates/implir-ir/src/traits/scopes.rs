//! Scopes: of stack memory, and of affine dimensions and symbols.

use smallvec::SmallVec;

use crate::{HashMap, Op, Region, RegionId, Result, Type, Value, ValueId, grow_stack, op_trait};

/// What an operand must be for an op to be valid.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum Role {
    /// An affine dimension.
    Dimension,
    /// An affine symbol.
    Symbol,
    /// Defined directly in the [`AffineScope`]. Such a value can fill any role.
    TopLevel,
}

/// Values, each with the role that it must fill.
pub type Roles<'a> = SmallVec<[(Value<'a>, Role); 4]>;

/// The values that `value` is computed from and the roles that they must fill, so that `value`
/// fills a role wherever it stands. `None` if only standing at the top of the scope would do.
pub type Derivation = for<'v> fn(Value<'v>, Role) -> Option<Roles<'v>>;

op_trait! {
    /// Stack memory that is allocated in the op lives at most as long as the op runs.
    pub trait AutomaticAllocationScope core(72) shape { regions 1.. };

    /// A value that is defined directly in a region of the op is an affine symbol there.
    pub trait AffineScope core(73) shape { regions 1.. };

    /// The op is valid only if some operands are dimensions or symbols of its [`AffineScope`].
    /// Passes that move ops or replace values keep that so.
    pub interface AffineOperands core(74) {
        /// Those operands.
        fn roles(self) -> Roles<'a>;

        /// The dialect's rule for values that are not at the top of the scope.
        fn derivation() -> Derivation;

        /// Checks the operands, after the op's own verifier. One checker serves a whole scope.
        fn verify_roles(self, checker: &mut RoleChecker<'a>) -> Result {
            match checker.first_unfilled(self.roles()) {
                Some(Role::Dimension) => Err(self.error("operand cannot be used as a dimension id")),
                Some(_) => Err(self.error("operand cannot be used as a symbol")),
                None => Ok(()),
            }
        }
    }
}

impl<'a> Op<'a> {
    /// The region of the nearest [`AffineScope`] around it.
    pub fn affine_scope(self) -> Option<Region<'a>> {
        let mut regions =
            std::iter::successors(self.parent_region(), |r| r.parent_op().parent_region());
        regions.find(|region| region.parent_op().has_trait::<AffineScope>())
    }
}

/// Decides whether values fill roles in one scope, and remembers what it has found.
pub struct RoleChecker<'a> {
    scope: Option<Region<'a>>,
    derivation: Derivation,
    /// Whether an op that only MLIR knows counts as a scope, and as pure.
    is_lenient: bool,
    known: HashMap<(ValueId, Role), bool>,
}

impl<'a> RoleChecker<'a> {
    /// For uses in `scope`, as given by [`Op::affine_scope`].
    pub fn new(scope: Option<Region<'a>>, derivation: Derivation) -> Self {
        RoleChecker {
            scope,
            derivation,
            is_lenient: false,
            known: HashMap::default(),
        }
    }

    /// The first role that its value does not fill as an `index`.
    pub fn first_unfilled(
        &mut self,
        roles: impl IntoIterator<Item = (Value<'a>, Role)>,
    ) -> Option<Role> {
        let mut roles = roles.into_iter();
        Some(
            roles
                .find(|&(value, role)| !(value.ty().is_index() && self.fills(value, role)))?
                .1,
        )
    }

    /// Whether `value` fills `role`.
    pub fn fills(&mut self, value: Value<'a>, role: Role) -> bool {
        // A scope that is not isolated also admits what is at the top of the regions around it.
        let home = value.parent_region();
        if self.scope.is_some_and(|scope| home.contains(scope)) {
            return true;
        }
        if self.is_lenient && home.parent_op().is_known_only_to_mlir() {
            return true;
        }
        let sources = (self.derivation)(value, role).or_else(|| self.sources_if_pure(value));
        let Some(sources) = sources else {
            return false;
        };
        if sources.is_empty() {
            return true;
        } else if let Some(known) = self.known.get(&(value.id(), role)) {
            return *known;
        }
        // Set first, since in a graph region a value may be computed from itself.
        self.known.insert((value.id(), role), false);
        let fills = grow_stack(|| {
            sources
                .into_iter()
                .all(|(source, role)| self.fills(source, role))
        });
        self.known.insert((value.id(), role), fills);
        fills
    }

    fn sources_if_pure(&self, value: Value<'a>) -> Option<Roles<'a>> {
        let op = value.defining_op().filter(|_| self.is_lenient)?;
        let might_be_symbol =
            op.is_known_only_to_mlir() && op.operands().types().all(Type::is_index);
        let symbols = op.operands().iter().map(|operand| (operand, Role::Symbol));
        might_be_symbol.then(|| symbols.collect())
    }
}

/// What the verifier has found in each scope, so that a chain of values is followed only once.
#[derive(Default)]
pub(crate) struct KnownRoles(HashMap<Option<RegionId>, HashMap<(ValueId, Role), bool>>);

impl KnownRoles {
    pub fn verify(&mut self, op: AffineOperandsRef<'_>) -> Result {
        let mut checker = RoleChecker::new(op.affine_scope(), (op.methods().derivation)());
        let known = self.0.entry(checker.scope.map(Region::id)).or_default();
        checker.known = std::mem::take(known);
        checker.is_lenient = true;
        let outcome = op.verify_roles(&mut checker);
        *known = checker.known;
        outcome
    }
}
