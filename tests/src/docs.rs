//! Runs the Rust code in the manual as doctests.

macro_rules! pages {
    ($($name:ident $path:literal;)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md";
    tutorial "docs/tutorial.md";
    traits "docs/traits.md";
    text_format "docs/text-format.md";
    formats "docs/formats.md";
    dsl "docs/dsl.md";
    ods_table "docs/ods-table.md";
    from_ods "docs/from-ods.md";
    indexing "docs/indexing.md";
    facts "docs/facts.md";
    inlining "docs/inlining.md";
    lowering "docs/lowering.md";
    flat_kernels "docs/flat-kernels.md";
    passes "docs/passes.md";
    convergence "docs/convergence.md";
}
