//! A small out-of-tree dialect. No pass has heard of it.

use implir::prelude::*;

dialect! {
    /// Loops and numbers that know nothing of the passes.
    dialect demo [Inlinable] { constant build_number }

    /// Runs its body `count` times.
    op RepeatOp "repeat" [SingleBlockImplicitTerminator<YieldOp>] {
        operands { count: Index }
        regions { body_region }
        format "$count $body_region attr-dict"
    }

    /// Ends a body.
    op YieldOp "yield" [Pure, Terminator, HasParent<RepeatOp, TimesOp, WhenOp>] {
        format "attr-dict"
    }

    /// Shows a number.
    op PrintOp "print" [MemWrite] {
        operands { value: I64 }
        format "$value attr-dict"
    }

    /// Runs its body a fixed number of times.
    op TimesOp "times" [SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects, LoopLikeOpInterface] {
        attributes { count: I64Attr }
        regions { body_region: SizedRegion<1> }
        format "$count $body_region attr-dict"
    }

    /// Runs its body if the number is not zero.
    op WhenOp "when" [SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects, RegionBranchOpInterface] {
        operands { value: I64 }
        regions { body_region: SizedRegion<1> }
        format "$value $body_region attr-dict"
    }

    /// A number.
    op NumberOp "number" [Pure, ConstantLike] {
        results { result: I64 }
        attributes { value: I64Attr }
        format "$value attr-dict"
    }

    /// The sum of two numbers, which wraps around.
    op AddOp "add" [Pure, Commutative] {
        operands { lhs: I64, rhs: I64 }
        results { result: I64 }
        format "$lhs `,` $rhs attr-dict"
        fold fold_add
    }

    template Unary [Pure, SameOperandsAndResultType] {
        operands { value: I64 }
        results { result: I64 }
        format "$value attr-dict"
    }

    /// A number with the other sign.
    op NegateOp "negate": Unary [Involution];

    /// A number without its sign.
    op MagnitudeOp "magnitude": Unary [Idempotent];

    /// The sum of a number over all threads that get here together.
    op TotalOp "total": Unary [Convergent];
}

fn build_number(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    Some(NumberOp::build(
        b,
        value.as_i64().filter(|_| ty == Type::I64)?,
    ))
}

fn fold_add(op: AddOp<'_>, constants: &[Option<Attr>]) -> Option<Folded> {
    match constants[1]?.as_i64()? {
        0 => Some(op.lhs().into()),
        rhs => Some(Attr::int(Type::I64, constants[0]?.as_i64()?.wrapping_add(rhs)).into()),
    }
}

impl<'a> LoopLikeOpInterfaceImpl<'a> for TimesOp<'a> {
    fn counted(self) -> Option<CountedLoop<'a>> {
        Some(CountedLoop::repeating(
            self.body(),
            LoopBound::Constant(self.count()),
        ))
    }

    fn regroup(
        b: &mut Builder<'_>,
        op: OpId,
        factor: u64,
        rest: Option<OpId>,
    ) -> Option<ValueList> {
        let (count, factor) = (
            b.op(op).cast::<TimesOp>()?.count(),
            i64::try_from(factor).ok()?,
        );
        b.set_attr(op, "count", Attr::int(Type::I64, count / factor));
        if let Some(rest) = rest {
            b.set_attr(rest, "count", Attr::int(Type::I64, count % factor));
        }
        Some(ValueList::new())
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for WhenOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        let enter = from
            .is_none()
            .then(|| RegionTarget::enter(self.body_region()));
        enter
            .into_iter()
            .chain([RegionTarget::leave(self)])
            .collect()
    }
}

// `RepeatOp` never names this trait.
assert_trait!(RepeatOp: SingleBlock);

/// Two calls in one `demo.repeat`: of a function with one block, and of one with three.
pub const KERNEL: &str = include_str!("../inputs/demo.mlir");
