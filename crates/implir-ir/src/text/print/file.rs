//! A whole module, with its aliases.

use std::{fmt, io};

use super::names::Names;
use super::{OpPrinter, PrintOptions, Shared};

use crate::attrs::anything_needs_alias;
use crate::{Aliases, Ir, Op, Printer};

impl Op<'_> {
    /// Writes an op that verifies, with the aliases that it needs and a final line ending.
    pub fn print(self, options: PrintOptions, out: &mut (dyn io::Write + Send)) -> io::Result<()> {
        let root = Names::of_root(self.ir().module(), options.generic);
        let mut aliases = self.aliases(options, &root);
        if self == self.ir().module() {
            aliases = aliases.with_external_resources(self.ir().external_resources());
        }
        let shared = Shared {
            options,
            aliases: &aliases,
            root: &root,
            function: None,
        };
        let mut p = OpPrinter::new(Printer::new(&aliases).writing_to(out), &shared);
        p.streams = true;
        if let Some(function) = self.ancestors().find(|op| op.owns_body()) {
            p.local.enter_function(function, &root);
        }
        aliases.print_definitions(&mut p);
        p.op(self);
        p.text("\n");
        aliases.print_trailer(&mut p);
        p.printer.finish()
    }

    fn aliases(self, options: PrintOptions, root: &Names) -> Aliases {
        let none = Aliases::default();
        if !options.locations && !anything_needs_alias() {
            return none;
        }
        let shared = Shared {
            options,
            aliases: &none,
            root,
            function: None,
        };
        let mut p = OpPrinter::new(Printer::collecting(), &shared);
        (p.collecting, p.streams) = (true, true);
        p.op(self);
        Aliases::new(p.printer.into_uses())
    }
}

impl<'p> OpPrinter<'p> {
    pub(super) fn new(printer: Printer<'p>, shared: &'p Shared<'p>) -> Self {
        OpPrinter {
            printer,
            shared,
            local: Names::default(),
            indent: 0,
            default_dialect: "builtin",
            collecting: false,
            streams: false,
        }
    }

    pub(super) fn body_may_need_aliases(&self, function: Op<'_>) -> bool {
        self.shared.options.locations || function.body_needs_aliases()
    }
}

/// The custom form, or the generic form if the op does not verify.
impl fmt::Display for Op<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = PrintOptions {
            generic: self.verify().is_err(),
            ..PrintOptions::default()
        };
        let mut text = Vec::new();
        self.print(options, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

impl fmt::Display for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.module(), f)
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
