//! The call graph as a Graphviz drawing.

use std::fmt::{self, Write};

use implir_analysis::calls::NodeId;
use implir_ir::HashSet;

use super::Legality;
use super::summary::body_of;

/// Text in a DOT string. A backslash would start an escape, and an ampersand an entity.
fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            c if c.is_control() => write!(f, "\\\\{:02X}", c as u32),
            c => f.write_char(c),
        })
    })
}

impl Legality<'_> {
    /// The call graph in Graphviz's DOT. Recursive functions are red, declarations dotted, and a
    /// refused call is dashed and labelled with its reason.
    pub fn to_dot(&self) -> String {
        fmt::from_fn(|f| self.write_dot(f)).to_string()
    }

    fn write_dot(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = self.graph();
        let drawn = || {
            graph
                .ids()
                .filter(|node| *node != NodeId::OUTSIDE || !graph[*node].calls.is_empty())
        };
        writeln!(f, "digraph calls {{\n  node [shape=box];")?;
        for node in drawn() {
            let op = self.ir.op(graph[node].op);
            let name = op
                .symbol_name()
                .map_or(op.name().to_owned(), |name| format!("@{}", name.as_str()));
            let style = match graph.cycle_of(node) {
                [] if node != NodeId::OUTSIDE && body_of(op).is_none() => ", style=dotted",
                [] => "",
                _ => ", color=red, xlabel=\"cycle\"",
            };
            writeln!(
                f,
                "  n{} [label=\"{}\"{style}];",
                node.index(),
                escaped(&name)
            )?;
        }
        if drawn()
            .flat_map(|node| &graph[node].calls)
            .any(|call| call.target.is_none())
        {
            writeln!(f, "  unknown [label=\"unknown target\", shape=ellipse];")?;
        }
        for node in drawn() {
            let mut written = HashSet::new();
            for call in &graph[node].calls {
                let target = call.target.map_or("unknown".to_owned(), |target| {
                    format!("n{}", target.index())
                });
                let cycle = graph.cycle_of(node);
                let is_in_cycle = call
                    .target
                    .is_some_and(|target| cycle.binary_search(&target).is_ok());
                let colour = if is_in_cycle { ", color=red" } else { "" };
                let edge = match self.of(self.ir.op(call.op)) {
                    Ok(_) => target,
                    Err(refusals) => {
                        let reason = refusals[0].reason.to_string();
                        format!(
                            "{target} [style=dashed{colour}, label=\"refused: {}\"]",
                            escaped(&reason)
                        )
                    }
                };
                if !written.contains(&edge) {
                    writeln!(f, "  n{} -> {edge};", node.index())?;
                    written.insert(edge);
                }
            }
        }
        writeln!(f, "}}")
    }
}
