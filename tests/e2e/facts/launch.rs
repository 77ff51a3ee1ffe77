//! Launch parameters and their values.

use implir::analysis::indexing::LaunchRole::{Extent, Index};
use implir::analysis::indexing::*;

/// An extent, an index, one with only a range, and one with nothing.
fn parameters(context: &mut IndexContext<'static>) -> [StaticSymbol<'static>; 4] {
    [
        ("rows", Some(8), Some(Extent)),
        ("batch", Some(4), Some(Index)),
        ("tap", Some(3), None),
        ("step", None, None),
    ]
    .map(|(name, range, role)| context.static_symbol(name, range, role))
}

fn values(bindings: &LaunchBindings<'_>) -> Vec<Option<i64>> {
    bindings.iter().map(|(_, value)| value).collect()
}

#[test]
fn parameters_start_unassigned_and_are_reported_together_and_first() {
    let all = parameters(&mut IndexContext::new());
    assert_eq!(
        all[3].validate(None, None).unwrap_err().to_string(),
        "launch parameter 'step' is unassigned"
    );
    let mut bindings = LaunchBindings::new(all).unwrap();
    assert_eq!(values(&bindings), [None; 4]);
    bindings.assign("run", [("rows", -1), ("tap", 0)]).unwrap();
    assert_eq!((bindings.get("tap"), bindings.get("step")), (Some(0), None));
    assert_eq!(
        bindings.validate(None).unwrap_err().to_string(),
        "launch parameters 'batch', 'step' are unassigned"
    );
    bindings.assign("run", [("batch", 0), ("step", 0)]).unwrap();
    assert_eq!(
        bindings.validate(None).unwrap_err().to_string(),
        "launch parameter 'rows' is -1, but must not be negative"
    );
}

#[test]
fn a_value_is_checked_by_range_role_and_width() {
    let [rows, batch, tap, step] = parameters(&mut IndexContext::new());
    let (narrow, wide) = (Some(IndexWidth::Bits32), Some(IndexWidth::Bits64));
    for (parameter, value, width, misfit) in [
        (&rows, 0, None, None),
        (&rows, 8, None, None),
        (&rows, 9, None, Some(Misfit::AboveExtent(8))),
        (&batch, 3, None, None),
        (&batch, 4, None, Some(Misfit::NotBelowRange(4))),
        (&tap, 3, None, Some(Misfit::NotBelowRange(3))),
        (&step, -1, None, Some(Misfit::Negative)),
        (&step, (1 << 31) - 1, narrow, None),
        (&step, 1 << 31, narrow, Some(Misfit::PastIndexWidth)),
        (&step, i64::MAX, wide, None),
    ] {
        let refusal = misfit.map(|misfit| IndexError::BadValue {
            name: parameter.name().into(),
            value,
            misfit,
        });
        assert_eq!(parameter.validate(Some(value), width).err(), refusal);
    }
}

#[test]
fn setting_validates_first_and_blames_the_caller_for_a_strange_name() {
    let mut bindings = LaunchBindings::new(parameters(&mut IndexContext::new())).unwrap();
    bindings.set("train", "batch", 3, None).unwrap();
    assert!(bindings.set("train", "batch", 4, None).is_err());
    assert_eq!(bindings.get("batch"), Some(3));
    let refusal = bindings.set("train", "two\nlines", 0, None).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "train: there is no launch parameter 'two\\nlines'"
    );
}

#[test]
fn repeated_names_are_refused_and_write_nothing() {
    let all = parameters(&mut IndexContext::new());
    let repeated = IndexError::Repeated {
        name: "rows".into(),
    };
    assert_eq!(
        LaunchBindings::new([all[0].clone(), all[0].clone()]).unwrap_err(),
        repeated
    );
    let mut bindings = LaunchBindings::new(all).unwrap();
    assert_eq!(
        bindings.assign("run", [("rows", 1), ("rows", 1)]),
        Err(repeated)
    );
    assert_eq!(values(&bindings), [None; 4]);
}

#[test]
fn values_are_copied_by_symbol_unless_the_source_lacks_one() {
    let mut context = IndexContext::new();
    let all = parameters(&mut context);
    let mut source = LaunchBindings::new(all.clone()).unwrap();
    source.assign("run", [("rows", 5), ("tap", 2)]).unwrap();
    let copy = |wanted: &[&StaticSymbol<'static>]| {
        let mut target = LaunchBindings::new(wanted.iter().copied().cloned()).unwrap();
        (target.copy_from(&source).err(), values(&target))
    };
    let lacks = |name: &str| Some(IndexError::NotInSource { name: name.into() });
    assert_eq!(copy(&[&all[2], &all[0]]), (None, vec![Some(2), Some(5)]));
    assert_eq!(copy(&[&all[0], &all[3]]), (lacks("step"), vec![None, None]));
    assert_eq!(
        copy(&[&context.static_symbol("rows", None, None)]),
        (lacks("rows"), vec![None])
    );
}

#[test]
fn a_routine_zeroes_only_parameters_with_no_range_and_no_role() {
    let mut context = IndexContext::new();
    let all = parameters(&mut context);
    let routine = |values: &[(&'static str, i64)]| {
        LaunchBindings::for_routine("forward", all.clone(), values.to_vec(), "pass values")
    };
    let given = routine(&[("rows", 1), ("batch", 2), ("tap", 1)]).unwrap();
    assert_eq!(values(&given), [Some(1), Some(2), Some(1), Some(0)]);
    assert_eq!(
        routine(&[]).unwrap_err().to_string(),
        "forward: launch parameters 'rows' (an extent), 'batch' (an index), 'tap' (a ranged index) are unassigned, \
         and 0 is no safe default; pass values"
    );
    assert!(matches!(
        routine(&[("other", 1)]),
        Err(IndexError::Unknown { .. })
    ));
    assert!(matches!(
        routine(&[("tap", 1), ("tap", 1)]),
        Err(IndexError::Repeated { .. })
    ));
    let role_only = context.static_symbol("size", None, Some(Extent));
    assert!(LaunchBindings::for_routine("forward", [role_only], [], "").is_err());
}

#[test]
fn a_routine_is_validated_by_the_role_that_is_committed_later() {
    let mut context = IndexContext::new();
    let n = context.static_symbol("n", Some(8), None);
    let given = LaunchBindings::for_routine("forward", [n.clone()], [("n", 8)], "").unwrap();
    let mut linked = LaunchBindings::new([n.clone()]).unwrap();
    linked.copy_from(&given).unwrap();
    assert!(linked.validate(None).is_err());
    n.commit_role(&context.claim_writer().unwrap(), Extent)
        .unwrap();
    assert_eq!(linked.validate(None), Ok(()));
}
