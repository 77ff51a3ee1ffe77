//! What the integer ops of `arith` and `index` compute.

use implir_ir::prelude::*;

use super::models;
use crate::arith::{self, CmpIPredicate, Overflow};
use crate::index::{self, CmpPredicate};
use Reading::{Signed, Unsigned};

fn binary(op: Op<'_>, operator: Operator) -> Option<Term<'_>> {
    Some(Term::from(op.operand(0)).apply(operator, op.operand(1)))
}

fn flagged(
    op: Op<'_>,
    flags: Overflow,
    wrapping: Operator,
    exact: fn(Reading) -> Operator,
) -> Option<Term<'_>> {
    let promises = [(Overflow::NSW, Signed), (Overflow::NUW, Unsigned)];
    let promised = promises.into_iter().find(|(flag, _)| flags.contains(*flag));
    binary(op, promised.map_or(wrapping, |(_, reading)| exact(reading)))
}

fn cast(op: Op<'_>, reading: Reading) -> Option<Term<'_>> {
    Some(Term::from(op.operand(0)).cast(reading, op.result(0).ty()))
}

/// The comparison of an op's operands by a predicate of either dialect.
macro_rules! comparison {
    ($op:expr, $predicate:expr, $enum:ident) => {{
        let (a, b) = (Term::from($op.lhs()), Term::from($op.rhs()));
        Some(match $predicate {
            $enum::Eq => a.equals(b),
            $enum::Ne => !a.equals(b),
            $enum::Slt => a.less(Signed, b),
            $enum::Sle => a.at_most(Signed, b),
            $enum::Sgt => b.less(Signed, a),
            $enum::Sge => b.at_most(Signed, a),
            $enum::Ult => a.less(Unsigned, b),
            $enum::Ule => a.at_most(Unsigned, b),
            $enum::Ugt => b.less(Unsigned, a),
            $enum::Uge => b.at_most(Unsigned, a),
        })
    }};
}

models! {
    ComputesTermImpl::term -> Option<Term<'a>> {
        arith::AddIOp: |op| flagged(*op, op.overflow_flags(), Operator::Add, Operator::ExactAdd),
        arith::SubIOp: |op| flagged(*op, op.overflow_flags(), Operator::Sub, Operator::ExactSub),
        arith::MulIOp: |op| flagged(*op, op.overflow_flags(), Operator::Mul, Operator::ExactMul),
        arith::DivSIOp: |op| binary(*op, Operator::Div(Signed)),
        arith::DivUIOp: |op| binary(*op, Operator::Div(Unsigned)),
        arith::CeilDivSIOp: |op| binary(*op, Operator::CeilDiv(Signed)),
        arith::CeilDivUIOp: |op| binary(*op, Operator::CeilDiv(Unsigned)),
        arith::FloorDivSIOp: |op| binary(*op, Operator::FloorDiv),
        arith::RemSIOp: |op| binary(*op, Operator::Rem(Signed)),
        arith::RemUIOp: |op| binary(*op, Operator::Rem(Unsigned)),
        arith::AndIOp: |op| binary(*op, Operator::And),
        arith::OrIOp: |op| binary(*op, Operator::Or),
        arith::XOrIOp: |op| binary(*op, Operator::Xor),
        arith::ShLIOp: |op| binary(*op, Operator::ShiftLeft),
        arith::ShRSIOp: |op| binary(*op, Operator::ShiftRight(Signed)),
        arith::ShRUIOp: |op| binary(*op, Operator::ShiftRight(Unsigned)),
        arith::MinSIOp: |op| binary(*op, Operator::Min(Signed)),
        arith::MinUIOp: |op| binary(*op, Operator::Min(Unsigned)),
        arith::MaxSIOp: |op| binary(*op, Operator::Max(Signed)),
        arith::MaxUIOp: |op| binary(*op, Operator::Max(Unsigned)),
        arith::ExtSIOp: |op| cast(*op, Signed),
        arith::ExtUIOp: |op| cast(*op, Unsigned),
        arith::TruncIOp: |op| cast(*op, Signed),
        arith::IndexCastOp: |op| cast(*op, Signed),
        arith::IndexCastUIOp: |op| cast(*op, Unsigned),
        arith::CmpIOp: |op| comparison!(op, op.predicate(), CmpIPredicate),
        arith::SelectOp: |op| Some(Term::from(op.condition()).select(op.true_value(), op.false_value())),
    }
}

models! {
    ComputesTermImpl::term -> Option<Term<'a>> {
        index::AddOp: |op| binary(*op, Operator::Add),
        index::SubOp: |op| binary(*op, Operator::Sub),
        index::MulOp: |op| binary(*op, Operator::Mul),
        index::DivSOp: |op| binary(*op, Operator::Div(Signed)),
        index::DivUOp: |op| binary(*op, Operator::Div(Unsigned)),
        index::CeilDivSOp: |op| binary(*op, Operator::CeilDiv(Signed)),
        index::CeilDivUOp: |op| binary(*op, Operator::CeilDiv(Unsigned)),
        index::FloorDivSOp: |op| binary(*op, Operator::FloorDiv),
        index::RemSOp: |op| binary(*op, Operator::Rem(Signed)),
        index::RemUOp: |op| binary(*op, Operator::Rem(Unsigned)),
        index::AndOp: |op| binary(*op, Operator::And),
        index::OrOp: |op| binary(*op, Operator::Or),
        index::XOrOp: |op| binary(*op, Operator::Xor),
        index::ShlOp: |op| binary(*op, Operator::ShiftLeft),
        index::ShrSOp: |op| binary(*op, Operator::ShiftRight(Signed)),
        index::ShrUOp: |op| binary(*op, Operator::ShiftRight(Unsigned)),
        index::MinSOp: |op| binary(*op, Operator::Min(Signed)),
        index::MinUOp: |op| binary(*op, Operator::Min(Unsigned)),
        index::MaxSOp: |op| binary(*op, Operator::Max(Signed)),
        index::MaxUOp: |op| binary(*op, Operator::Max(Unsigned)),
        index::CastSOp: |op| cast(*op, Signed),
        index::CastUOp: |op| cast(*op, Unsigned),
        index::CmpOp: |op| comparison!(op, op.pred(), CmpPredicate),
    }
}
