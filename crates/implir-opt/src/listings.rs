//! The flags that describe the dialects and read no input.

use implir_ir::{Context, OpKind, Result, TraitDef, nearest};

use crate::arguments::Arguments;
use crate::failure;

/// The text that such a flag asks for, if one was given.
pub(crate) fn requested(arguments: &Arguments, context: &Context) -> Result<Option<String>> {
    Ok(if arguments.flag("print-traits") {
        let mut kinds: Vec<&OpKind> = context.kinds().collect();
        kinds.sort_by_key(|kind| kind.name());
        Some(
            kinds
                .iter()
                .map(|kind| format!("{}\t{}\n", kind.name(), kind.trait_names().join(",")))
                .collect(),
        )
    } else if arguments.flag("show-dialects") {
        let mut names: Vec<&str> = context.dialects().map(|dialect| dialect.name).collect();
        names.sort_unstable();
        Some(format!("Available Dialects: {}\n", names.join(",")))
    } else {
        arguments
            .text("explain-trait")
            .map(|query| explain_trait(context, query))
            .transpose()?
    })
}

fn explain_trait(context: &Context, query: &str) -> Result<String> {
    let Some((op, name)) = query.rsplit_once(':') else {
        return Err(failure(
            "--explain-trait takes OP:TRAIT, such as scf.for:SingleBlock",
        ));
    };
    let unknown = |what: &str, word: &str, known: Vec<&str>| {
        let error = failure(format_args!("there is no {what} called '{word}'"));
        match nearest(word, known) {
            Some(similar) => error.help(format_args!("did you mean '{similar}'?")),
            None => error,
        }
    };
    let kind = context
        .kind_named(op)
        .ok_or_else(|| unknown("op", op, context.kinds().map(OpKind::name).collect()))?;
    match kind.explain_trait(name) {
        Some(chain) => Ok(format!("{chain}\n")),
        None if TraitDef::named(name).is_some() => Ok(format!(
            "{op} is not {name}: it neither declares that trait nor one that implies it\n"
        )),
        None => Err(unknown(
            "trait",
            name,
            TraitDef::declared().iter().map(|def| def.name).collect(),
        )),
    }
}
