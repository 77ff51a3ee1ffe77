use std::cmp::Ordering;

use crate::{ApFloat, ApInt, Attr, FloatFormat, Location, Name, Rounding, Type};

fn wide(value: i128) -> ApInt {
    ApInt::from_big(128, value.into())
}

/// Checks every operation on two values against the Rust integers of the same width.
macro_rules! check_against_rust {
    ($rng:ident, $signed:ident, $unsigned:ident) => {{
        let edges = [0, 1, -1, $signed::MIN, $signed::MAX];
        let mut pick = || match $rng.usize(..10) {
            index @ ..5 => edges[index],
            _ => $rng.$signed(..) >> $rng.u32(..$signed::BITS),
        };
        let (a, b) = (pick(), pick());
        let (ua, ub) = (a as $unsigned, b as $unsigned);
        let int = |value: $signed| ApInt::from_big($signed::BITS, value.into());
        let uint = |value: $unsigned| int(value as $signed);
        let (x, y, shift) = (int(a), int(b), $rng.u32(..$signed::BITS));
        assert_eq!(x.add(&y), int(a.wrapping_add(b)));
        assert_eq!(x.sub(&y), int(a.wrapping_sub(b)));
        assert_eq!(x.mul(&y), int(a.wrapping_mul(b)));
        assert_eq!(
            [x.and(&y), x.or(&y), x.xor(&y), x.not()],
            [a & b, a | b, a ^ b, !a].map(int)
        );
        assert_eq!(x.div_signed(&y), a.checked_div(b).map(int));
        assert_eq!(x.rem_signed(&y), (b != 0).then(|| int(a.wrapping_rem(b))));
        assert_eq!(x.div_unsigned(&y), ua.checked_div(ub).map(uint));
        assert_eq!(x.rem_unsigned(&y), ua.checked_rem(ub).map(uint));
        assert_eq!(
            x.ceil_div_unsigned(&y),
            (b != 0).then(|| uint(ua.div_ceil(ub)))
        );
        if b > 0 {
            let floor = a.div_euclid(b);
            assert_eq!(x.floor_div_signed(&y), Some(int(floor)));
            assert_eq!(
                x.ceil_div_signed(&y),
                Some(int(floor + $signed::from(a % b != 0)))
            );
        }
        assert_eq!(x.shl(shift), int(a << shift));
        assert_eq!(x.shr_signed(shift), int(a >> shift));
        assert_eq!(x.shr_unsigned(shift), uint(ua >> shift));
        assert_eq!(
            (x.cmp_signed(&y), x.cmp_unsigned(&y)),
            (a.cmp(&b), ua.cmp(&ub))
        );
        assert_eq!(
            (x.count_ones(), x.leading_zeros(), x.trailing_zeros()),
            (a.count_ones(), a.leading_zeros(), a.trailing_zeros())
        );
        assert_eq!(
            (x.is_signed_min(), x.is_signed_max()),
            (a == $signed::MIN, a == $signed::MAX)
        );
        assert_eq!(x.resize_signed(128), wide(a as i128));
        assert_eq!(x.resize_unsigned(128), wide(ua as i128));
    }};
}

#[test]
fn integers_agree_with_rust() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        check_against_rust!(rng, i8, u8);
        check_against_rust!(rng, i64, u64);
        check_against_rust!(rng, i128, u128);
    }
}

#[test]
fn integers_of_no_bits_and_of_one() {
    assert!(ApInt::new(0, 5).is_zero());
    assert!(ApInt::signed_min(0).is_zero());
    assert_eq!(ApInt::new(1, 1).div_signed(&ApInt::new(1, 1)), None);
    assert_eq!(Attr::int(Type::I1, 3), Attr::TRUE);
}

fn from_f32(value: f32) -> ApFloat {
    ApFloat::from_bits(FloatFormat::F32, value.to_bits().into())
}

#[test]
fn float_arithmetic_agrees_with_the_hardware() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let mut pick = || match rng.bool() {
            true => f32::from_bits(rng.u32(..)),
            false => f32::from(rng.i8(..)) / 4.0,
        };
        let (a, b, c) = (pick(), pick(), pick());
        let (x, y, z) = (from_f32(a), from_f32(b), from_f32(c));
        let double = f64::from(a) * rng.f64();
        let integer = rng.i128(..) >> rng.u32(..128);
        for (got, expected) in [
            (x + y, a + b),
            (x - y, a - b),
            (x * y, a * b),
            (x / y, a / b),
            (x % y, a % b),
            (x.mul_add(y, z), a.mul_add(b, c)),
            (
                x.round_to_integral(Rounding::NearestEven),
                a.round_ties_even(),
            ),
            (x.round_to_integral(Rounding::NearestAway), a.round()),
            (x.round_to_integral(Rounding::Up), a.ceil()),
            (x.round_to_integral(Rounding::Down), a.floor()),
            (
                ApFloat::from_f64(FloatFormat::F64, double).convert(FloatFormat::F32),
                double as f32,
            ),
            (
                ApFloat::from_int(FloatFormat::F32, &wide(integer), true),
                integer as f32,
            ),
        ] {
            let same = got == from_f32(expected) || got.is_nan() && expected.is_nan();
            assert!(same, "{a:e} {b:e} {c:e}: got {got}, expected {expected:e}");
        }
        assert_eq!(x.compare(y), a.partial_cmp(&b));
        let fits = a.abs() < 32768.0 || a.trunc() == -32768.0;
        assert_eq!(x.to_int(16, true), fits.then(|| ApInt::new(16, a as i64)));
    }
}

#[test]
fn every_small_float_survives_widening() {
    for &format in FloatFormat::ALL
        .iter()
        .filter(|format| format.bit_width() <= 16)
    {
        let values = (0..1 << format.bit_width()).map(|bits| ApFloat::from_bits(format, bits));
        for value in values.filter(|value| !value.is_nan()) {
            for wider in [FloatFormat::F32, FloatFormat::F80, FloatFormat::F128] {
                let back = value
                    .convert(wider)
                    .convert_rounding(format, Rounding::TowardZero);
                assert_eq!(back, (value, true));
            }
        }
    }
}

#[test]
fn overflow_depends_on_the_format_and_the_rounding() {
    let huge = ApFloat::from_f64(FloatFormat::F64, 1e30);
    assert!(huge.convert(FloatFormat::F16).is_infinite());
    assert!(huge.convert(FloatFormat::F8E4M3FN).is_nan());
    assert_eq!(huge.convert(FloatFormat::F4E2M1FN).to_f64(), 6.0);
    let (largest, exact) = huge.convert_rounding(FloatFormat::F16, Rounding::Down);
    assert_eq!((largest.to_f64(), exact), (65504.0, false));
}

#[test]
fn minimum_and_min_num_differ_only_on_nan() {
    let (zero, nan) = (from_f32(0.0), from_f32(f32::NAN));
    assert_eq!(zero.compare(-zero), Some(Ordering::Equal));
    assert_eq!((zero.minimum(-zero), (-zero).max_num(zero)), (-zero, zero));
    assert_eq!((zero.minimum(nan), nan.maximum(zero)), (nan, nan));
    assert_eq!((zero.min_num(nan), nan.max_num(zero)), (zero, zero));
}

#[test]
fn equal_elements_are_a_splat() {
    let ty = Type::tensor(&[2, 2], Type::F16);
    let half = Attr::float(Type::F16, 0.5);
    assert_eq!(Attr::dense_f64(ty, [0.5; 4]), Attr::splat(ty, half));
    let dense = Attr::splat(ty, half).as_dense().unwrap();
    assert_eq!(dense.f64s().unwrap().collect::<Vec<_>>(), [0.5; 4]);
    assert_eq!((dense.get(3), dense.get(4)), (Some(half), None));
}

#[test]
fn dense_elements_come_back_as_they_went_in() {
    let part = Type::integer(7);
    let number = |a, b| Attr::array(&[Attr::int(part, a), Attr::int(part, b)]);
    let values = [number(1, -2), number(-64, 63)];
    let ty = Type::tensor(&[2], Type::complex(part));
    let dense = Attr::dense(ty, values).as_dense().unwrap();
    assert_eq!(dense.iter().collect::<Vec<_>>(), values);
    assert_eq!(dense.reshape(ty.with_shape(&[3]).unwrap()), None);
}

#[test]
fn symbols_are_found_once_in_shared_parts() {
    let [a, b] = ["a", "b"].map(Name::new);
    let shared = (0..100).fold(Attr::nested_symbol(a, &[b]), |inner, _| {
        Attr::array(&[inner, inner])
    });
    let mut found = Vec::new();
    shared.for_each_symbol(&mut |name| found.push(name));
    assert_eq!(found, [a, b]);
    assert!(!Attr::string("@a").mentions_symbols());
}

#[test]
fn displaying_a_location_that_doubles_is_cut_short() {
    let double = |inner, _| {
        Attr::location(Location::CallSite {
            callee: inner,
            caller: inner,
        })
    };
    let location = (0..100).fold(Attr::location(Location::Unknown), double);
    assert!(location.to_string().len() < 2 << 20);
}

#[test]
fn threads_agree_on_ids() {
    let make = || {
        (0..2000)
            .map(|value| Attr::int(Type::I16, value))
            .collect::<Vec<_>>()
    };
    let [a, b] = std::thread::scope(|s| [s.spawn(make), s.spawn(make)].map(|t| t.join().unwrap()));
    assert_eq!(a, b);
    assert!(a.iter().map(|attr| attr.as_i64().unwrap()).eq(0..2000));
}

#[test]
fn a_string_and_a_symbol_of_one_name_differ() {
    let name = crate::Name::new("f");
    let (string, symbol) = (Attr::string("f"), Attr::nested_symbol(name, &[]));
    assert_eq!(
        (string.as_name(), string.as_flat_symbol()),
        (Some(name), None)
    );
    assert_eq!(
        (symbol.as_name(), symbol.as_flat_symbol()),
        (None, Some(name))
    );
    assert_eq!(*string.kind(), crate::AttrKind::String(name, None));
    assert_eq!(symbol.as_symbol().map(|symbol| symbol.leaf()), Some(name));
    assert!(Attr::array(&[symbol]).mentions_symbols());
    assert!(!Attr::array(&[string]).mentions_symbols());
}
