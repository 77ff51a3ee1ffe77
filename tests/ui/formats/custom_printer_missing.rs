use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op UseOp "use" {
        operands { input: Index }
        format "custom<Input>($input) attr-dict"
    }
}

fn parse_input(p: &mut OpParser) -> Result<Operand> {
    p.operand()
}

fn main() {}
