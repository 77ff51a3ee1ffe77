//! Dominance between ops and values, across nested regions.

use crate::{Block, Cfg, HashMap, Op, Region, RegionId, Value};

/// Answers dominance across regions, analysing each region when it is first needed.
/// Make a new one after changing branches.
///
/// ```
/// use implir_ir::{Context, Dominance, Ir};
///
/// let context = Context::builder().allow_unregistered(true).build();
/// let text = r#""t.body"() ({ "t.br"()[^next] : () -> ()  ^next: "t.end"() : () -> () }) : () -> ()"#;
/// let ir = Ir::parse(&context, "in.mlir", text)?;
/// let find = |name| ir.module().walk().find(|op| op.name() == name).unwrap();
/// let mut dominance = Dominance::default();
/// assert!(dominance.op_dominates(find("t.br"), find("t.end")));
/// assert!(!dominance.op_dominates(find("t.end"), find("t.br")));
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
#[derive(Default, Debug)]
pub struct Dominance {
    regions: HashMap<RegionId, Cfg>,
}

impl Dominance {
    /// The graph of one region.
    pub fn cfg(&mut self, region: Region<'_>) -> &Cfg {
        self.regions
            .entry(region.id())
            .or_insert_with(|| Cfg::new(region))
    }

    /// Whether `op` may use `value`.
    pub fn value_dominates(&mut self, value: Value<'_>, op: Op<'_>) -> bool {
        self.reaches(value.parent_block(), value.defining_op(), op)
    }

    /// Whether `a` has finished on every path to `b`. In a graph region, ops have no order.
    pub fn op_dominates(&mut self, a: Op<'_>, b: Op<'_>) -> bool {
        a.parent_block()
            .is_some_and(|block| self.reaches(block, Some(a), b))
    }

    fn reaches(&mut self, block: Block<'_>, definition: Option<Op<'_>>, user: Op<'_>) -> bool {
        let region = block.region();
        let mut around = std::iter::once(user).chain(user.ancestors());
        let Some(user) = around.find(|op| op.parent_region().map(Region::id) == Some(region.id()))
        else {
            return false;
        };
        let user_block = user.parent_block().expect("the op is in a region").id();
        if user_block == block.id() {
            definition.is_none_or(|definition| definition.is_before(user) || region.is_graph())
        } else {
            self.cfg(region).dominates(block.id(), user_block)
        }
    }
}
