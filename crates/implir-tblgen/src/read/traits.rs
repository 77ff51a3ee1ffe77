//! An op's traits. One that implir cannot honour keeps only its name, and no pass acts on it.

use std::collections::HashSet;

use implir_ir::traits as ours;
use implir_ir::{Part, ShapeRule, Trait as _, TraitDef};
use implir_ods::{Arity, snake_case};

use super::ops::Draft;
use super::{Reader, cpp, names};
use crate::dump::Record;
use crate::model::{Arg, Expr, Gap, Op, Trait, TraitArgument};

macro_rules! table {
    ($($same:ident)*; $($theirs:literal $ours:ident)*) => {
        &[$((stringify!($same), ours::$same::DEF),)* $(($theirs, ours::$ours::DEF),)*]
    };
}

/// MLIR's traits that mean the same in implir and have no code, by their names in C++.
static SHARED: &[(&str, &TraitDef)] = table! {
    AffineScope AutomaticAllocationScope ResultsBroadcastableShape ConstantLike ResultsAreFloatLike
    SameTypeOperands SameOperandsShape SameOperandsElementType SameOperandsAndResultShape
    SameOperandsAndResultElementType SameOperandsAndResultRank SameOperandsAndResultType
    MemRefsNormalizable Elementwise Scalarizable Vectorizable Tensorizable SingleBlock NoTerminator
    NoRegionArguments HasOnlyGraphRegion FirstAttrDerivedResultType SameVariadicOperandSize
    SameVariadicResultSize AttrSizedOperandSegments AttrSizedResultSegments ReturnLike SymbolTable
    Convergent;
    "IsCommutative" Commutative
    "IsIdempotent" Idempotent
    "IsInvolution" Involution
    "IsIsolatedFromAbove" IsolatedFromAbove
    "IsTerminator" Terminator
    "HasRecursiveMemoryEffects" RecursiveMemoryEffects
    "AlwaysSpeculatableImplTrait" AlwaysSpeculatable
    "RecursivelySpeculatableImplTrait" RecursivelySpeculatable
    "SymbolOpInterface" Symbol
};

/// The traits of a record, with lists opened and with the bases of interfaces.
pub(super) fn flatten(record: Record<'_>) -> Vec<Record<'_>> {
    let (mut flat, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<_> = record.records("traits").into_iter().rev().collect();
    while let Some(next) = pending.pop() {
        if seen.insert(next.name) {
            let is_list = next.is("TraitList");
            pending.extend(
                next.records(if is_list { "traits" } else { "baseInterfaces" })
                    .into_iter()
                    .rev(),
            );
            flat.extend((!is_list).then_some(next));
        }
    }
    flat
}

/// The path of a trait's C++ class from `mlir` or `mlir::OpTrait`, and its template arguments.
fn class(used: Record<'_>) -> (String, String) {
    let written = used.text("trait");
    let scope = if written.starts_with("::") {
        String::new()
    } else {
        used.text("cppNamespace")
    };
    let path = cpp::normalize(&format!("{scope}::{written}").replace("::::", "::"));
    let path = path
        .trim_start_matches("OpTrait::")
        .trim_end_matches("::Trait")
        .trim_end_matches("::Impl");
    let (name, arguments) = path
        .strip_suffix('>')
        .and_then(|path| path.split_once('<'))
        .unwrap_or((path, ""));
    (name.to_owned(), arguments.to_owned())
}

/// The name that a trait is asked for by.
pub(super) fn short_name(used: Record<'_>) -> String {
    match cpp::last_segment(&class(used).0) {
        "" => used.text("summary"),
        name => name.to_owned(),
    }
}

/// Whether the trait is MLIR's own of this name.
pub(super) fn is_mlir(used: Record<'_>, name: &str) -> bool {
    class(used).0 == name
}

impl<'d> Reader<'d> {
    pub(super) fn read_traits(&mut self, draft: &mut Draft<'d>, is_inlinable: bool) {
        for used in draft.traits.clone() {
            if !used.has_text("trait") || super::effects::accounts_for(draft, used) {
                continue;
            }
            let (class, arguments) = class(used);
            match self.counterpart(draft, used, &class, &arguments, is_inlinable) {
                Some(known) => draft.add(known),
                None => draft.keep_name(cpp::last_segment(&class)),
            }
        }
        while let Some(at) = draft
            .op
            .traits
            .iter()
            .position(|used| !fits(&draft.op, used))
        {
            let misfit = draft.op.traits.remove(at);
            draft.keep_name(misfit.def.name);
        }
        let op = &draft.op;
        let is_exit =
            op.has::<ours::Terminator>() && op.results.is_empty() && op.successors.is_empty();
        if is_inlinable && is_exit && op.mnemonic == "return" && op.operands.len() <= 1 {
            draft.add(Trait::of::<ours::ReturnLike>());
        }
        if draft.op.has::<ours::FunctionOpInterface>() {
            draft
                .op
                .cpp_traits
                .retain(|name| name != "CallableOpInterface");
        }

        for name in draft.op.cpp_traits.clone() {
            draft.omit(Gap::Trait, name);
        }
    }

    fn counterpart(
        &self,
        draft: &Draft<'d>,
        used: Record<'d>,
        class: &str,
        arguments: &str,
        is_inlinable: bool,
    ) -> Option<Trait> {
        let op = &draft.op;
        let has = |name| draft.traits.iter().any(|&other| is_mlir(other, name));
        let overrides = |methods: &[&str]| {
            let same = draft
                .traits
                .iter()
                .filter(|other| other.text("trait") == used.text("trait"));
            same.flat_map(|other| other.texts("alwaysOverriddenMethods"))
                .any(|method| methods.contains(&method.as_str()))
        };
        let has_one_region = matches!(op.regions.as_slice(), [only] if only.arity == Arity::One);
        match class {
            "HasParent" => {
                let parents = arguments
                    .split(',')
                    .map(|class| self.op_of_class(class))
                    .collect::<Option<_>>()?;
                Some(Trait {
                    def: ours::HasParent::DEF,
                    argument: TraitArgument::Ops(parents),
                })
            }
            "SingleBlockImplicitTerminator" => {
                let argument = TraitArgument::Op(self.op_of_class(arguments)?);
                Some(Trait {
                    def: ours::SingleBlockImplicitTerminator::DEF,
                    argument,
                })
            }
            "RegionKindInterface" => Some(Trait::of::<ours::RegionKindInterface>()),
            "LoopLikeOpInterface" => {
                let is_plain = !has("IsIsolatedFromAbove")
                    && !overrides(&["moveOutOfLoop", "isDefinedOutsideOfLoop"]);
                (has_one_region && is_plain).then(Trait::of::<ours::LoopLikeOpInterface>)
            }
            // The methods of these two are C++. Who vouches for inlining vouches for the conventions.
            "FunctionOpInterface" if is_inlinable => {
                let holds =
                    Expr::Known("TypeAttrOf", Arg::Inner(Expr::plain("FunctionType").into()));
                let is_usual = *op.field("function_type")?.constraint.head(&self.items) == holds;
                (is_usual && op.field("sym_name").is_some())
                    .then(Trait::of::<ours::FunctionOpInterface>)
            }
            "CallOpInterface" if is_inlinable => {
                let callee = op
                    .field("callee")
                    .filter(|callee| callee.arity == Arity::One)?;
                let is_usual =
                    matches!(op.operands.as_slice(), [only] if only.arity == Arity::Variadic);
                (is_usual
                    && self
                        .head_name(&callee.constraint)
                        .ends_with("SymbolRefAttr"))
                .then(Trait::of::<ours::StaticCall>)
            }
            _ => SHARED
                .iter()
                .find(|shared| shared.0 == class)
                .map(|shared| Trait {
                    def: shared.1,
                    argument: TraitArgument::None,
                }),
        }
    }

    /// The name of the op that has this C++ class: one in the file, or else a known one that is named alike.
    fn op_of_class(&self, class: &str) -> Option<String> {
        if let Some(op) = self.resolve(class, self.ops, |op| &op.class) {
            return Some(op.name.clone());
        }
        let name = snake_case(cpp::last_segment(class).strip_suffix("Op")?);
        let dialects = class
            .rsplit_once("::")
            .map_or([self.name.as_str(), "builtin"], |(scope, _)| [scope; 2]);
        dialects
            .into_iter()
            .map(|dialect| format!("{dialect}.{name}"))
            .find(|name| (self.setting.has_op)(name))
    }
}

impl Draft<'_> {
    fn keep_name(&mut self, name: &str) {
        // Without these, a pass could move or erase the op where MLIR would not.
        self.is_pinned |= matches!(name, "HasParent" | "Symbol");
        let is_usable =
            names::is_identifier(name) && name.starts_with(char::is_uppercase) && name != "Self";
        let name = if is_usable {
            name.to_owned()
        } else {
            format!("Cpp{}", names::upper_camel(name))
        };
        if !self.op.cpp_traits.contains(&name) {
            self.op.cpp_traits.push(name);
        }
    }
}

/// Names the traits as a person would: `Pure` for its members, and none that another implies.
pub(super) fn abbreviate(op: &mut Op) {
    if op.has::<ours::AlwaysSpeculatable>() && op.has::<ours::NoMemoryEffect>() {
        op.traits.insert(0, Trait::of::<ours::Pure>());
    }
    let implied: Vec<_> = op.traits.iter().flat_map(|used| used.def.implies).collect();
    op.traits
        .retain(|used| !implied.iter().any(|implied| implied.def == used.def));
}

/// Whether the op meets what implir's trait of this name demands, which may be more than MLIR's does.
fn fits(op: &Op, used: &Trait) -> bool {
    let has = |def: &&TraitDef| op.traits.iter().any(|own| own.def == *def);
    let meets = |rule: &ShapeRule| match *rule {
        ShapeRule::Attribute(name) => op.attributes.iter().any(|field| field.name == name),
        ShapeRule::Count { part, min, max } => {
            let arities: Vec<_> = match part {
                Part::Operands => op.operands.iter().map(|field| field.arity).collect(),
                Part::Results => op.results.iter().map(|field| field.arity).collect(),
                Part::Regions => op.regions.iter().map(|field| field.arity).collect(),
                Part::Successors => op.successors.iter().map(|field| field.arity).collect(),
            };
            let least = arities.iter().filter(|arity| **arity == Arity::One).count();
            max.is_none_or(|max| least <= max)
                && (arities.len() >= min || arities.contains(&Arity::Variadic))
        }
    };
    let def = used.def;
    let is_repeated = op.traits.iter().filter(|own| own.def == def).count() > 1;
    !is_repeated
        && def.shape.iter().all(meets)
        && def.requires.iter().all(|any| any.iter().any(has))
        && !def.excludes.iter().any(has)
}
