//! Assembly formats of ops: what each part reads, and that it prints what ODS would.

use implir::prelude::*;
use implir::{PrintOptions, Syntax};

dialect! {
    dialect f;

    enum Mode: I32 { Fast, Slow, VerySlow "very slow" = 7 }
    bits Access: I32 separator "|" { NONE = 0, READ, WRITE }
    enum Axis "axis" bare { X, Y }
    bits Wrap "wrap" { NONE = 0, NSW, NUW }
    type TokenType "token";
    type BoxType "box" { params { element: TypeAttr } }

    op SourceOp "source" { results { all: Variadic } format "attr-dict `:` type(results)" }
    op EndOp "end" [Terminator] { format "attr-dict" }

    op SignsOp "signs" {
        format "`a` `(` `)` `[` `]` `<` `>` `{` `}` `,` `:` `(` `=` `->` `?` `+` `*` `...` `b` attr-dict"
    }
    op SpacesOp "spaces" {
        operands { x: Index }
        format "`` `:` `a` ` ` `(` ` ` $x `)` `\\n` `(` `)` attr-dict"
    }
    op ListsOp "lists" [AttrSizedOperandSegments] {
        operands { one, maybe: Optional, many: Variadic }
        format "$one `[` $maybe `]` `(` $many `)` attr-dict `:` type($one) `[` type($maybe) `]` `(` type($many) `)`"
    }
    op WholeOp "whole" {
        operands { first, rest: Variadic }
        results { head, tail: Variadic }
        format "operands attr-dict `:` functional-type(operands, results)"
    }
    op FlatOp "flat" [AttrSizedOperandSegments] {
        operands { left: Variadic<Index>, right: Variadic<I32> }
        format "operands attr-dict"
    }
    op SplitOp "split" [AttrSizedResultSegments] {
        results { left: Variadic, right: Variadic }
        format "attr-dict `(` type($left) `)` `(` type($right) `)`"
    }
    op GroupsOp "groups" {
        operands { xs: Variadic }
        attributes { label: Optional<StrAttr>, count: I32Attr = 1, hot: UnitAttr, cold: UnitAttr }
        format "($label^)? (`count` $count^)? (`hot` $hot^) : (`mild`)? (`warm`) : (`cold` $cold^)?
                (`(` $xs^ `:` type($xs) `)`)? attr-dict"
    }
    op ClausesOp "clauses" {
        operands { size: Optional<Index> }
        attributes { nowait: UnitAttr, mode: Optional<Mode> }
        format "oilist(`size` `(` $size `)` | `nowait` $nowait | `mode` `(` $mode `)`) attr-dict"
    }
    op ValuesOp "values" {
        attributes {
            sym_name: SymbolNameAttr, int: I64Attr, unsigned: UI8Attr, float: F32Attr, flag: BoolAttr,
            sizes: DenseI64ArrayAttr, full: DenseI32ArrayAttr, callee: FlatSymbolRefAttr, any: AnyAttr,
        }
        format "$sym_name $int $unsigned $float $flag $sizes qualified($full) $callee $any attr-dict"
    }
    op EnumsOp "enums" {
        attributes { mode: Mode, access: Access, axis: Axis, wrap: Wrap = Wrap::NONE }
        format "$mode `,` $access `,` $axis (`wrap` `` $wrap^)? attr-dict"
    }
    op BoxesOp "boxes" {
        results { short: BoxType, long: BoxType, token: TokenType }
        format "attr-dict type($short) `,` qualified(type($long))"
    }
    op LooseOp "loose" {
        attributes { b: Optional<I32Attr>, a: I32Attr = 0 }
        format "attr-dict-with-keyword"
    }
    op PropsOp "props" {
        attributes { shown: I32Attr, b: Optional<I32Attr>, a: I32Attr = 0 }
        format "$shown prop-dict attr-dict"
    }
    op RegionsOp "regions" [SingleBlockImplicitTerminator<EndOp>] {
        regions { body, other, cases: Variadic }
        format "$body (`else` $other^)? (`cases` $cases^)? attr-dict"
    }
    op AllRegionsOp "all_regions" { regions { a, b } format "regions attr-dict" }
    op JumpOp "jump" [Terminator] { successors { first, rest: Variadic } format "$first `[` $rest `]` attr-dict" }
    op AllJumpsOp "all_jumps" [Terminator] { successors { all: Variadic } format "successors attr-dict" }

    op SameOp "same" [SameOperandsAndResultType] {
        operands { xs: Variadic }
        results { result }
        format "$xs attr-dict `:` type($result)"
    }
    op MatchOp "match" [AllTypesMatch<value, result>] {
        attributes { value: TypedAttr }
        results { result }
        format "attr-dict $value"
    }
    op PickOp "pick" {
        operands { from: AnyShaped, default = element(from), other = default }
        results { result = default }
        format "$from `,` $default `,` $other attr-dict `:` type($from)"
    }
    op PairOp "pair" {
        operands { x: AnyInteger }
        results { result }
        format "$x attr-dict `:` type($x)"
        infer infer_pair
    }
    op SliceOp "slice" {
        operands { dynamic: Variadic<Index> }
        attributes { fixed: DenseI64ArrayAttr }
        results { result }
        format "`` custom<Sizes>($dynamic, $fixed) attr-dict `of` custom<Shaped>(ref($fixed), type($result), \"true\")"
    }
    op BranchOp "branch" [Terminator] {
        operands { flag: Optional }
        regions { body }
        successors { target }
        format "custom<Flag>($flag, type($flag)) custom<Rest>(ref($flag), $target, attr-dict, $body)"
    }
    op TaggedOp "tagged" {
        attributes { tag: Optional<I64Attr> }
        format "(custom<Tag>($tag)^) : (`untagged`)? attr-dict"
    }
}

fn element(ty: Type) -> Option<Type> {
    ty.element_type()
}

fn infer_pair(ir: &Ir, state: &OpState) -> Result<TypeList> {
    let width = ir
        .ty(state.operands[0])
        .bit_width()
        .expect("the operand is an integer");
    Ok(TypeList::from_slice(&[Type::integer(2 * width)]))
}

fn parse_sizes(p: &mut OpParser) -> Result<(Vec<Operand>, Attr)> {
    let (mut dynamic, mut fixed) = (Vec::new(), Vec::new());
    p.parenthesized(|p| {
        let size = p.optional_integer()?;
        if size.is_none() {
            dynamic.push(p.operand()?);
        }
        fixed.push(size.unwrap_or(DYNAMIC));
        Ok(())
    })?;
    Ok((dynamic, Attr::i64_array(&fixed)))
}

fn print_sizes(p: &mut OpPrinter, _: Op, dynamic: Values, fixed: Attr) {
    let mut dynamic = dynamic.iter();
    p.text("(");
    p.comma_separated(fixed.as_i64_array().unwrap(), |p, &size| match size {
        DYNAMIC => p.value(dynamic.next().unwrap()),
        size => p.integer(size),
    });
    p.text(")");
}

fn parse_shaped(p: &mut OpParser, fixed: Attr, is_tensor: bool) -> Result<Type> {
    assert!(is_tensor);
    Ok(Type::tensor(fixed.as_i64_array().unwrap(), p.ty()?))
}

fn print_shaped(p: &mut OpPrinter, _: Op, _: Attr, result: Type, _: bool) {
    p.ty(result.element_or_self());
}

fn parse_flag(p: &mut OpParser) -> Result<(Option<Operand>, Option<Type>)> {
    if p.eat_keyword("always") {
        return Ok((None, None));
    }
    Ok((Some(p.operand()?), Some(p.colon_type()?)))
}

fn print_flag(p: &mut OpPrinter, _: Op, flag: Option<Value>, ty: Option<Type>) {
    let Some((flag, ty)) = flag.zip(ty) else {
        return p.text("always");
    };
    p.value(flag);
    p.text(" : ");
    p.ty(ty);
}

type Entries = Vec<(Name, Attr)>;

fn parse_rest(
    p: &mut OpParser,
    flag: Option<Operand>,
) -> Result<(BlockId, Entries, Option<RegionId>)> {
    let (target, attributes) = (p.successor()?, p.dictionary_entries()?);
    Ok((target, attributes, flag.map(|_| p.region(&[])).transpose()?))
}

fn print_rest(p: &mut OpPrinter, op: Op, flag: Option<Value>, target: Block, body: Region) {
    p.successor(target);
    p.attr_dict(op, &[]);
    if flag.is_some() {
        p.text(" ");
        p.region(body);
    }
}

fn parse_tag(p: &mut OpParser) -> Result<Option<Attr>> {
    Ok(p.optional_integer()?.map(I64Attr::encode))
}

fn print_tag(p: &mut OpPrinter, _: Op, tag: Option<Attr>) {
    p.attr_without_type(tag.unwrap());
}

const VALUES: &str = "%0:4 = f.source : index, i32, f32, tensor<2xf32>";

fn parse(ops: &str) -> std::result::Result<Ir, String> {
    let context = Context::builder().dialect(&DIALECT).build();
    Ir::parse(&context, "test", format!("{VALUES}\n{ops}")).map_err(|error| error.message().into())
}

/// The text of the last op, with the indentation of a top-level op.
fn print(ir: &Ir, generic: bool) -> String {
    let mut options = PrintOptions::default();
    options.generic = generic;
    let mut text = Vec::new();
    ir.module().print(options, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let lines: Vec<_> = text.trim_end().lines().skip(2).collect();
    let lines = lines[..lines.len() - 1]
        .iter()
        .map(|line| line.strip_prefix("  ").unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// Checks that `written` prints as `printed`, which reads back, as does its generic form.
#[track_caller]
fn prints_as(written: &str, printed: &str) {
    let ir = parse(written).unwrap();
    assert_eq!(print(&ir, false), printed);
    assert_eq!(print(&parse(printed).unwrap(), true), print(&ir, true));
    assert_eq!(print(&parse(&print(&ir, true)).unwrap(), false), printed);
}

#[track_caller]
fn round_trips(text: &str) {
    prints_as(text, text);
}

#[track_caller]
fn means(text: &str, generic: &str) {
    round_trips(text);
    assert_eq!(print(&parse(text).unwrap(), true), generic);
}

#[track_caller]
fn fails(text: &str, message: &str) {
    let error = parse(text).unwrap_err();
    assert!(error.contains(message), "{error}");
}

#[test]
fn literals_are_spaced_as_in_ods() {
    round_trips("f.signs a() [] <> {}, : (= -> ? + * ... b");
    round_trips("f.spaces: a (  %0#0)\n ()");
}

#[test]
fn operand_fields_record_their_sizes() {
    means(
        "f.lists %0#0[] (%0#1, %0#2) : index[] (i32, f32)",
        r#""f.lists"(%0#0, %0#1, %0#2) <{operandSegmentSizes = array<i32: 1, 0, 2>}> : (index, i32, f32) -> ()"#,
    );
    round_trips("f.lists %0#0[%0#1] () {a} : index[i32] ()");
    fails(
        "f.lists %0#0[%0#1] () : index[] ()",
        "got 1 operands and 0 types",
    );
    fails(
        "f.lists %0#0[%0#1, %0#1] () : index[i32] ()",
        "expected ']'",
    );
}

#[test]
fn result_fields_record_their_sizes() {
    means(
        "%1:3 = f.split(i1) (i8, i16)",
        r#"%1:3 = "f.split"() <{resultSegmentSizes = array<i32: 1, 2>}> : () -> (i1, i8, i16)"#,
    );
}

#[test]
fn whole_lists_are_shared_among_fields() {
    round_trips("%1 = f.whole %0#0 : (index) -> i1");
    round_trips("%1:2 = f.whole %0#0, %0#1 : (index, i32) -> (i1, () -> ())");
    round_trips("%1 = f.whole %0#0 : (index) -> (() -> ())");
    round_trips("f.flat %0#0, %0#1 {operandSegmentSizes = array<i32: 1, 1>}");
    fails(
        "f.flat %0#0 {operandSegmentSizes = array<i32: 1, 1>}",
        "adds up to 1",
    );
    fails("f.whole : () -> i1", "cannot share 0 operands");
    fails(
        "f.whole %0#0 : (index, index) -> i1",
        "got 1 operands and 2 types",
    );
}

#[test]
fn groups_follow_their_anchors() {
    means(
        "f.groups mild warm",
        r#""f.groups"() <{count = 1 : i32}> : () -> ()"#,
    );
    means(
        r#"f.groups "l" count 2 hot cold(%0#1 : i32)"#,
        r#""f.groups"(%0#1) <{cold, count = 2 : i32, hot, label = "l"}> : (i32) -> ()"#,
    );
    prints_as("f.groups count 1 mild warm", "f.groups mild warm");
    fails("f.groups warm", "expected 'mild'");
}

#[test]
fn clauses_come_in_any_order_but_once() {
    round_trips("f.clauses");
    prints_as(
        "f.clauses mode(slow) nowait size(%0#0)",
        "f.clauses size(%0#0) nowait mode(slow)",
    );
    fails("f.clauses mode()", "expected Mode to be one of");
    fails(
        "f.clauses nowait nowait",
        "`nowait` clause can appear at most once",
    );
}

#[test]
fn attributes_leave_out_what_their_constraint_says() {
    round_trips(r#"f.values @"a b" -1 255 1.500000e+00 true [1, -2] array<i32: 3> @g 4 : i8"#);
    round_trips("f.values @a 0 0 0.000000e+00 false [] array<i32> @g [unit]");
    fails(
        "f.values @a 0 0 0.0 true [unit]",
        "expected a number of type 'i64'",
    );
    fails(
        "f.values @a 0 0 0.0 true [] array<i32> @g::@h 1",
        "flat symbol reference attribute",
    );
}

#[test]
fn enums_are_keywords() {
    means(
        "f.enums slow, read,  x wrap<nsw, nuw>",
        r#""f.enums"() <{access = 1 : i32, axis = #f<axis x>, mode = 1 : i32, wrap = #f.wrap<nsw, nuw>}> : () -> ()"#,
    );
    round_trips(r#"f.enums "very slow", "read|write",  y"#);
    prints_as(
        r#"f.enums "fast", none, #f<axis x> wrap #f.wrap<none>"#,
        r#"f.enums fast, "none",  x"#,
    );
    fails(
        "f.enums quick, read, x",
        "expected Mode to be one of: fast, slow, very slow",
    );
    fails(
        "f.enums fast, read, x wrap<nsw, big>",
        "expected Wrap to be one of",
    );
    fails(
        r#""f.enums"() <{access = 4 : i32, axis = #f<axis x>, mode = 1 : i32}> : () -> ()"#,
        "attribute 'access' failed to satisfy constraint",
    );
}

#[test]
fn own_types_lose_their_prefix_unless_qualified() {
    means(
        "%1:3 = f.boxes <i1>, !f.box<f32>",
        r#"%1:3 = "f.boxes"() : () -> (!f.box<i1>, !f.box<f32>, !f.token)"#,
    );
    prints_as(
        "%1:3 = f.boxes !f.box<i1>, !f.box<i1>",
        "%1:3 = f.boxes <i1>, !f.box<i1>",
    );
}

#[test]
fn dictionaries_show_what_the_format_does_not() {
    prints_as("f.loose attributes {a = 0 : i32}", "f.loose");
    round_trips("f.loose attributes {a = 1 : i32, aa, b = 2 : i32}");
    round_trips("f.props 1");
    round_trips("f.props 1 <{a = 1 : i32, b = 2 : i32}> {c}");
}

#[test]
fn regions_get_and_lose_their_terminators() {
    round_trips("f.regions {\n}");
    round_trips("f.regions {\n} else {\n  f.loose\n} cases {\n}, {\n} {a}");
    assert_eq!(
        print(&parse("f.regions {}").unwrap(), true)
            .matches("f.end")
            .count(),
        1
    );
    round_trips("f.all_regions {\n  f.end\n}, {\n}");
}

#[test]
fn successors_are_read_by_field_or_together() {
    let blocks =
        "^bb1:  // 2 preds: ^bb0, ^bb1\n  f.all_jumps ^bb1, ^bb2\n^bb2:  // 2 preds: ^bb0, ^bb1";
    round_trips(&format!(
        "f.all_regions {{\n  f.jump ^bb1[^bb2]\n{blocks}\n  f.end\n}}, {{\n}}"
    ));
}

#[test]
fn types_follow_from_traits_and_derived_fields() {
    means(
        "%1 = f.same %0#1, %0#1 : i32",
        r#"%1 = "f.same"(%0#1, %0#1) : (i32, i32) -> i32"#,
    );
    means(
        "%1 = f.match 1 : i8",
        r#"%1 = "f.match"() <{value = 1 : i8}> : () -> i8"#,
    );
    means(
        "%1 = f.pick %0#3, %0#2, %0#2 : tensor<2xf32>",
        r#"%1 = "f.pick"(%0#3, %0#2, %0#2) : (tensor<2xf32>, f32, f32) -> f32"#,
    );
    fails(
        "f.match [1]",
        "cannot infer the type of 'result' from 'value', which has no type",
    );
    fails(
        "f.pick %0#2, %0#2, %0#2 : f32",
        "from 'from', which is 'f32'",
    );
    fails(
        r#""f.pick"(%0#3, %0#2, %0#2) : (tensor<2xf32>, f32, f32) -> i1"#,
        "all of {default, result} have same type: expected 'f32', but got 'i1'",
    );
}

#[test]
fn an_infer_hook_sees_only_valid_operands() {
    means(
        "%1 = f.pair %0#1 : i32",
        r#"%1 = "f.pair"(%0#1) : (i32) -> i64"#,
    );
    fails(
        "f.pair %0#0 : index",
        "operand #0 must be integer, but got 'index'",
    );
}

#[test]
fn builders_infer_as_the_parser_does() {
    let mut ir = parse("").unwrap();
    let block = ir.module_block();
    let values = ir.block(block).first().unwrap().results().id_list();
    let mut b = Builder::new(&mut ir, Position::End(block), Loc::UNKNOWN);
    let built = [
        PickOp::build(&mut b, values[3], values[2], values[2]),
        MatchOp::build(&mut b, Attr::int(Type::I8, 1)),
        PairOp::build(&mut b, values[1]),
    ];
    assert_eq!(
        built.map(|value| ir.ty(value)),
        [Type::F32, Type::I8, Type::I64]
    );
    ir.verify().unwrap();
}

#[test]
fn custom_directives_call_rust_functions() {
    means(
        "%1 = f.slice(2, %0#0) of f32",
        r#"%1 = "f.slice"(%0#0) <{fixed = array<i64: 2, -9223372036854775808>}> : (index) -> tensor<2x?xf32>"#,
    );
    for branch in ["always ^bb1 {a}", "%0#1 : i32 ^bb1 {a} {\n    f.end\n  }"] {
        let blocks = format!("f.branch {branch}\n^bb1:  // pred: ^bb0\n  f.end");
        round_trips(&format!("f.all_regions {{\n  {blocks}\n}}, {{\n}}"));
    }
    round_trips("f.tagged 3");
    round_trips("f.tagged untagged");
}

#[test]
fn a_faulty_format_made_at_run_time_leaves_the_generic_form() {
    static FAULTY: OpDef = OpDef {
        syntax: Syntax::Format {
            text: "$missing attr-dict",
            directives: &[],
        },
        ..OpDef::new("loaded.op")
    };
    static LOADED: DialectDef = DialectDef {
        ops: &[&FAULTY],
        ..DialectDef::new("loaded")
    };
    let context = Context::builder().dialect(&LOADED).build();
    let generic = r#""loaded.op"() {a} : () -> ()"#;
    assert!(
        Ir::parse(&context, "test", generic)
            .unwrap()
            .to_string()
            .contains(generic)
    );
    let error = Ir::parse(&context, "test", "loaded.op").unwrap_err();
    assert_eq!(
        error.notes()[0].message(),
        "there is no field named `missing`"
    );
}

#[test]
fn no_truncated_text_panics() {
    let text = r#"f.groups "l" count 2 hot cold(%0#1 : i32) f.enums slow, "read|write", x wrap<nsw, nuw>
        f.values @a 0 0 0.0 false [1, 2] array<i32> @g [unit] f.boxes <i1>, !f.box<f32> f.slice(2, %0#0) of f32"#;
    let accepted = (0..=text.len())
        .filter(|&end| parse(&text[..end]).is_ok())
        .count();
    assert!(parse(text).is_ok() && accepted < text.len() / 4);
}
