use crate::{AffineExpr, AffineMap, AffineOp, Attr, DYNAMIC, Type};

/// A random expression, and its value worked out without any simplification.
fn random(rng: &mut fastrand::Rng, inputs: &[i64; 3], depth: u32) -> (AffineExpr, i64) {
    let number = |value| (AffineExpr::constant(value), value);
    if depth == 0 {
        return match rng.u32(..4) {
            dim @ ..2 => (AffineExpr::dim(dim), inputs[dim as usize]),
            2 => (AffineExpr::symbol(0), inputs[2]),
            _ => number(rng.i64(-4..=4)),
        };
    }
    use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
    let op = rng.choice([Add, Add, Mul, Mod, FloorDiv, CeilDiv]).unwrap();
    let (lhs, a) = random(rng, inputs, depth - 1);
    let (rhs, b) = match op {
        Add => random(rng, inputs, depth - 1),
        _ if rng.u8(..5) == 0 => (AffineExpr::symbol(0), inputs[2]),
        Mul => number(rng.i64(-4..=4)),
        _ => number(rng.i64(1..=4)),
    };
    (AffineExpr::binary(op, lhs, rhs), op.apply(a, b).unwrap())
}

#[test]
fn simplifying_keeps_the_value() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let inputs = [rng.i64(-20..20), rng.i64(-20..20), rng.i64(1..9)];
        let (expr, value) = random(&mut rng, &inputs, 4);
        for form in [expr, expr.simplified()] {
            assert_eq!(
                form.evaluate(&inputs[..2], &inputs[2..]),
                Some(value),
                "{form} at {inputs:?}"
            );
        }
        assert!(
            value
                .unsigned_abs()
                .is_multiple_of(expr.largest_known_divisor()),
            "{expr}"
        );
    }
}

#[test]
fn like_terms_are_collected() {
    let [d0, d1] = [0, 1].map(AffineExpr::dim);
    assert_eq!(
        (d1 + d0 * 2 - (d1 + 1) + d0).simplified().to_string(),
        "d0 * 3 - 1"
    );
    assert_eq!(
        (d0 * 2 + d1 * 4).ceil_div(6).simplified().to_string(),
        "(d0 + d1 * 2) ceildiv 3"
    );
}

#[test]
fn overflow_is_left_undone() {
    let (d0, max) = (AffineExpr::dim(0), AffineExpr::constant(i64::MAX));
    assert_eq!((d0 + max + 1).evaluate(&[-5], &[]), Some(i64::MAX - 4));
    assert_eq!(
        (max + 1 + AffineExpr::symbol(0) + d0).evaluate(&[0], &[0]),
        None
    );
    assert_eq!((d0 * max * 2).simplified(), d0 * max * 2);
}

#[test]
fn composing_puts_the_inner_symbols_last() {
    let (d0, s0) = (AffineExpr::dim(0), AffineExpr::symbol(0));
    let composed = AffineMap::new(1, 1, [d0 * s0]).compose(&AffineMap::new(1, 1, [d0 + s0]));
    assert_eq!(composed.to_string(), "(d0)[s0, s1] -> ((d0 + s1) * s0)");
}

#[test]
fn layouts_give_strides() {
    let strides = |shape: &[i64], result: Option<AffineExpr>| {
        let layout = result.map(|result| Attr::affine_map(AffineMap::new(2, 1, [result])));
        let memref = Type::memref_with(shape, Type::F32, layout, None)
            .as_memref()
            .unwrap();
        memref
            .strides_and_offset()
            .map(|layout| (layout.strides.to_vec(), layout.offset))
    };
    let (d0, d1, s0) = (
        AffineExpr::dim(0),
        AffineExpr::dim(1),
        AffineExpr::symbol(0),
    );
    assert_eq!(
        strides(&[2, DYNAMIC, 3], None),
        Some((vec![DYNAMIC, 3, 1], 0))
    );
    assert_eq!(
        strides(&[2, 3], Some((d0 + 1) * 8 + d1)),
        Some((vec![8, 1], 8))
    );
    assert_eq!(
        strides(&[2, 3], Some(d1 * s0 + s0)),
        Some((vec![0, DYNAMIC], DYNAMIC))
    );
    assert_eq!(strides(&[2, 3], Some(d0.floor_div(2) + d1)), None);
}
