//! The syntax of one trait, interface or list.

use proc_macro2::{Delimiter, Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitInt, LitStr, Path, Token, Visibility};

use super::interface::Method;
use crate::facts::{Count, Kind, Parameter, Part, Role};
use crate::syntax::{self, eat, set_once};
use crate::trait_ref::TraitRef;

const CLAUSES: &[&str] = &[
    "implies",
    "requires",
    "excludes",
    "shape",
    "verify",
    "verify_regions",
    "structural",
    "repeatable",
];

/// How many traits can have a constant bit.
const CORE_BITS: u8 = 128;

pub(super) struct Declaration {
    pub(super) attrs: Vec<Attribute>,
    pub(super) vis: Visibility,
    pub(super) role: Role,
    pub(super) ident: Ident,
    pub(super) params: Vec<Parameter>,
    /// For each parameter, the traits that its ops must have.
    pub(super) bounds: Vec<Vec<Path>>,
    pub(super) implies: Vec<TraitRef>,
    pub(super) requires: Vec<Vec<TraitRef>>,
    pub(super) excludes: Vec<TraitRef>,
    pub(super) attributes: Vec<String>,
    pub(super) counts: Vec<Count>,
    pub(super) structural: bool,
    pub(super) repeatable: bool,
    pub(super) core_bit: Option<u8>,
    pub(super) verify: Option<Expr>,
    pub(super) verify_regions: Option<Expr>,
    pub(super) methods: Vec<Method>,
}

/// Whether the macro is running on implir's own catalogue.
pub(super) fn is_bundled() -> bool {
    std::env::var_os("CARGO_CRATE_NAME").is_some_and(|name| name == "implir_ir")
}

impl Declaration {
    pub(super) fn parse(input: ParseStream) -> syn::Result<Self> {
        let attrs = syntax::attributes(input)?;
        let vis = input.parse()?;
        let role = match syntax::keyword(input, "declaration", &["trait", "interface", "list"])?.0 {
            "trait" => Role::Trait,
            "interface" => Role::Interface,
            _ => Role::List,
        };
        let mut this = Self {
            attrs,
            vis,
            role,
            ident: input.parse()?,
            params: Vec::new(),
            bounds: Vec::new(),
            implies: Vec::new(),
            requires: Vec::new(),
            excludes: Vec::new(),
            attributes: Vec::new(),
            counts: Vec::new(),
            structural: false,
            repeatable: false,
            core_bit: None,
            verify: None,
            verify_regions: None,
            methods: Vec::new(),
        };
        if eat::<Token![<]>(input) {
            while !eat::<Token![>]>(input) {
                this.parse_parameter(input)?;
            }
        }
        while input.peek(Ident) {
            this.parse_clause(input, role)?;
        }
        this.parse_end(input)?;
        Ok(this)
    }

    /// A plain trait with the name of a declaration that has a mistake in it.
    pub(super) fn parse_stub(input: ParseStream) -> syn::Result<TokenStream> {
        Attribute::parse_outer(input)?;
        let vis: Visibility = input.parse()?;
        input.parse::<proc_macro2::TokenTree>()?;
        let ident: Ident = input.parse()?;
        input.parse::<TokenStream>()?;
        Ok(quote!(#vis trait #ident;))
    }

    /// The implied traits, then the required ones, then the excluded ones.
    pub(super) fn related(&self) -> impl Iterator<Item = &TraitRef> {
        let required = self.requires.iter().flatten();
        self.implies.iter().chain(required).chain(&self.excludes)
    }

    pub(super) fn drop_relations(&mut self) {
        self.implies.clear();
        self.requires.clear();
        self.excludes.clear();
    }

    fn parse_parameter(&mut self, input: ParseStream) -> syn::Result<()> {
        let ident: Ident = input.parse()?;
        let name = ident.to_string();
        if self.params.iter().any(|param| param.name == name) {
            let message = format!("the parameter `{name}` is declared twice");
            return Err(syn::Error::new(ident.span(), message));
        }
        if !eat::<Token![:]>(input) {
            let help = "write one of `Op`, `Ops`, `Int`, `Name` or `Names` after a colon";
            let message = format!("the parameter `{name}` has no kind\nhelp: {help}");
            return Err(syn::Error::new(ident.span(), message));
        }
        let kinds = ["Op", "Ops", "Int", "Name", "Names"];
        let kind = match syntax::keyword(input, "kind of parameter", &kinds)?.0 {
            "Op" => Kind::Op,
            "Ops" => Kind::Ops,
            "Int" => Kind::Int,
            "Name" => Kind::Name,
            _ => Kind::Names,
        };
        let mut bounds = Vec::new();
        while eat::<Token![+]>(input) {
            if kind.element() != Kind::Op {
                return Err(input.error("only a parameter of kind `Op` or `Ops` can have a bound"));
            }
            bounds.push(Path::parse_mod_style(input)?);
        }
        self.params.push(Parameter { name, kind });
        self.bounds.push(bounds);
        if !input.peek(Token![>]) {
            input.parse::<Token![,]>()?;
        }
        Ok(())
    }

    fn parse_clause(&mut self, input: ParseStream, role: Role) -> syn::Result<()> {
        if is_bundled() && syntax::at_word(input, "core") {
            return self.parse_core_bit(input);
        }
        if role == Role::List {
            return Err(input.error("a list has only members\nhelp: write `= [A, B];`"));
        }
        let word = syntax::keyword(input, "clause", CLAUSES)?;
        match word.0 {
            "implies" => self.implies.extend(separated(input, TraitRef::parse)?),
            "requires" => self.requires.extend(separated(input, alternatives)?),
            "excludes" => self.excludes.extend(separated(input, family)?),
            "shape" => syntax::inside(&syntax::group(input, Delimiter::Brace)?, |input| {
                while !input.is_empty() {
                    self.parse_shape_rule(input)?;
                    eat::<Token![,]>(input);
                }
                Ok(())
            })?,
            "verify" => set_once(&mut self.verify, syntax::function(input)?, word)?,
            "verify_regions" => set_once(&mut self.verify_regions, syntax::function(input)?, word)?,
            "structural" => self.structural = true,
            _ => self.repeatable = true,
        }
        Ok(())
    }

    fn parse_core_bit(&mut self, input: ParseStream) -> syn::Result<()> {
        input.parse::<Ident>()?;
        let group = syntax::group(input, Delimiter::Parenthesis)?;
        let bit = syntax::inside(&group, LitInt::parse)?.base10_parse()?;
        if bit >= CORE_BITS {
            return Err(syn::Error::new(
                group.span(),
                format!("there are {CORE_BITS} core bits"),
            ));
        }
        self.core_bit = Some(bit);
        Ok(())
    }

    fn parse_shape_rule(&mut self, input: ParseStream) -> syn::Result<()> {
        let rules = ["attribute", "operands", "results", "regions", "successors"];
        let (word, span) = syntax::keyword(input, "rule", &rules)?;
        let part = match word {
            "operands" => Part::Operands,
            "results" => Part::Results,
            "regions" => Part::Regions,
            "successors" => Part::Successors,
            _ => {
                self.attributes.push(input.parse::<LitStr>()?.value());
                return Ok(());
            }
        };
        let (min, max) = count_range(input, span)?;
        self.counts.push(Count { part, min, max });
        Ok(())
    }

    fn parse_end(&mut self, input: ParseStream) -> syn::Result<()> {
        match self.role {
            Role::List => {
                input.parse::<Token![=]>()?;
                self.implies = syntax::list(input, Delimiter::Bracket, TraitRef::parse)?;
            }
            Role::Interface if input.peek(syn::token::Brace) => {
                self.methods = syntax::inside(&input.parse()?, Method::parse_all)?;
                return Ok(());
            }
            Role::Trait if input.peek(syn::token::Brace) => {
                let help = format!("declare it as `interface {}`", self.ident);
                return Err(input.error(format!("a plain trait has no methods\nhelp: {help}")));
            }
            Role::Trait if input.peek(Token![:]) => {
                let help = "write `implies` to add a trait, or `requires` to demand one";
                return Err(input.error(format!("an op trait has no supertraits\nhelp: {help}")));
            }
            _ => {}
        }
        input.parse::<Token![;]>().map(drop)
    }
}

/// One or more items, joined by `,` or `+`.
fn separated<T>(
    input: ParseStream,
    item: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = vec![item(input)?];
    while eat::<Token![,]>(input) || eat::<Token![+]>(input) {
        items.push(item(input)?);
    }
    Ok(items)
}

fn alternatives(input: ParseStream) -> syn::Result<Vec<TraitRef>> {
    let all = Punctuated::<_, Token![|]>::parse_separated_nonempty_with(input, family)?;
    Ok(all.into_iter().collect())
}

/// A trait without arguments, which stands for all its uses.
fn family(input: ParseStream) -> syn::Result<TraitRef> {
    let path = Path::parse_mod_style(input)?;
    if input.peek(Token![<]) {
        let message = "`requires` and `excludes` apply to a trait with any parameters";
        return Err(input.error(format!("{message}\nhelp: remove the `<...>`")));
    }
    Ok(TraitRef::plain(path))
}

/// `2`, `1..`, `..=2`, `1..=2` or `1..3`, as inclusive limits.
fn count_range(input: ParseStream, rule: Span) -> syn::Result<(usize, usize)> {
    let number = || input.parse::<LitInt>()?.base10_parse::<usize>();
    let min = if input.peek(Token![..]) { 0 } else { number()? };
    let max = if eat::<Token![..=]>(input) {
        Some(number()?)
    } else if !eat::<Token![..]>(input) {
        Some(min)
    } else if input.peek(LitInt) {
        number()?.checked_sub(1)
    } else {
        Some(usize::MAX)
    };
    let max = max.filter(|&max| min <= max);
    Ok((
        min,
        max.ok_or_else(|| syn::Error::new(rule, "no count is in this range"))?,
    ))
}
