//! The predicates that relate the types of an op's fields.

use implir_ir::traits::{
    AllElementCountsMatch, AllElementTypesMatch, AllRanksMatch, AllShapesMatch, AllTypesMatch,
};
use implir_ir::{Trait as _, TraitDef};
use implir_ods::{Arity, snake_case};

use super::ops::Draft;
use super::{Reader, cpp, leaves};
use crate::dump::Record;
use crate::model::{Derived, Field, Gap, Step, Subject, Trait, TraitArgument};

static MATCHES: [&TraitDef; 5] = [
    AllTypesMatch::DEF,
    AllElementTypesMatch::DEF,
    AllShapesMatch::DEF,
    AllRanksMatch::DEF,
    AllElementCountsMatch::DEF,
];

impl<'d> Reader<'d> {
    pub(super) fn read_relations(&mut self, draft: &mut Draft<'d>) {
        for used in draft
            .traits
            .clone()
            .into_iter()
            .filter(|used| used.is("PredTrait"))
        {
            let carried = match MATCHES.iter().find(|def| used.is(def.name)) {
                Some(def) => self.all_match(draft, def, used.texts("values")),
                None if used.is("TypesMatchWith") => {
                    let steps = self.transformer(used);
                    self.derive(draft, used.text("lhs"), used.text("rhs"), steps)
                }
                None if used.is("ShapedTypeMatchesElementCountAndTypes") => self.derive(
                    draft,
                    used.text("shaped"),
                    used.text("elements"),
                    Some(vec![Step::EachElement]),
                ),
                None => None,
            };
            if carried.is_none() {
                draft.omit(
                    Gap::Constraint,
                    format!("the check \"{}\"", used.text("summary")),
                );
            }
        }
    }

    fn all_match(
        &self,
        draft: &mut Draft<'d>,
        def: &'static TraitDef,
        names: Vec<String>,
    ) -> Option<()> {
        let fields: Vec<&Field> = names
            .iter()
            .map(|name| draft.op.field(name))
            .collect::<Option<_>>()?;
        let is_on_types = def == AllTypesMatch::DEF;
        if fields.iter().any(|field| field.arity == Arity::Variadic) {
            // ODS compares lists pair by pair.
            let (first, rest) = names.split_first().filter(|_| is_on_types)?;
            let derived: Vec<_> = rest
                .iter()
                .map(|name| self.derive(draft, first.clone(), name.clone(), Some(Vec::new())))
                .collect();
            return derived.into_iter().collect();
        }
        let is_builtin = |field: &&Field| {
            draft.op.values().any(|value| value.name == field.name)
                && field.constraint.admits_only_builtin(&self.items)
        };
        (!names.is_empty() && (is_on_types || fields.iter().all(is_builtin))).then(|| {
            draft.add(Trait {
                def,
                argument: TraitArgument::Fields(names),
            })
        })
    }

    /// Lets the types of `to` follow from that of `from`, or else notes that C++ computes them.
    fn derive(
        &self,
        draft: &mut Draft<'d>,
        from: String,
        to: String,
        steps: Option<Vec<Step>>,
    ) -> Option<()> {
        let source = draft.op.field(&from).filter(|_| from != to)?.arity;
        let op = &mut draft.op;
        let target = op
            .operands
            .iter_mut()
            .chain(&mut op.results)
            .find(|field| field.name == to)?;
        let suits = |steps: &Vec<Step>| match (source, target.arity) {
            (Arity::One, arity) => {
                steps
                    .last()
                    .is_some_and(|step| step.gives_list(&self.items))
                    == (arity == Arity::Variadic)
            }
            (Arity::Variadic, Arity::Variadic) => steps.is_empty(),
            _ => false,
        };
        match steps.filter(|steps| target.derived.is_none() && suits(steps)) {
            Some(steps) => {
                target.derived = Some(Derived { from, steps });
                Some(())
            }
            None => {
                draft.computed.push((to, from));
                None
            }
        }
    }

    /// The steps of a `TypesMatchWith` that demands equal types.
    fn transformer(&mut self, used: Record<'d>) -> Option<Vec<Step>> {
        let test = cpp::normalize(&used.record("predicate")?.text("predExpr"));
        let comparator = cpp::call(&test)?.0.rsplit("||").next()?;
        let mut code = cpp::normalize(&used.text("transformer"));
        // SPIR-V's name for the function, which only the summary shows to be the usual one.
        if used.text("summary").contains("`i1` equivalent") {
            code = code.replace("getUnaryOpResultType", "getI1SameShape");
        }
        self.steps(&code)
            .filter(|_| matches!(comparator, "std::equal_to<>()" | "equal"))
    }

    fn steps(&mut self, code: &str) -> Option<Vec<Step>> {
        if code == "$_self" {
            return Some(Vec::new());
        }
        let (callee, arguments) = cpp::call(code)?;
        if callee.starts_with("SmallVector<Type") {
            let (count, element) = arguments.split_once(',')?;
            let tests = [count, element].map(|part| Some(cpp::member_of_self(part)?.1));
            return (tests == [Some("getNumElements()"), Some("getElementType()")])
                .then(|| vec![Step::EachElement]);
        }
        let (inner, step) = match callee.rsplit_once('.') {
            Some((object, method)) => {
                let (cast, inner) = cpp::call(object)?;
                (
                    inner,
                    Some(self.method_step(cpp::between(cast, "cast<", ">")?, method, arguments)?),
                )
            }
            None if callee.starts_with("cast<") => (arguments, None),
            None if callee == "getElementTypeOrSelf" => (arguments, Some(Step::ElementOrSelf)),
            None if callee == "getI1SameShape" => (arguments, Some(Step::BoolOfSameShape)),
            None => {
                let item = self.own_type(callee.strip_suffix("::get")?)?;
                let is_wrapper = matches!(self.items[item].params(), [only] if only.arity == Arity::One && self.holds_type(only));
                (arguments, Some(is_wrapper.then_some(Step::Wrap { item })?))
            }
        };
        let mut steps = self.nested(|reader| reader.steps(inner))?;
        if step.is_some()
            && steps
                .last()
                .is_some_and(|last| last.gives_list(&self.items))
        {
            return None;
        }
        steps.extend(step);
        Some(steps)
    }

    fn method_step(&mut self, class: &str, method: &str, arguments: &str) -> Option<Step> {
        let element = arguments
            .trim_start_matches("{},")
            .replace("$_self.getContext()", "$_ctxt");
        match (class, method) {
            ("ComplexType", "getElementType") => Some(Step::ComplexPart),
            ("FunctionType", "getInputs") => Some(Step::Inputs),
            ("FunctionType", "getResults") => Some(Step::Results),
            (_, "getElementType") if leaves::is_shaped_class(class) => Some(Step::ElementOrSelf),
            (_, "clone" | "cloneWith") if leaves::is_shaped_class(class) => {
                (element == "IntegerType::get($_ctxt,1)").then_some(Step::BoolOfSameShape)
            }
            _ => {
                let item = self.own_type(class)?;
                let name = snake_case(
                    method
                        .strip_prefix("get")
                        .filter(|_| arguments.is_empty())?,
                );
                let is_it = |param: &Field| {
                    snake_case(&param.name) == name
                        && param.arity != Arity::Optional
                        && self.holds_type(param)
                };
                Some(Step::Param {
                    item,
                    index: self.items[item].params().iter().position(is_it)?,
                })
            }
        }
    }

    fn own_type(&mut self, class: &str) -> Option<usize> {
        self.def_item(
            &self
                .def_of_class(class)
                .filter(|def| def.subject == Subject::Type)?,
        )
    }

    fn holds_type(&self, param: &Field) -> bool {
        matches!(self.head_name(&param.constraint), "TypeAttr" | "TypeAttrOf")
    }
}
