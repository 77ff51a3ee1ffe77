//! `--bind`: turns launch parameters into constants.

mod users;

use std::num::IntErrorKind;

use implir_analysis::indexing::{
    IndexContext, IndexError, IndexWidth, LaunchArgument, LaunchBindings, launch_arguments,
};
use implir_ir::traits::FunctionOpInterface;
use implir_ir::{Attr, Builder, Diagnostic, HashSet, Ir, Loc, Op, OpId, Position, Result, nearest};

use crate::{Pass, PassContext, Registry};

/// Gives every launch parameter a value: validates it, makes it a constant in the function, and
/// removes the argument there and in each call or launch of the function.
///
/// Parameters of one name in several functions get one value. It reads the [`IndexWidth`] that was
/// given to [`PassManager::set`](crate::PassManager::set).
#[derive(Clone, Default, Debug)]
pub struct Bind {
    /// The name and value of each parameter.
    pub values: Vec<(String, i64)>,
}

/// A function with launch parameters.
struct Kernel {
    function: OpId,
    arguments: Vec<LaunchArgument<'static>>,
}

impl Kernel {
    fn binds(&self, position: usize) -> bool {
        self.arguments
            .binary_search_by_key(&position, |argument| argument.position)
            .is_ok()
    }
}

impl Pass for Bind {
    fn name(&self) -> &'static str {
        "bind"
    }

    fn summary(&self) -> &'static str {
        "Turns launch parameters into constants, as in --bind=n=8,k=2"
    }

    fn configure(&mut self, text: &str, _: &Registry) -> Result {
        let items = text.split([',', ' ']).filter(|item| !item.is_empty());
        self.values = items.map(parse_value).collect::<Result<_>>()?;
        Ok(())
    }

    fn run(&self, ir: &mut Ir, root: OpId, cx: &mut PassContext) -> Result {
        let kernels = find_kernels(ir.op(root))?;
        let bindings = self.validate(ir.op(root), &kernels, cx.setting::<IndexWidth>().copied())?;
        let users = users::find(ir, &kernels)?;
        for kernel in &kernels {
            make_constants(ir, kernel, &bindings)?;
        }
        for user in &users {
            user.conflicts(ir, &kernels, &bindings)
                .for_each(|warning| cx.emit(warning));
        }
        users::update(ir, &kernels, users);
        for kernel in &kernels {
            ir.erase_function_arguments(kernel.function, |position| kernel.binds(position));
        }
        Ok(())
    }
}

impl Bind {
    fn validate(
        &self,
        root: Op<'_>,
        kernels: &[Kernel],
        width: Option<IndexWidth>,
    ) -> Result<LaunchBindings<'static>> {
        let arguments = || kernels.iter().flat_map(|kernel| &kernel.arguments);
        let locate = |error: IndexError| {
            let declared =
                |name: &str| arguments().find(|argument| argument.parameter.name() == name);
            let (argument, help) = match &error {
                IndexError::Repeated { name } => (declared(name), None),
                IndexError::Unassigned { names } => (
                    declared(&names[0]),
                    Some("give each a value, as in --bind=NAME=VALUE,NAME=VALUE".to_owned()),
                ),
                IndexError::Unknown { name, .. } => {
                    let close =
                        nearest(name, arguments().map(|argument| argument.parameter.name()));
                    (
                        None,
                        close.map(|close| format!("did you mean '{}'?", close.escape_debug())),
                    )
                }
                _ => (None, None),
            };
            let diagnostic =
                Diagnostic::error(argument.map_or(root.loc(), |argument| argument.loc), error);
            help.into_iter().fold(diagnostic, Diagnostic::help)
        };
        let mut names = HashSet::new();
        let distinct = arguments().filter(|argument| names.insert(argument.parameter.name()));
        let mut bindings = LaunchBindings::new(distinct.map(|argument| argument.parameter.clone()))
            .map_err(locate)?;
        bindings
            .assign(
                "--bind",
                self.values
                    .iter()
                    .map(|(name, value)| (name.as_str(), *value)),
            )
            .map_err(locate)?;
        bindings.check_assigned().map_err(locate)?;
        Diagnostic::join(arguments().filter_map(|argument| {
            let error = argument
                .validate(bindings.get(argument.parameter.name())?, width)
                .err()?;
            Some(Diagnostic::error(argument.loc, error))
        }))?;
        Ok(bindings)
    }
}

fn parse_value(item: &str) -> Result<(String, i64)> {
    let (name, value) = item.rsplit_once('=').unwrap_or((item, ""));
    let problem = match value.parse::<i64>() {
        Ok(value) => return Ok((name.to_owned(), value)),
        Err(error) => match error.kind() {
            IntErrorKind::Empty => "has no value; write NAME=VALUE".to_owned(),
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                format!("is {value}, which does not fit in 64 bits")
            }
            _ => format!("is '{}', which is not an integer", value.escape_debug()),
        },
    };
    Err(Diagnostic::error(
        Loc::UNKNOWN,
        format_args!(
            "--bind: launch parameter '{}' {problem}",
            name.escape_debug()
        ),
    ))
}

fn find_kernels(root: Op<'_>) -> Result<Vec<Kernel>> {
    let (mut context, mut kernels) = (IndexContext::new(), Vec::new());
    for function in root
        .walk()
        .filter_map(|op| op.interface::<FunctionOpInterface>())
    {
        let arguments = launch_arguments(function, &mut context)?;
        if !arguments.is_empty() {
            kernels.push(Kernel {
                function: function.id(),
                arguments,
            });
        }
    }
    Ok(kernels)
}

fn make_constants(ir: &mut Ir, kernel: &Kernel, bindings: &LaunchBindings<'_>) -> Result {
    let Some(entry) = ir
        .op(kernel.function)
        .region(0)
        .entry()
        .map(|entry| entry.id())
    else {
        return Ok(());
    };
    let mut b = Builder::new(ir, Position::Start(entry), Loc::UNKNOWN);
    for LaunchArgument {
        position,
        ty,
        loc,
        parameter,
    } in &kernel.arguments
    {
        let value = bindings
            .get(parameter.name())
            .expect("every parameter was checked to have a value");
        let Some(constant) = b.use_loc(*loc).constant(None, Attr::int(*ty, value), *ty) else {
            let name = parameter.name().escape_debug();
            let message = format!(
                "launch parameter '{name}' has type '{ty}', of which no dialect makes constants"
            );
            return Err(Diagnostic::error(*loc, message));
        };
        let argument = b.block(entry).argument(*position).id();
        b.replace_uses(argument, constant);
    }
    Ok(())
}
