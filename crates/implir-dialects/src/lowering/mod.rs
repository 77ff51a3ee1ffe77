//! Passes that lower one bundled dialect to others.
//!
//! An op that cannot be lowered, or whose lowering would make the IR invalid, stays where it is and
//! gets a warning that says why.
//!
//! ```
//! use implir_dialects::lowering::{ConvertScfToCf, LowerAffine};
//! use implir_ir::Ir;
//! use implir_passes::{PassManager, Pipeline};
//!
//! let text = "func.func @f() { affine.for %i = 0 to 8 {} return }";
//! let mut ir = Ir::parse(&implir_dialects::context(), "in.mlir", text)?;
//! let mut pipeline = Pipeline::default();
//! pipeline.add(LowerAffine).add(ConvertScfToCf);
//! PassManager::new(pipeline).run(&mut ir)?;
//! assert!(ir.to_string().contains("cf.cond_br"));
//! # Ok::<(), implir_ir::Diagnostic>(())
//! ```

mod affine;
mod affine_obstacles;
mod expand;
mod scf;
mod scf_obstacles;

use implir_ir::prelude::*;
use implir_passes::conversion::{Applied, Conversion, Rewriter};
use implir_passes::{Pass, PassContext, Scope};

/// Lowers `affine` to `scf`, `memref` and `arith`.
#[derive(Clone, Copy, Default, Debug)]
pub struct LowerAffine;

impl Pass for LowerAffine {
    fn name(&self) -> &'static str {
        "lower-affine"
    }

    fn summary(&self) -> &'static str {
        "Lower affine ops to scf, memref and arith"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn creates(&self) -> Vec<&'static DialectDef> {
        vec![
            &crate::scf::DIALECT,
            &crate::memref::DIALECT,
            &crate::arith::DIALECT,
        ]
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let kept = affine_obstacles::ops_to_keep(ir.op(op));
        let check = |op: Op<'_>| kept.get(&op.id()).cloned().map_or(Ok(()), Err);
        lower::<Self>(ir, op, cx, affine::conversion, check)
    }
}

/// Lowers the loops and conditions of `scf` to the branches of `cf`.
#[derive(Clone, Copy, Default, Debug)]
pub struct ConvertScfToCf;

impl Pass for ConvertScfToCf {
    fn name(&self) -> &'static str {
        "convert-scf-to-cf"
    }

    fn summary(&self) -> &'static str {
        "Lower structured control flow to branches"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn creates(&self) -> Vec<&'static DialectDef> {
        vec![&crate::cf::DIALECT, &crate::arith::DIALECT]
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        lower::<Self>(ir, op, cx, scf::conversion, scf_obstacles::check)
    }
}

/// Runs the conversion of the pass `P`, which each thread builds once.
fn lower<P: Pass + Default>(
    ir: &mut Ir,
    op: OpId,
    cx: &mut PassContext,
    build: fn(&Context) -> Conversion,
    check: impl Fn(Op<'_>) -> Applied,
) -> Result {
    let cached = cx.scratch::<(P, Option<Conversion>)>().1.take();
    let conversion = cached.unwrap_or_else(|| build(ir.context()));
    let outcome = conversion.attempt(ir, op, cx, check);
    cx.scratch::<(P, Option<Conversion>)>().1 = Some(conversion);
    outcome
}

/// Declines if an op directly in `op`, other than a terminator, may not stand in a `parent`.
fn check_children(op: Op<'_>, parent: &str) -> Applied {
    let mut children = op.regions().iter().flat_map(Region::ops);
    match children.find(|child| !child.has_trait::<Terminator>() && !child.admits_parent(parent)) {
        Some(child) => Err(format!(
            "it holds '{}', which may not stand in '{parent}'",
            child.name()
        )
        .into()),
        None => Ok(()),
    }
}

/// The one block of a region of the op to convert.
fn block_of(r: &Rewriter<'_>, region: usize) -> BlockId {
    r.source()
        .region(region)
        .entry()
        .expect("the verifier has found a block")
        .id()
}

/// Erases the terminator of a block. Returns its operands, and a builder in its place.
fn reopen<'b>(b: &'b mut Builder<'_>, block: BlockId) -> (Builder<'b>, ValueList) {
    let last = b.block(block).last().expect("the block has a terminator");
    let (last, operands) = (last.id(), last.operands().id_list());
    b.erase_op(last);
    (b.at(Position::End(block)), operands)
}
