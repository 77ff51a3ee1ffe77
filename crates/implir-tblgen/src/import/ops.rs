//! Ops, and the Rust code that they need.

use implir_ir::traits::{
    FunctionOpInterface, LoopLikeOpInterface, RegionKindInterface, StaticCall,
};
use implir_ods::{Arity, snake_case};

use super::{Module, Writer};
use crate::model::{MAX_ELEMENTS, Op, Part, Step, Trait, TraitArgument};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return static struct trait true try type typeof unsafe unsized use virtual where while yield";

impl Module<'_> {
    pub(super) fn op(&self, w: &mut Writer, op: &Op) {
        w.line("");
        w.doc("///", &op.doc);
        let has_fields =
            op.values().count() + op.attributes.len() + op.regions.len() + op.successors.len() > 0;
        let has_body = has_fields || op.format.is_some() || !op.omissions.is_empty();
        let (head, end) = (
            format!("op {} {:?}", op.ident, op.mnemonic),
            if has_body { " {" } else { ";" },
        );
        match self.trait_list(op).as_slice() {
            [] => w.line(&format!("{head}{end}")),
            traits => w.list(&format!("{head} ["), traits, &format!("]{end}")),
        }
        if !has_body {
            return;
        }
        w.indented(|w| {
            self.fields(w, "operands", &op.operands);
            self.fields(w, "results", &op.results);
            self.fields(w, "attributes", &op.attributes);
            for (clause, parts) in [
                ("regions { ", &op.regions),
                ("successors { ", &op.successors),
            ] {
                if !parts.is_empty() {
                    w.list(clause, &Vec::from_iter(parts.iter().map(part)), " }");
                }
            }
            if let Some(format) = &op.format {
                w.string("format", format);
            }
            w.omissions(&op.omissions);
        });
        w.line("}");
    }

    fn trait_list(&self, op: &Op) -> Vec<String> {
        let own = op.traits.iter().filter(|used| !self.shared.contains(used));
        let withdrawn = self.shared.iter().filter(|used| !op.traits.contains(used));
        own.map(trait_use)
            .chain(withdrawn.map(|used| format!("!{}", used.def.name)))
            .chain(op.cpp_traits.iter().map(|name| format!("cpp::{name}")))
            .collect()
    }

    pub(super) fn map_name(&self, steps: &[Step]) -> String {
        let item = |item: usize| snake_case(&self.dialect.items[item].ident);
        let words = steps.iter().rev().map(|step| match *step {
            Step::ElementOrSelf => "element".to_owned(),
            Step::ComplexPart => "real_part".to_owned(),
            Step::BoolOfSameShape => "i1_same_shape".to_owned(),
            Step::Inputs => "function_inputs".to_owned(),
            Step::Results => "function_results".to_owned(),
            Step::EachElement => "each_element".to_owned(),
            Step::Param { item: at, index } => format!(
                "{}_{}",
                item(at),
                snake_case(&self.dialect.items[at].params()[index].name)
            ),
            Step::Wrap { item: at } => item(at),
        });
        Vec::from_iter(words).join("_of_") + "_of"
    }

    /// The function that takes these steps.
    pub(super) fn map(&self, w: &mut Writer, steps: &[Step]) {
        let items = &self.dialect.items;
        let gives_list = steps.iter().any(|step| step.gives_list(items));
        let output = if gives_list { "Vec<Type>" } else { "Type" };
        w.line("");
        w.block(
            &format!("fn {}(ty: Type) -> Option<{output}>", self.map_name(steps)),
            |w| {
                for (at, step) in steps.iter().enumerate() {
                    let code = match *step {
                        Step::ElementOrSelf => "ty.element_or_self()".to_owned(),
                        Step::ComplexPart => "ty.as_complex()?".to_owned(),
                        Step::BoolOfSameShape => "ty.with_element(Type::I1)".to_owned(),
                        Step::Inputs => "ty.as_function()?.inputs.to_vec()".to_owned(),
                        Step::Results => "ty.as_function()?.results.to_vec()".to_owned(),
                        Step::EachElement => {
                            w.line("let count = usize::try_from(ty.element_count()?).ok()?;");
                            w.line(&format!(
                                "let count = (count <= {MAX_ELEMENTS}).then_some(count)?;"
                            ));
                            "vec![ty.element_or_self(); count]".to_owned()
                        }
                        Step::Param { item, index } => {
                            let accessor = snake_case(&items[item].params()[index].name);
                            let raw = if KEYWORDS.split(' ').any(|word| word == accessor) {
                                "r#"
                            } else {
                                ""
                            };
                            let collect = if step.gives_list(items) {
                                ".collect()"
                            } else {
                                ""
                            };
                            format!(
                                "{}::cast(ty)?.{raw}{accessor}(){collect}",
                                items[item].ident
                            )
                        }
                        Step::Wrap { item } => format!("*{}::new(ty)", items[item].ident),
                    };
                    w.line(&match (at + 1 == steps.len(), code.strip_suffix('?')) {
                        (false, _) => format!("let ty = {code};"),
                        (true, Some(optional)) => optional.to_owned(),
                        (true, None) => format!("Some({code})"),
                    });
                }
            },
        );
    }
}

/// The `impl` of each interface of the op.
pub(super) fn interfaces(w: &mut Writer, op: &Op) {
    let head = |interface: &str| format!("impl<'a> {interface}Impl<'a> for {}<'a>", op.ident);
    let by_default = [
        (op.has::<FunctionOpInterface>(), "FunctionOpInterface"),
        (op.has::<FunctionOpInterface>(), "CallableOpInterface"),
        (op.has::<StaticCall>(), "CallOpInterface"),
        (op.has::<LoopLikeOpInterface>(), "LoopLikeOpInterface"),
    ];
    for (_, interface) in by_default.into_iter().filter(|(has, _)| *has) {
        w.line("");
        w.line("// C++ left out (the defaults stand in): the methods");
        w.line(&format!("{} {{}}", head(interface)));
    }
    if op.has::<RegionKindInterface>() {
        w.line("");
        w.line("// C++ left out (a region that could be a graph counts as one): the methods");
        w.block(&head("RegionKindInterface"), |w| {
            w.block("fn is_graph(self, index: usize) -> bool", |w| {
                w.line("Op::region(*self, index).len() <= 1")
            });
        });
    }
}

fn part(part: &Part) -> String {
    let traits = Vec::from_iter(part.traits.iter().map(trait_use)).join(" + ");
    match (part.arity, traits.is_empty()) {
        (Arity::Variadic, true) => format!("{}: Variadic", part.name),
        (Arity::Variadic, false) => format!("{}: Variadic<{traits}>", part.name),
        (_, true) => part.name.clone(),
        (_, false) => format!("{}: {traits}", part.name),
    }
}

fn trait_use(used: &Trait) -> String {
    let arguments = match &used.argument {
        TraitArgument::None => String::new(),
        TraitArgument::Int(value) => value.to_string(),
        TraitArgument::Op(name) => format!("{name:?}"),
        TraitArgument::Ops(names) => {
            Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", ")
        }
        TraitArgument::Fields(names) => names.join(", "),
    };
    match arguments.is_empty() {
        true => used.def.name.to_owned(),
        false => format!("{}<{arguments}>", used.def.name),
    }
}
