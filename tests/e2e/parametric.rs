//! A dialect's own types, attributes, enums and constraints.

use implir::prelude::*;

value_trait! {
    trait Storable {}
    trait HasSize implies Storable {
        fn size(&self) -> i64;
    }
}

dialect! {
    dialect p;

    enum Order "order" { RowMajor, ColumnMajor = 5, Tiled }
    enum Level: I8 { Low, High = 255 }
    bits Math "math" separator "," { NONE = 0, NNAN, NINF, NSZ, FINITE = 3, FAST = 7 }

    constraint Wide: Type "a wide integer" = is_wide;
    constraint Matrix: Type = TensorOf<F32 | F64> & HasRank<[2]>;
    constraint Count: Attr = I64Attr & IntPositive & IntMaxValue<8>;

    type TokenType "token";
    type ArrayType "array" [HasSize] {
        params { length: Count, element: TypeAttrOf<AnyInteger | AnyFloat> }
        format "`<` $length `x` $element `>`"
        verify verify_array
    }
    type RecordType "record" {
        params { members: Variadic<TypeAttr>, label: Optional<StrAttr>, align: I64Attr = 8, packed: UnitAttr }
        format "`<` (`packed` $packed^)? `(` $members `)` (`,` struct($label, $align)^)? `>`"
    }
    type PlainType "plain" {
        params { sizes: Variadic<I64Attr>, first: I32Attr = 1, second: I32Attr = 2, order: Optional<Order> }
    }
    type NestType "nest" { params { inner: Optional<TypeAttrOf<NestType>> } }
    type RangeType "range" { params { low: I64Attr, high: I64Attr } parse parse_range print print_range }
    type HexType "hex" { params { value: I64Attr } format "`<` custom<Hex>($value) `>`" }
    attr LayoutAttr "layout" [Storable] {
        params { tiles: Variadic<I64Attr>, order: Order, level: Level = Level::Low }
        format "`<` struct(params) `>`"
    }

    op UseOp "use" {
        operands { x: Optional<Matrix | Wide> }
        attributes { layout: Optional<LayoutAttr>, count: Count = 1 }
        format "($layout^)? attr-dict (`(` $x^ `:` type($x) `)`)?"
    }
}

impl Storable for LayoutAttr {}
impl Storable for ArrayType {}
impl HasSize for ArrayType {
    fn size(&self) -> i64 {
        self.length() * i64::from(self.element().bit_width().unwrap() / 8)
    }
}

fn is_wide(ty: Type) -> bool {
    ty.is_integer() && ty.bit_width() > Some(32)
}

fn verify_array(array: ArrayType) -> std::result::Result<(), String> {
    match array.element() {
        Type::I1 => Err("bits have no address".into()),
        _ => Ok(()),
    }
}

fn parse_range(p: &mut Parser) -> Result<RangeType> {
    p.expect("<")?;
    let low = p.integer()?;
    let high = if p.eat_keyword("to") {
        p.integer()?
    } else {
        low
    };
    p.expect(">")?;
    Ok(RangeType::new(low, high))
}

fn print_range(p: &mut Printer, range: RangeType) {
    p.text(&format!("<{} to {}>", range.low(), range.high()));
}

fn parse_hex(p: &mut Parser) -> Result<Attr> {
    p.integer().map(I64Attr::encode)
}

fn print_hex(p: &mut Printer, value: Attr) {
    p.text(&format!("{:#x}", value.as_i64().unwrap()));
}

fn parse_module(text: &str) -> std::result::Result<Ir, String> {
    let context = Context::builder().dialect(&DIALECT).build();
    Ir::parse(&context, "test", text).map_err(|error| error.message().into())
}

fn parse(text: &str) -> std::result::Result<Attr, String> {
    let ir = parse_module(&format!("module attributes {{t.value = {text}}} {{}}"))?;
    Ok(ir.module().attr("t.value").unwrap())
}

#[track_caller]
fn prints_as(written: &str, printed: &str) {
    let attr = parse(written).unwrap();
    assert_eq!(attr.to_string(), printed);
    assert_eq!(parse(printed), Ok(attr));
}

#[track_caller]
fn round_trips(text: &str) {
    prints_as(text, text);
}

#[track_caller]
fn fails(text: &str, message: &str) {
    let error = parse(text).unwrap_err();
    assert!(error.contains(message), "{error}");
}

#[test]
fn parameters_follow_the_format() {
    round_trips("!p.token");
    round_trips("!p.array<4 x f32>");
    round_trips("!p.record<()>");
    round_trips(r#"!p.record<packed(i1, !p.record<(f32)>), label = "a", align = 2>"#);
    prints_as(
        r#"!p.record<(i1), align = 8, label = "a">"#,
        r#"!p.record<(i1), label = "a">"#,
    );
    prints_as("!p.record<(i1), align = 8>", "!p.record<(i1)>");
}

#[test]
fn unnamed_parameters_keep_their_places() {
    round_trips("!p.plain<[]>");
    round_trips("!p.plain<[4, 5], 7>");
    round_trips("!p.plain<[4], 1, 7>");
    prints_as("!p.plain<[], 1, 2>", "!p.plain<[]>");
    prints_as("!p.plain<[], <tiled>>", "!p.plain<[], 1, 2, <tiled>>");
}

#[test]
fn named_parameters_come_in_any_order_but_once() {
    prints_as(
        "#p.layout<level = high, tiles = 2, 4, order = #p.order<tiled>>",
        "#p.layout<tiles = 2, 4, order = <tiled>, level = high>",
    );
    fails("#p.layout<tiles = 2>", "parameter 'order' is missing");
    fails(
        "#p.layout<tiles = 2, tiles = 2>",
        "parameter 'tiles' is given twice",
    );
    fails("#p.layout<tile = 2>", "there is no parameter 'tile'");
    fails("#p.layout<tiles = >", "expected a value for 'tiles'");
}

#[test]
fn own_code_reads_and_writes_parameters() {
    prints_as("!p.range<3>", "!p.range<3 to 3>");
    prints_as("!p.hex<255>", "!p.hex<0xff>");
}

#[test]
fn parameters_are_verified() {
    fails(
        "!p.array<9 x f32>",
        "whose value is positive and whose maximum value is 8, but got 9",
    );
    fails(
        "!p.array<1 x index>",
        "must be type attribute of integer or floating-point",
    );
    fails(
        "!p.array<1 x i1>",
        "invalid 'p.array': bits have no address",
    );
    assert!(ArrayType::new(0, Type::F32).verify().is_err());
    assert!(ArrayType::new(1, Type::F32).verify().is_ok());
}

#[test]
fn deep_nesting_is_an_error() {
    round_trips("!p.nest<<<>>>");
    assert!(
        parse(&format!(
            "!p.nest{}{}",
            "<".repeat(1 << 20),
            ">".repeat(1 << 20)
        ))
        .is_err()
    );
}

#[test]
fn wrappers_build_and_read() {
    let record = RecordType::new(&[Type::I1, Type::F32], None, 4, true);
    let parsed = parse("!p.record<packed(i1, f32), align = 4>")
        .unwrap()
        .as_type()
        .unwrap();
    assert_eq!(RecordType::cast(parsed), Some(record));
    assert_eq!(ArrayType::cast(parsed), None);
    assert!(record.members().eq([Type::I1, Type::F32]));
    assert_eq!(
        (record.label(), record.align(), record.packed()),
        (None, 4, true)
    );
}

#[test]
fn traits_and_their_implications_are_found_at_run_time() {
    let array = *ArrayType::new(3, Type::I16);
    assert_eq!(array.interface::<dyn HasSize>().unwrap().size(), 6);
    assert!(array.has_trait::<dyn Storable>());
    assert!(!TokenType::new().has_trait::<dyn Storable>() && !Type::I1.has_trait::<dyn Storable>());
    let layout = *LayoutAttr::new(&[], Order::Tiled, Level::Low);
    assert!(layout.has_trait::<dyn Storable>() && !layout.has_trait::<dyn HasSize>());
}

#[test]
fn plain_enums_convert() {
    assert_eq!(
        (Order::Tiled.value(), Order::ColumnMajor.keyword()),
        (6, "column_major")
    );
    assert_eq!(Order::from_keyword("row_major"), Some(Order::RowMajor));
    assert_eq!(
        Order::decode(parse("#p.order<tiled>").unwrap()),
        Some(Order::Tiled)
    );
    assert_eq!(Level::decode(Level::High.into()), Some(Level::High));
    assert_eq!(Level::decode(Attr::int(Type::I32, 0)), None);
    assert_eq!(Order::decode(Math::NONE.into()), None);
}

#[test]
fn bit_enums_prefer_their_groups() {
    round_trips("#p.math<none>");
    prints_as("#p.math<nsz, nnan>", "#p.math<nnan,nsz>");
    prints_as("#p.math<ninf,nnan>", "#p.math<finite>");
    prints_as("#p.math<finite,nsz>", "#p.math<fast>");
    assert_eq!((!Math::NINF).to_string(), "nnan,nsz");
    assert!(Math::FAST.contains(Math::NNAN | Math::NSZ) && (Math::FINITE & Math::NSZ).is_empty());
    assert_eq!(Math::from_value(8), None);
}

#[test]
fn an_op_reads_an_optional_attribute_with_or_without_its_prefix() {
    for text in [
        "p.use <order = <tiled>>",
        "p.use #p.layout<order = <tiled>>",
    ] {
        let ir = parse_module(text).unwrap();
        let op = ir
            .block(ir.module_block())
            .first()
            .unwrap()
            .cast::<UseOp>()
            .unwrap();
        assert_eq!(
            (op.layout().unwrap().order(), op.count()),
            (Order::Tiled, 1)
        );
        assert_eq!(op.to_string().trim_end(), "p.use <order = <tiled>>");
    }
}

#[test]
fn constraints_compose_and_describe_themselves() {
    assert!(Matrix.accepts(Type::tensor(&[2, DYNAMIC], Type::F64)));
    assert!(!Matrix.accepts(Type::tensor(&[2], Type::F64)));
    assert!(!Matrix.accepts(Type::memref(&[2, 2], Type::F64)));
    assert!(Wide.accepts(Type::I64) && !Wide.accepts(Type::I32));
    assert_eq!(
        UseOp::DEF.operands[0].constraint.to_string(),
        "tensor of 32-bit float or 64-bit float values with rank 2 or a wide integer"
    );
}

#[test]
fn the_catalogue_tells_near_misses_apart() {
    let types = [
        (I(4), "i4", "si4"),
        (UI8, "ui8", "i8"),
        (AnyI(8), "si8", "si16"),
        (F80, "f80", "f128"),
        (BoolLike, "vector<2xi1>", "memref<2xi1>"),
        (SignlessIntegerLike, "tensor<*xi8>", "index"),
        (SignlessIntegerOrIndexLike, "vector<2xindex>", "ui8"),
        (Like(&BF16), "tensor<2xbf16>", "f16"),
        (AnyMemRef, "memref<f32>", "memref<*xf32>"),
        (AnyStaticShapeTensor, "tensor<2xf32>", "tensor<?xf32>"),
        (
            AnyStridedMemRef,
            "memref<4xf32, strided<[2]>>",
            "memref<4xf32, affine_map<(i) -> (i mod 2)>>",
        ),
        (AnyVectorOfNonZeroRank, "vector<1xf32>", "vector<f32>"),
        (FixedVectorOf(&F32), "vector<2xf32>", "vector<[2]xf32>"),
        (Complex(&F32), "complex<f32>", "complex<f64>"),
        (TupleOf(&Index), "tuple<index, index>", "tuple<index, i1>"),
        (HasLength(&[4]), "vector<2x2xf32>", "vector<2xf32>"),
        (Constraint::unless(&AnyShaped), "f32", "vector<f32>"),
    ];
    for (constraint, good, bad) in types {
        let [good, bad] = [good, bad].map(|text| parse(text).unwrap().as_type().unwrap());
        assert!(
            constraint.accepts(good) && !constraint.accepts(bad),
            "{constraint}"
        );
        assert!(
            constraint
                .build(&Context::default())
                .is_none_or(|built| built == good),
            "{constraint}"
        );
    }
    let attrs = [
        (I32Attr, "1 : i32", "1"),
        (UI64Attr, "18446744073709551615 : ui64", "1"),
        (F32Attr, "1.0 : f32", "1.0"),
        (TypedAttr, "dense<1> : tensor<i8>", "[1]"),
        (
            I32ElementsAttr,
            "dense<1> : vector<2xi32>",
            "dense<1> : vector<2xi64>",
        ),
        (ArrayOf(&BoolAttr), "[true]", "[true, 1]"),
        (DenseI8ArrayAttr, "array<i8: 1>", "array<i16: 1>"),
        (IntPositive, "18446744073709551615 : ui64", "0"),
        (IntPowerOf2, "8", "6"),
        (IntIsOneOf(&[1, 3]), "3", "2"),
        (ArrayMinCount(2), "array<i32: 1, 2>", "[1]"),
        (
            DenseArrayStrictlySorted,
            "array<i64: 1, 2>",
            "array<i64: 1, 1>",
        ),
    ];
    for (constraint, good, bad) in attrs {
        let [good, bad] = [good, bad].map(|text| parse(text).unwrap());
        assert!(
            constraint.accepts(good) && !constraint.accepts(bad),
            "{constraint}"
        );
    }
}
