//! The attributes of bundled dialects that other dialects use, such as `#arith.fastmath`.

use implir_ir::constraints::AttrConstraint;
use implir_ir::{DialectDef, EnumDef, ParametricDef};

/// An enum attribute of a bundled dialect.
pub(crate) struct Bundled {
    /// Its path in `implir::dialects`.
    pub(crate) path: &'static str,
    pub(crate) dialect: &'static DialectDef,
    pub(crate) def: &'static ParametricDef,
    pub(crate) cases: &'static EnumDef,
    pub(crate) constraint: AttrConstraint,
}

macro_rules! bundled {
    ($($dialect:ident::$name:ident),*) => {
        &[$(Bundled {
            path: concat!(stringify!($dialect), "::", stringify!($name)),
            dialect: &implir_dialects::$dialect::DIALECT,
            def: implir_dialects::$dialect::$name::DEF,
            cases: implir_dialects::$dialect::$name::ENUM,
            constraint: implir_dialects::$dialect::$name,
        }),*]
    };
}

static ALL: &[Bundled] = bundled!(
    arith::FastMath,
    arith::Overflow,
    index::CmpPredicate,
    gpu::Dimension,
    gpu::AddressSpace,
    gpu::Reduction,
    gpu::ShuffleMode,
    gpu::BroadcastType
);

impl Bundled {
    /// The one with this full name.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|bundled| bundled.def.name == name)
    }
}

impl PartialEq for Bundled {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}
