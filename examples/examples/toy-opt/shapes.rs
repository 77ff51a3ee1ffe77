//! Shape inference: an interface of Toy's own, and a pass that knows nothing but that interface.

use implir::Shape;
use implir::passes::{Pass, PassContext, Scope};
use implir::prelude::*;

use super::dialect::{AddOp, CastOp, ConstantOp, MulOp, TransposeOp};

op_trait! {
    /// The shape of the op's result follows from those of its operands.
    pub interface InfersShape shape { results 1 } {
        /// That shape, once it is known. By default that of the first operand.
        fn inferred_shape(self) -> Option<Shape> {
            self.operand(0).ty().shape().map(Shape::from)
        }
    }
}

impl<'a> InfersShapeImpl<'a> for AddOp<'a> {}
impl<'a> InfersShapeImpl<'a> for MulOp<'a> {}
impl<'a> InfersShapeImpl<'a> for CastOp<'a> {}

impl<'a> InfersShapeImpl<'a> for ConstantOp<'a> {
    fn inferred_shape(self) -> Option<Shape> {
        self.value().ty()?.shape().map(Shape::from)
    }
}

impl<'a> InfersShapeImpl<'a> for TransposeOp<'a> {
    fn inferred_shape(self) -> Option<Shape> {
        Some(self.input().ty().shape()?.iter().rev().copied().collect())
    }
}

#[derive(Default)]
pub struct InferShapes;

impl Pass for InferShapes {
    fn name(&self) -> &'static str {
        "infer-shapes"
    }

    fn summary(&self) -> &'static str {
        "Give every tensor a shape"
    }

    fn scope(&self) -> Scope {
        Scope::Function
    }

    /// A value is defined before it is used, so one sweep is enough.
    fn run(&self, ir: &mut Ir, function: OpId, _: &mut PassContext) -> Result {
        let results = ir.op(function).walk().flat_map(|op| op.results().iter());
        let unranked =
            results.filter(|value| value.ty().is_tensor() && value.ty().rank().is_none());
        for value in unranked.map(Value::id).collect::<Vec<_>>() {
            let op = ir.value(value).defining_op().expect("it is a result");
            let shape = op
                .interface::<InfersShape>()
                .and_then(|op| op.inferred_shape());
            let shape = shape.ok_or_else(|| {
                op.error("has a shape that cannot be inferred")
                    .help("make generic functions private, and run --inline --canonicalize first")
            })?;
            ir.set_type(value, Type::tensor(&shape, Type::F64));
        }
        Ok(())
    }
}
