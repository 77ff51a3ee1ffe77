//! The `cf` dialect: branches between blocks, and assertions.

mod simplify;
mod switch;

use implir_ir::prelude::*;

use switch::{parse_switch, print_switch, verify_switch};

dialect! {
    /// Branches between blocks, and assertions.
    dialect cf [Inlinable];

    /// Stops the program with a message unless the condition holds.
    op AssertOp "assert" [MemWrite, Assertion] {
        operands { arg: I1 }
        attributes { msg: StrAttr }
        format "$arg `,` $msg attr-dict"
        canonicalize [simplify::erase_true_assertion]
    }

    /// Goes on at a block.
    op BranchOp "br" [Pure, Terminator, BranchOpInterface, Jump] {
        operands { destOperands: Variadic<AnyType> }
        successors { dest }
        format "$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict"
    }

    /// Goes on at one of two blocks.
    op CondBranchOp "cond_br" [Pure, Terminator, BranchOpInterface, AttrSizedOperandSegments, EdgeFacts] {
        operands { condition: I1, trueDestOperands: Variadic<AnyType>, falseDestOperands: Variadic<AnyType> }
        attributes { branch_weights: Optional<DenseI32ArrayAttr> }
        successors { trueDest, falseDest }
        format "$condition (`weights` `(` $branch_weights^ `)`)? `,`
                $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
                $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict"
        verify verify_weights
        canonicalize [simplify::propagate_condition, simplify::select_arguments]
    }

    /// Goes on at the block of the case that equals an integer, or else at the default block.
    op SwitchOp "switch" [
        Pure, Terminator, BranchOpInterface, AttrSizedOperandSegments, EdgeFacts, Decidable,
    ] {
        operands { flag: AnyInteger, defaultOperands: Variadic<AnyType>, caseOperands: Variadic<AnyType> }
        attributes { case_values: Optional<ElementsAttr>, case_operand_segments: DenseI32ArrayAttr }
        successors { defaultDestination, caseDestinations: Variadic }
        parse parse_switch print print_switch
        verify verify_switch
        canonicalize [simplify::drop_default_cases]
    }
}

impl<'a> BranchOpInterfaceImpl<'a> for BranchOp<'a> {
    fn successor_operands(self, _: usize) -> Values<'a> {
        self.dest_operands()
    }

    fn set_successor_operands(ir: &mut Ir, op: OpId, _: usize, values: &[ValueId]) {
        ir.set_operands(op, values);
    }
}

impl<'a> JumpImpl<'a> for BranchOp<'a> {
    fn build_jump(b: &mut Builder<'_>, to: BlockId, arguments: &[ValueId]) -> OpId {
        BranchOp::build(b, arguments, to)
    }
}

impl<'a> BranchOpInterfaceImpl<'a> for CondBranchOp<'a> {
    fn successor_operands(self, index: usize) -> Values<'a> {
        self.operand_field(index + 1)
    }

    fn set_successor_operands(ir: &mut Ir, op: OpId, index: usize, values: &[ValueId]) {
        ir.set_operand_field(op, index + 1, values);
    }

    fn decided_successor(self, constants: &[Option<Attr>]) -> Option<usize> {
        Some(usize::from(!constants.first().copied()??.as_bool()?))
    }
}

fn verify_weights(op: CondBranchOp<'_>) -> Result {
    let problem = match op.branch_weights() {
        None | Some([]) => return Ok(()),
        Some([0, 0]) => "branch weights cannot all be zero".to_owned(),
        Some([_, _]) => return Ok(()),
        Some(weights) => {
            format!(
                "expects number of branch weights to match number of successors: {} vs 2",
                weights.len()
            )
        }
    };
    Err(Diagnostic::error(op.loc(), problem))
}
