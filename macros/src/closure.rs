//! The closure of a list of traits under implication, and the checks on its relations.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::errors::{Errors, one_of};
use crate::facts::{Argument, Demand, Edge, Facts, Library, Role, applied};
use crate::trait_ref::{Bound, forwarded};

pub(crate) struct Closure<'a> {
    /// The op or trait whose traits these are.
    subject: &'a str,
    roots: &'a [Bound<'a>],
    /// In breadth-first order, so the first node of a trait has the shortest chain.
    nodes: Vec<Node<'a>>,
}

pub(crate) struct Node<'a> {
    pub(crate) facts: &'a Facts,
    pub(crate) arguments: Vec<Vec<Argument>>,
    implied_by: Option<usize>,
    root: usize,
}

impl Node<'_> {
    /// `Name<arguments>`.
    pub(crate) fn title(&self) -> String {
        let arguments = self.arguments.iter().flatten();
        applied(
            &self.facts.name,
            arguments.map(|argument| argument.text.clone()),
        )
    }

    pub(crate) fn is_implied(&self) -> bool {
        self.implied_by.is_some()
    }

    fn instantiate(&self, edge: &Edge) -> Edge {
        let substitute = |argument: &Argument| match forwarded(argument, &self.facts.params) {
            Some(index) => self.arguments.get(index).cloned().unwrap_or_default(),
            None => vec![argument.clone()],
        };
        let groups = edge.arguments.iter();
        let arguments = groups.map(|group| group.iter().flat_map(substitute).collect());
        Edge {
            id: edge.id,
            arguments: arguments.collect(),
        }
    }

    /// Whether the arguments certainly differ. An op's type and its name cannot be compared here.
    fn contradicts(&self, other: &Self) -> bool {
        let mut groups = self.arguments.iter().zip(&other.arguments);
        groups.any(|(ours, theirs)| {
            let differ = |(a, b): (&Argument, &Argument)| a.form == b.form && a.text != b.text;
            let known = !ours.is_empty() && !theirs.is_empty();
            known && (ours.len() != theirs.len() || ours.iter().zip(theirs).any(differ))
        })
    }
}

impl<'a> Closure<'a> {
    pub(crate) fn new(subject: &'a str, roots: &'a [Bound<'a>], library: &'a Library) -> Self {
        let mut seen = HashSet::new();
        let mut node = |edge: Edge, implied_by, root| {
            let facts = &library[edge.id];
            let arguments = edge.arguments.clone();
            seen.insert(edge).then_some(Node {
                facts,
                arguments,
                implied_by,
                root,
            })
        };
        let named = roots.iter().enumerate();
        let mut nodes: Vec<_> = named
            .filter_map(|(root, bound)| node(bound.edge(), None, root))
            .collect();
        let mut next = 0;
        while let Some(&Node { facts, root, .. }) = nodes.get(next) {
            for edge in &facts.implies {
                let edge = nodes[next].instantiate(edge);
                nodes.extend(node(edge, Some(next), root));
            }
            next += 1;
        }
        Self {
            subject,
            roots,
            nodes,
        }
    }

    /// Every use of a trait or interface. Lists are left out.
    pub(crate) fn uses(&self) -> impl Iterator<Item = &Node<'a>> {
        self.nodes
            .iter()
            .filter(|node| node.facts.role != Role::List)
    }

    /// The first use of each trait or interface.
    pub(crate) fn traits(&self) -> impl Iterator<Item = &Node<'a>> {
        let mut seen = HashSet::new();
        self.uses().filter(move |node| seen.insert(node.facts.id))
    }

    /// The uses of one of implir's own traits.
    pub(crate) fn bundled(&self, name: &str) -> impl Iterator<Item = &Node<'a>> {
        self.uses()
            .filter(move |node| node.facts.is_bundled && node.facts.name == name)
    }

    pub(crate) fn has_bundled(&self, name: &str) -> bool {
        self.bundled(name).next().is_some()
    }

    /// The named trait that brought a node.
    pub(crate) fn root(&self, node: &Node) -> &Bound<'a> {
        &self.roots[node.root]
    }

    pub(crate) fn span(&self, node: &Node) -> Span {
        self.root(node).written.span()
    }

    /// The marker type of an interface, which may not be in scope if it is implied.
    pub(crate) fn interface_type(&self, krate: &TokenStream, node: &Node) -> TokenStream {
        let (root, id) = (&self.root(node).written.path, node.facts.id);
        match node.is_implied() {
            true => {
                quote_spanned!(self.span(node)=> <#root as #krate::__private::Reaches<#id>>::Interface)
            }
            false => quote!(#root),
        }
    }

    /// A note such as "`scf.for` is `A`, which implies `B`".
    pub(crate) fn note(&self, node: &Node) -> String {
        let steps = std::iter::successors(Some(node), |node| Some(&self.nodes[node.implied_by?]));
        let mut steps: Vec<_> = steps.map(|node| format!("`{}`", node.title())).collect();
        steps.reverse();
        format!(
            "\nnote: `{}` is {}",
            self.subject,
            steps.join(", which implies ")
        )
    }

    /// The note, unless it would say only that the trait is named.
    pub(crate) fn note_if_implied(&self, node: &Node) -> String {
        if node.is_implied() {
            self.note(node)
        } else {
            String::new()
        }
    }

    /// The node that completes a demand, if the closure meets it.
    fn meeting(&self, demand: &Demand) -> Option<&Node<'a>> {
        let nodes = demand
            .ids
            .iter()
            .map(|&id| self.nodes.iter().find(|node| node.facts.id == id));
        nodes
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max_by_key(|node| node.root)
    }

    /// Reports traits that exclude each other, and a trait given twice with different parameters.
    ///
    /// A conflict within one named trait is left to that trait's declaration.
    pub(crate) fn check_conflicts(&self, errors: &mut Errors) {
        let mut reported = HashSet::new();
        let mut report = |first: &Node, second: &Node, problem: String| {
            let roots = (first.root.min(second.root), first.root.max(second.root));
            if roots.0 != roots.1 && reported.insert(roots) {
                let [earlier, later] = [roots.0, roots.1].map(|root| self.roots[root].written);
                let notes = self.note(first) + &self.note(second);
                let help = match earlier.ident() == later.ident() {
                    true => "keep one of them".to_owned(),
                    false => format!("remove `{}` or `{}`", earlier.ident(), later.ident()),
                };
                errors.add(later.span(), format!("{problem}{notes}\nhelp: {help}"));
            }
        };
        for (index, node) in self.nodes.iter().enumerate() {
            let name = &node.facts.name;
            for excluded in &node.facts.excludes {
                if let Some(other) = self.meeting(excluded) {
                    report(
                        node,
                        other,
                        format!("`{name}` excludes `{}`", excluded.name),
                    );
                }
            }
            if node.facts.role != Role::List && !node.facts.repeatable && !node.arguments.is_empty()
            {
                let mut earlier = self.nodes[..index].iter();
                if let Some(other) =
                    earlier.find(|other| other.facts.id == node.facts.id && other.contradicts(node))
                {
                    report(
                        other,
                        node,
                        format!("`{name}` is given twice, with different parameters"),
                    );
                }
            }
        }
    }

    /// Reports what `owner` both implies and excludes.
    pub(crate) fn check_not_excluded(&self, owner: &Facts, errors: &mut Errors) {
        for excluded in &owner.excludes {
            if let Some(node) = self.meeting(excluded) {
                let (name, note) = (&excluded.name, self.note(node));
                let message = format!("`{}` both implies and excludes `{name}`{note}", owner.name);
                errors.add(self.span(node), message);
            }
        }
    }

    pub(crate) fn check_requirements(&self, errors: &mut Errors) {
        let mut reported = HashSet::new();
        for node in self.traits() {
            for group in &node.facts.requires {
                let is_met =
                    |demand: &Demand| demand.ids.is_empty() || self.meeting(demand).is_some();
                if group.iter().any(is_met) {
                    continue;
                }
                let wanted = one_of(group.iter().map(|demand| &demand.name));
                if reported.insert(wanted.clone()) {
                    let (name, note) = (&node.facts.name, self.note_if_implied(node));
                    let help = format!("add {wanted} to the traits of `{}`", self.subject);
                    errors.add(
                        self.span(node),
                        format!("`{name}` requires {wanted}{note}\nhelp: {help}"),
                    );
                }
            }
        }
    }
}
