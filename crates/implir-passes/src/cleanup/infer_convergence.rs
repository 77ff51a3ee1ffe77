//! The `infer-convergence` pass.

use implir_analysis::Convergence;
use implir_ir::prelude::*;

use crate::behaviour::module_convergence;
use crate::{Need, Pass, PassContext};

/// Sets the `convergent` attribute on exactly the defined functions that may be convergent.
#[derive(Clone, Copy, Default, Debug)]
pub struct InferConvergence;

impl Pass for InferConvergence {
    fn name(&self) -> &'static str {
        "infer-convergence"
    }

    fn summary(&self) -> &'static str {
        "Mark exactly the defined functions that can reach a convergent op"
    }

    fn needs(&self, _: &Context) -> Vec<Need> {
        vec![Need::of::<Convergence>()]
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let convergence = module_convergence(cx);
        let functions = ir.op(op).walk().filter(|op| op.has_trait::<Symbol>());
        let defined = functions
            .filter_map(|op| op.interface::<CallableOpInterface>())
            .filter(|op| op.callable_body().is_some());
        let verdicts: Vec<_> = defined
            .map(|function| (function.id(), convergence.may_be_convergent(*function)))
            .collect();
        for (function, is_convergent) in verdicts {
            match is_convergent {
                true => ir.set_attr(function, CONVERGENT, Attr::UNIT),
                false => ir.remove_attr(function, CONVERGENT),
            }
        }
        Ok(())
    }
}
