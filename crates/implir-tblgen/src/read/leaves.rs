//! The C++ tests that predicates are made of.

use implir_ir::FloatFormat;

use super::predicates::Check;
use super::{Reader, cpp};
use crate::model::catalogue::{self, ATTRS, TYPES};
use crate::model::{Arg, Expr, Subject};

const TYPE_CLASSES: &[(&str, &str)] = &[
    ("Type", "AnyType"),
    ("IntegerType", "AnyInteger"),
    ("IndexType", "Index"),
    ("FloatType", "AnyFloat"),
    ("NoneType", "NoneType"),
    ("BFloat16Type", "BF16"),
    ("FloatTF32Type", "TF32"),
    ("ComplexType", "AnyComplex"),
    ("TupleType", "AnyTuple"),
    ("FunctionType", "FunctionType"),
];

const SHAPED_CLASSES: &[(&str, &str)] = &[
    ("ShapedType", "AnyShaped"),
    ("TensorType", "AnyTensor"),
    ("RankedTensorType", "AnyRankedTensor"),
    ("UnrankedTensorType", "AnyUnrankedTensor"),
    ("MemRefType", "AnyMemRef"),
    ("UnrankedMemRefType", "AnyUnrankedMemRef"),
    ("BaseMemRefType", "AnyRankedOrUnrankedMemRef"),
    ("VectorType", "AnyVectorOfAnyRank"),
    ("FixedVectorType", "AnyFixedVectorOfAnyRank"),
    ("ScalableVectorType", "AnyScalableVectorOfAnyRank"),
];

/// The attribute classes whose constraint has another name.
const ATTR_CLASSES: &[(&str, &str)] = &[
    ("Attribute", "AnyAttr"),
    ("IntegerAttr", "APIntAttr"),
    ("StringAttr", "StrAttr"),
];

const TYPE_METHODS: &[(&str, &str)] = &[
    ("isIndex()", "Index"),
    ("isBF16()", "BF16"),
    ("isTF32()", "TF32"),
    ("isInteger()", "AnyInteger"),
    ("isSignlessInteger()", "AnySignlessInteger"),
    ("isSignedInteger()", "AnySignedInteger"),
    ("isUnsignedInteger()", "AnyUnsignedInteger"),
    ("isSignlessIntOrIndex()", "AnySignlessIntegerOrIndex"),
];

const ATTR_METHODS: &[(&str, &str)] = &[
    ("getValue().isStrictlyPositive()", "IntPositive"),
    ("getValue().isPowerOf2()", "IntPowerOf2"),
];

/// Tests that end in a number.
const ATTR_BOUNDS: &[(&str, &str)] = &[
    ("getInt()>=", "IntMinValue"),
    ("getInt()<=", "IntMaxValue"),
    ("getInt()!=", "IntNEQValue"),
    ("size()==", "ArrayCount"),
    ("size()>=", "ArrayMinCount"),
    ("size()<=", "ArrayMaxCount"),
];

fn look_up(table: &[(&str, &'static str)], key: &str) -> Option<Expr> {
    table
        .iter()
        .find(|entry| entry.0 == key)
        .map(|entry| Expr::plain(entry.1))
}

pub(super) fn is_shaped_class(class: &str) -> bool {
    look_up(SHAPED_CLASSES, class).is_some()
}

/// The float type of a class such as `Float8E5M2Type`.
pub(super) fn float_of_class(class: &str) -> Option<FloatFormat> {
    FloatFormat::from_name(&match class {
        "BFloat16Type" => "bf16".to_owned(),
        "FloatTF32Type" => "tf32".to_owned(),
        _ => format!("f{}", cpp::between(class, "Float", "Type")?),
    })
}

impl Reader<'_> {
    pub(super) fn leaf(&mut self, code: &str, subject: Subject, is_builtin: bool) -> Option<Check> {
        if code == "true" {
            return Some(Check::exact(Expr::anything(subject)));
        } else if let Some(classes) = cpp::between(code, "isa<", ">($_self)") {
            return self.any_class(classes, subject, is_builtin);
        } else if let Some(classes) = cpp::between(code, "!isa<", ">($_self)") {
            let check = self
                .any_class(classes, subject, is_builtin)
                .filter(|check| check.is_exact);
            return Some(check?.map(|excluded| Expr::Not(excluded.into())));
        }
        match subject {
            Subject::Type => type_test(code, is_builtin),
            Subject::Attr => self.attr_test(code),
        }
    }

    fn any_class(&mut self, classes: &str, subject: Subject, is_builtin: bool) -> Option<Check> {
        let parts: Vec<_> = classes
            .split(',')
            .map(|class| self.class(class, subject, is_builtin))
            .collect::<Option<_>>()?;
        let is_exact = parts.iter().all(|part| part.is_exact);
        let expr = Expr::any(subject, parts.into_iter().map(|part| part.expr));
        Some(Check {
            is_exact,
            ..Check::exact(expr)
        })
    }

    /// The constraint that stands for `isa<class>`.
    pub(super) fn class(
        &mut self,
        class: &str,
        subject: Subject,
        is_builtin: bool,
    ) -> Option<Check> {
        let builtin = match subject {
            Subject::Type => look_up(TYPE_CLASSES, class)
                .or_else(|| look_up(SHAPED_CLASSES, class))
                .or_else(|| {
                    Some(Expr::Known(
                        "TypeNamed",
                        Arg::Text(float_of_class(class)?.name().to_owned()),
                    ))
                }),
            // A dialect's attribute may implement these interfaces.
            Subject::Attr if matches!(class, "TypedAttr" | "ElementsAttr") => return None,
            Subject::Attr => look_up(ATTR_CLASSES, class)
                .or_else(|| Some(Expr::plain(catalogue::plain(ATTRS, class)?.0))),
        };
        let is_shadowed = self
            .def_of_class(class)
            .is_some_and(|def| def.is_own && def.name.is_some());
        match builtin.filter(|_| !is_shadowed) {
            Some(expr) => Some(Check::exact(expr).on_shape(is_builtin || class != "ShapedType")),
            None => match self
                .def_of_class(class)
                .filter(|def| def.subject == subject)
            {
                Some(def) => self.def_constraint(&def).map(Check::exact),
                None if subject == Subject::Attr => {
                    let info = self.enum_of_class(class.strip_suffix("Attr")?)?;
                    let item = self
                        .integer_enum(Some(info).filter(|info| info.flag("genSpecializedAttr"))?);
                    item.map(|item| Check::exact(Expr::Item(item)))
                }
                None => None,
            },
        }
    }

    fn attr_test(&mut self, code: &str) -> Option<Check> {
        if let Some(class) = cpp::between(code, "isa<", ">(cast<TypeAttr>($_self).getValue())") {
            return Some(self.class(class, Subject::Type, false)?.map(
                |held| match held.is_anything() {
                    true => Expr::plain("TypeAttr"),
                    false => Expr::around("TypeAttrOf", held),
                },
            ));
        } else if let Some(list) = cpp::between(
            code,
            "is_contained(",
            ",cast<IntegerAttr>($_self).getInt())",
        ) {
            return Some(Check::exact(Expr::Known(
                "IntIsOneOf",
                Arg::Numbers(cpp::integers(list)?),
            )));
        } else if code == "!cast<IntegerAttr>($_self).getValue().isNegative()" {
            return Some(Check::exact(Expr::plain("IntNonNegative")));
        } else if code == "isa<IndexType>(cast<IntegerAttr>($_self).getType())" {
            return Some(Check::exact(Expr::around(
                "TypedAttrOf",
                Expr::plain("Index"),
            )));
        } else if let Some((_, test)) = code
            .strip_prefix("all_of(cast<Dense")
            .and_then(|rest| rest.split_once(">($_self).asArrayRef(),"))
        {
            let tests = [
                ("[&](autov){returnv>0;})", "DenseArrayStrictlyPositive"),
                ("[&](autov){returnv>=0;})", "DenseArrayNonNegative"),
            ];
            return look_up(&tests, test).map(Check::exact);
        } else if cpp::between(
            code,
            "is_sorted(cast<Dense",
            "ArrayAttr>($_self).asArrayRef())",
        )
        .is_some()
        {
            return Some(Check::exact(Expr::plain("DenseArraySorted")));
        }
        let (class, test) = cpp::member_of_self(code)?;
        if let Some(test) = test.strip_prefix("getType().") {
            let own = match test.strip_prefix("getElementType().") {
                Some(test) => Expr::around("ShapedOf", type_method(test)?),
                None => type_method(test).or_else(|| shape_test(test))?,
            };
            return Some(Check::exact(Expr::around("TypedAttrOf", own)));
        }
        let bound = |&(start, name): &(&str, _)| {
            Some(Expr::Known(
                name,
                Arg::Number(cpp::integer(test.strip_prefix(start)?)?),
            ))
        };
        let known = look_up(ATTR_METHODS, test).or_else(|| ATTR_BOUNDS.iter().find_map(bound));
        known
            .filter(|_| matches!(class, "IntegerAttr" | "ArrayAttr" | "DenseArrayAttr"))
            .map(Check::exact)
    }
}

fn type_test(code: &str, is_builtin: bool) -> Option<Check> {
    if code == "$_self.hasTrait<ValueSemantics>()" {
        let containers = ["AnyTensor", "AnyVectorOfAnyRank"].map(Expr::plain);
        return Some(Check::exact(Expr::any(Subject::Type, containers)).on_shape(is_builtin));
    } else if let Some(method) = code.strip_prefix("$_self.") {
        return type_method(method).map(Check::exact);
    }
    let (class, test) = cpp::member_of_self(code).filter(|(class, _)| is_shaped_class(class))?;
    let expr = match (class, test) {
        ("VectorType", "getRank()>0") => Expr::plain("AnyVectorOfNonZeroRank"),
        ("MemRefType", "isStrided()") => Expr::plain("AnyStridedMemRef"),
        _ => shape_test(test)?,
    };
    Some(Check::exact(expr).on_shape(is_builtin || class != "ShapedType"))
}

fn shape_test(test: &str) -> Option<Expr> {
    let number =
        |start: &str| cpp::integer(test.strip_prefix(start)?).filter(|number| *number >= 0);
    let one_of = |name, number| Expr::Known(name, Arg::Numbers(vec![number]));
    let min_rank = |rank| Expr::Known("HasMinRank", Arg::Number(rank));
    let shape = || {
        cpp::integers(test.strip_prefix("getShape()==")?)
            .filter(|shape| shape.iter().all(|size| *size >= 0))
    };
    match test {
        "hasRank()" => Some(min_rank(0)),
        "hasStaticShape()" => Some(Expr::plain("HasStaticShape")),
        _ => (number("getRank()==").map(|rank| one_of("HasRank", rank)))
            .or_else(|| number("getRank()>=").map(min_rank))
            .or_else(|| Some(min_rank(number("getRank()>")?.checked_add(1)?)))
            .or_else(|| number("getNumElements()==").map(|count| one_of("HasLength", count)))
            .or_else(|| Some(Expr::Known("HasShape", Arg::Numbers(shape()?)))),
    }
}

fn type_method(method: &str) -> Option<Expr> {
    let known = |name: String| Some(Expr::plain(catalogue::plain(TYPES, &name)?.0));
    let width = |start| {
        cpp::integer(cpp::between(method, start, ")")?).filter(|width| (0..1 << 24).contains(width))
    };
    let sized = |(start, family): (_, &'static str)| {
        let width = width(start)?;
        Some(known(format!("{family}{width}")).unwrap_or(Expr::Known(family, Arg::Number(width))))
    };
    let families = [
        ("isSignlessInteger(", "I"),
        ("isSignedInteger(", "SI"),
        ("isUnsignedInteger(", "UI"),
    ];
    (look_up(TYPE_METHODS, method).or_else(|| families.into_iter().find_map(sized)))
        .or_else(|| {
            Some(Expr::Known(
                "AnyIntOfWidths",
                Arg::Numbers(vec![width("isInteger(")?]),
            ))
        })
        .or_else(|| known(format!("F{}", cpp::between(method, "isF", "()")?)))
}
