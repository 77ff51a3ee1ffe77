//! Symbols, index expressions, roles and dimensions.

use implir::analysis::indexing::LaunchRole::{Extent, Index};
use implir::analysis::indexing::*;
use implir::{AffineExpr, AffineKind};

#[test]
fn a_dry_run_shifts_no_later_name() {
    let mut context = IndexContext::new();
    let first = context.symbol();
    let tried = context.dry_run(|run| {
        let outer = run.symbol();
        let nested = run.dry_run(|run| {
            AffineIndex::new([(1, first), (2, outer), (3, run.symbol())], 0)
                .unwrap()
                .to_string()
        });
        (nested, run.symbol().to_string())
    });
    assert_eq!(tried, ("i0 + 2 * i1 + 3 * i2".into(), "i2".into()));
    assert_eq!(context.symbol().to_string(), "i1");
    assert_ne!(IndexContext::new().symbol(), first);
}

#[test]
fn an_index_is_always_in_normal_form() {
    let mut context = IndexContext::new();
    let (i, j) = (context.symbol(), context.symbol());
    let index = |terms: &[_], offset| AffineIndex::new(terms.iter().copied(), offset).unwrap();
    assert_eq!(index(&[(3, i), (0, j), (-3, i)], 5), AffineIndex::Fixed(5));
    assert_eq!(index(&[(3, i), (-2, i)], 0), AffineIndex::Iterator(i));
    let AffineIndex::Sum(sum) = index(&[(1, j), (2, i), (1, j)], -1) else {
        panic!("it is a sum")
    };
    assert_eq!(
        (sum.terms().collect::<Vec<_>>(), sum.offset()),
        (vec![(2, i), (2, j)], -1)
    );
    assert!(matches!(index(&[(1, i)], 1), AffineIndex::Sum(_)));

    let both = index(&[(1, i), (-1, j)], 2);
    assert_eq!(
        both.checked_add(&index(&[(1, j)], -2)),
        Ok(AffineIndex::Iterator(i))
    );
    assert_eq!(both.checked_sub(&both), Ok(AffineIndex::Fixed(0)));
    assert_eq!(both.checked_mul(0), Ok(AffineIndex::Fixed(0)));
    assert_eq!(
        both.checked_mul(-2).unwrap().to_string(),
        "-2 * i0 + 2 * i1 - 4"
    );
    assert_eq!(
        both.evaluate(|symbol| if symbol == i { 7 } else { 4 }),
        Ok(5)
    );
}

#[test]
fn overflow_is_an_error() {
    let n = IndexContext::new().static_symbol("n", Some(3), None);
    let i = n.symbol();
    let huge = AffineIndex::new([(i64::MAX, i)], 0).unwrap();
    assert_eq!(
        AffineIndex::new([(i64::MAX, i), (1, i)], 0),
        Err(IndexError::Overflow)
    );
    assert_eq!(
        AffineIndex::new([(i64::MAX, i), (1, i), (-1, i)], 0).as_ref(),
        Ok(&huge)
    );
    assert_eq!(huge.checked_add(&huge), Err(IndexError::Overflow));
    assert_eq!(
        AffineIndex::Fixed(i64::MIN).checked_mul(-1),
        Err(IndexError::Overflow)
    );
    assert_eq!(huge.evaluate(|_| 2), Err(IndexError::Overflow));
    assert_eq!(huge.bounds(&[n]), Err(IndexError::Overflow));
    assert_eq!(huge.bounds(&[]), Ok(None));
}

#[test]
fn indices_convert_to_and_from_affine_expressions() {
    let i = IndexContext::new().symbol();
    let (d0, s0) = (AffineExpr::dim(0), AffineExpr::symbol(0));
    let convert = |expr| {
        AffineIndex::from_affine(expr, &[AffineIndex::Iterator(i)], &[AffineIndex::Fixed(4)])
    };
    let index = convert(d0 * s0 + (d0 * 2 + 2).floor_div(2)).unwrap();
    assert_eq!(index, AffineIndex::new([(5, i)], 1).unwrap());
    assert_eq!(index.to_affine(|_| d0), d0 * 5 + 1);
    assert_eq!(
        AffineIndex::Fixed(3).to_affine(|_| d0).kind(),
        AffineKind::Constant(3)
    );
    assert_eq!(convert(d0 % 2), Err(IndexError::NotLinear { expr: d0 % 2 }));
    assert!(convert(AffineExpr::dim(1)).is_err());
}

#[test]
fn a_role_is_given_at_birth_or_committed_once() {
    let mut context = IndexContext::new();
    let born = StaticSymbol::new(context.symbol(), "born", None, Some(Extent));
    assert_eq!(born.role(), Some(Extent));

    let (n, writer) = (
        context.static_symbol("n", Some(8), None),
        context.claim_writer().unwrap(),
    );
    let retained = n.clone();
    assert_eq!(n.role(), None);
    assert_eq!(
        (n.commit_role(&writer, Index), n.commit_role(&writer, Index)),
        (Ok(()), Ok(()))
    );
    let refusal = n.commit_role(&writer, Extent).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "'n' is used as an index, and cannot have both roles"
    );
    assert_eq!(retained.role(), Some(Index));
    assert!(born.commit_role(&writer, Index).is_err());
}

#[test]
fn a_changed_range_misses_the_cache() {
    let n = [IndexContext::new().static_symbol("n", Some(8), None)];
    let (mut cache, mut runs) = (RangeCache::default(), 0);
    let mut ask = |range| {
        n[0].set_range(range);
        *cache.get_or_compute("key", &n, || {
            runs += 1;
            (runs, n[0].largest())
        })
    };
    let answers = [Some(8), Some(8), Some(4), None].map(&mut ask);
    assert_eq!(
        answers,
        [(1, Some(7)), (1, Some(7)), (2, Some(3)), (3, None)]
    );
}

#[test]
fn the_writer_has_one_holder_at_a_time() {
    let mut context = IndexContext::new();
    let writer = context.claim_writer().unwrap();
    assert_eq!(context.claim_writer().unwrap_err(), IndexError::WriterHeld);
    assert!(context.dry_run(|run| run.claim_writer().is_err()));
    drop(writer);
    assert!(context.claim_writer().is_ok());
}

#[test]
fn the_writer_of_another_context_writes_nothing() {
    let (mut context, foreign) = (
        IndexContext::new(),
        IndexContext::new().claim_writer().unwrap(),
    );
    let (rows, n) = (
        context.dimension("rows"),
        context.static_symbol("n", None, None),
    );
    let refusal = |name: &str| Err(IndexError::ForeignWriter { name: name.into() });
    assert_eq!(rows.solve(&foreign, Solution::Number(1)), refusal("rows"));
    assert_eq!(rows.checkpoint().restore(&foreign), refusal("rows"));
    assert_eq!(n.commit_role(&foreign, Index), refusal("n"));
    assert_eq!((rows.solution(), n.role()), (None, None));
}

#[test]
fn a_dimension_is_solved_once() {
    let mut context = IndexContext::new();
    let writer = context.claim_writer().unwrap();
    let [n, m] = ["n", "m"].map(|name| Solution::Symbol(context.static_symbol(name, None, None)));
    let solutions = [Solution::Number(8), Solution::Number(9), n, m];
    for first in &solutions {
        let rows = context.dimension("rows");
        let embedded = rows.clone();
        assert_eq!((rows.label(), rows.solution()), ("rows", None));
        rows.solve(&writer, first.clone()).unwrap();
        for second in &solutions {
            assert_eq!(rows.solve(&writer, second.clone()).is_ok(), first == second);
            assert_eq!(embedded.solution().as_ref(), Some(first));
        }
    }
    let rows = context.dimension("rows");
    rows.solve(&writer, solutions[2].clone()).unwrap();
    let refusal = rows.solve(&writer, Solution::Number(8)).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "dimension 'rows' is solved to 'n', and cannot be 8"
    );
}

#[test]
fn a_checkpoint_compares_and_restores_its_own_dimension() {
    let context = IndexContext::new();
    let (rows, other, writer) = (
        context.dimension("rows"),
        context.dimension("rows"),
        context.claim_writer().unwrap(),
    );
    let unsolved = rows.checkpoint();
    other.solve(&writer, Solution::Number(1)).unwrap();
    assert!(!unsolved.differs());
    rows.solve(&writer, Solution::Number(8)).unwrap();
    let solved = rows.checkpoint();
    assert!(unsolved.differs() && !solved.differs());

    unsolved.restore(&writer).unwrap();
    assert_eq!(
        (rows.solution(), other.solution()),
        (None, Some(Solution::Number(1)))
    );
    rows.solve(&writer, Solution::Number(9)).unwrap();
    assert!(solved.differs());
    solved.restore(&writer).unwrap();
    assert_eq!(rows.solution(), Some(Solution::Number(8)));
}
