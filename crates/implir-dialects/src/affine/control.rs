//! `affine.for`, and the `affine.yield` that ends a body.

use implir_ir::prelude::*;

use super::inputs::{parse_counted_inputs, print_applied};
use super::roles::{self, affine_operands};
use super::{ForOp, IfOp, ParallelOp, YieldOp, map, map_in, parse_dictionary, refuse};
use crate::structured::{loop_targets, parse_body, parse_carried, print_body, print_carried};

/// One end of a range.
pub(super) struct End {
    pub name: &'static str,
    /// How several results are combined, as it is written.
    pub keyword: &'static str,
    pick: fn(i64, i64) -> i64,
}

pub(super) static ENDS: [End; 2] = [
    End {
        name: "lower",
        keyword: "max",
        pick: i64::max,
    },
    End {
        name: "upper",
        keyword: "min",
        pick: i64::min,
    },
];

impl End {
    pub fn lacks_results(&self, op: Op<'_>) -> Diagnostic {
        op.error(format_args!(
            "expected {} bound map to have at least one result",
            self.name
        ))
    }
}

impl<'a> ForOp<'a> {
    /// The argument that counts.
    pub fn induction(self) -> Value<'a> {
        self.body().argument(0)
    }

    /// The arguments that are carried from one iteration to the next.
    pub fn carried(self) -> Values<'a> {
        self.body().arguments().slice(1..)
    }

    fn bounds(self) -> [(&'static End, Attr, Values<'a>); 2] {
        [
            (
                &ENDS[0],
                self.lower_bound_map(),
                self.lower_bound_operands(),
            ),
            (
                &ENDS[1],
                self.upper_bound_map(),
                self.upper_bound_operands(),
            ),
        ]
    }
}

affine_operands!(ForOp: |op| {
    let bounds = op.bounds().into_iter();
    bounds.flat_map(|(_, map, operands)| roles::of_inputs(operands, map_in(map).dims))
});

impl<'a> LoopLikeOpInterfaceImpl<'a> for ForOp<'a> {
    fn counted(self) -> Option<CountedLoop<'a>> {
        self.counted_with(&[])
    }

    fn counted_with(self, constants: &[Option<Attr>]) -> Option<CountedLoop<'a>> {
        let [lower, upper] = self.bounds().map(|(end, map, operands)| {
            let supposed = |at: usize| (*constants.get(operands.start() + at)?)?.as_i64();
            let input = |at| operands.get(at)?.constant_i64().or_else(|| supposed(at));
            let map = map_in(map);
            match (map::extremum(map, input, end.pick), &*map.results) {
                (Some(number), _) => Some(LoopBound::Constant(number)),
                (None, &[only]) => map::as_operand(only, map.dims, operands).map(LoopBound::Value),
                _ => None,
            }
        });
        Some(CountedLoop {
            body: self.body(),
            induction: Some(self.induction()),
            lower: lower?,
            upper: upper?,
            step: LoopBound::Constant(self.step()),
            unsigned: false,
            carried: self.carried(),
            initial: self.inits(),
        })
    }

    fn regroup(
        b: &mut Builder<'_>,
        op: OpId,
        factor: u64,
        rest: Option<OpId>,
    ) -> Option<ValueList> {
        super::regroup::regroup(b, op, factor, rest)
    }
}

impl<'a> ConditionallySpeculatableImpl<'a> for ForOp<'a> {
    fn may_speculate(self) -> bool {
        self.step() == 1
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for ForOp<'a> {
    fn targets(self, _: Option<Region<'a>>) -> RegionTargets<'a> {
        loop_targets(*self, self.carried())
    }

    fn entry_operands(self) -> Values<'a> {
        self.inits()
    }
}

/// Reads a number, a symbol or a map with its operands, and returns it as a map.
fn parse_bound(p: &mut OpParser<'_, '_>, state: &mut OpState, end: &End) -> Result<Attr> {
    let has_keyword = p.eat_keyword(end.keyword);
    match p.operands()?[..] {
        [] => {}
        [symbol] => {
            p.add_operands_of(state, &[symbol], Type::INDEX)?;
            return Ok(Attr::affine_map(AffineMap::new(
                0,
                1,
                [AffineExpr::symbol(0)],
            )));
        }
        _ => return refuse(state, "expected only one loop bound operand"),
    }
    let attr = p.attr_of_type(Type::INDEX)?;
    if let Some(number) = attr.as_i64() {
        return Ok(Attr::affine_map(AffineMap::constant(number)));
    }
    let Some(map) = attr.as_affine_map() else {
        return refuse(
            state,
            "expected valid affine map representation for loop bounds",
        );
    };
    parse_counted_inputs(p, state, "affine map", [map.dims, map.symbols])?;
    if map.results.len() > 1 && !has_keyword {
        let End { name, keyword, .. } = end;
        let message = format!(
            "{name} loop bound affine map with multiple results requires '{keyword}' prefix"
        );
        return refuse(state, message);
    }
    Ok(attr)
}

fn print_bound(p: &mut OpPrinter<'_>, (end, attr, operands): (&End, Attr, Values<'_>)) {
    let map = map_in(attr);
    match (map.dims, map.symbols, &*map.results) {
        (0, 0, [only]) if let Some(number) = only.as_constant() => return p.integer(number),
        (0, 1, &[only]) if let Some(symbol) = map::as_operand(only, 0, operands) => {
            return p.value(symbol);
        }
        (_, _, [_]) => {}
        _ => {
            p.text(end.keyword);
            p.text(" ");
        }
    }
    print_applied(p, attr, map.dims, operands);
}

pub(super) fn parse_for(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let induction = p.argument_of(Type::INDEX)?;
    p.expect("=")?;
    let lower = parse_bound(p, state, &ENDS[0])?;
    let lower_count = state.operands.len();
    p.expect_keyword("to")?;
    let upper = parse_bound(p, state, &ENDS[1])?;
    let upper_count = state.operands.len() - lower_count;
    let step = if p.eat_keyword("step") {
        p.integer()?
    } else {
        1
    };
    if step < 0 {
        return refuse(
            state,
            "expected step to be representable as a positive signed integer",
        );
    }
    let (mut arguments, inits) = parse_carried(p, state, "iter_args")?;
    let types = state.results.clone();
    p.add_operands(state, &inits, &types)?;
    arguments.insert(0, induction);
    parse_body(p, state, &arguments)?;
    parse_dictionary(p, state)?;
    state.set_operand_segments(&[lower_count, upper_count, inits.len()].map(|count| count as i32));
    state.set_attr("lowerBoundMap", lower);
    state.set_attr("upperBoundMap", upper);
    state.set_attr("step", Attr::int(Type::INDEX, step));
    Ok(())
}

pub(super) fn print_for(p: &mut OpPrinter<'_>, op: ForOp<'_>) {
    p.text(" ");
    p.value(op.induction());
    p.location_of(op.induction());
    for (before, bound) in [" = ", " to "].into_iter().zip(op.bounds()) {
        p.text(before);
        print_bound(p, bound);
    }
    if op.step() != 1 {
        p.text(" step ");
        p.integer(op.step());
    }
    print_carried(p, " iter_args", op.carried(), op.inits());
    p.text(" ");
    print_body(p, op.body_region());
    p.attr_dict(
        op,
        &[
            "lowerBoundMap",
            "upperBoundMap",
            "step",
            "operandSegmentSizes",
        ],
    );
}

pub(super) fn verify_for(op: ForOp<'_>) -> Result {
    let (inits, carried) = (op.inits().len(), op.carried().len());
    if !op
        .body()
        .arguments()
        .get(0)
        .is_some_and(|induction| induction.ty().is_index())
    {
        return Err(
            op.error("expected body to have a single index argument for the induction variable")
        );
    } else if inits != carried {
        return Err(op.error(format_args!(
            "different number of inits and region iter_args: {inits} != {carried}"
        )));
    } else if inits != op.results().len() {
        return Err(op.error("mismatch between the number of loop-carried values and results"));
    }
    for (end, map, operands) in op.bounds() {
        map::verify_count(*op, map_in(map).input_count(), operands)?;
        if map_in(map).results.is_empty() {
            return Err(end.lacks_results(*op));
        }
    }
    Ok(())
}

pub(super) fn simplify_bounds(b: &mut Builder<'_>, op: OpId) -> bool {
    map::simplify_field(b, op, 0, 0) | map::simplify_field(b, op, 1, 1)
}

pub(super) fn verify_yield(op: YieldOp<'_>) -> Result {
    let is_affine =
        |parent: &Op<'_>| parent.is::<ForOp>() || parent.is::<IfOp>() || parent.is::<ParallelOp>();
    let problem = match op.parent_op().filter(is_affine).map(Op::results) {
        None => "only terminates affine.if/for/parallel regions",
        Some(results) if results.len() != op.values().len() => {
            "parent of yield must have same number of results as the yield operands"
        }
        Some(results) if results.types().ne(op.values().types()) => {
            "types mismatch between yield op and its parent"
        }
        Some(_) => return Ok(()),
    };
    Err(op.error(problem))
}
