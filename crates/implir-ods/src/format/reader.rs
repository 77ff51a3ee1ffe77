//! Reads tokens into elements, resolving names on the way.

use std::ops::Range;

use super::lexer::{self, Token};
use super::{
    Argument, CustomCall, Element, Entry, Format, FormatError, Select, Signature, Step, Variable,
    spacing,
};

pub(super) type Result<T> = std::result::Result<T, FormatError>;

/// Formats can be loaded at run time, and everything that walks one recurses.
const MAX_DEPTH: usize = 32;

const PUNCTUATION: [&str; 19] = [
    "->", "...", ":", ",", "=", "<", ">", "(", ")", "[", "]", "{", "}", "?", "+", "*", "-", "|",
    "/",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Op,
    Params,
}

impl Language {
    fn directives(self) -> &'static [&'static str] {
        match self {
            Self::Op => &[
                "attr-dict",
                "attr-dict-with-keyword",
                "custom",
                "functional-type",
                "oilist",
                "operands",
                "prop-dict",
                "qualified",
                "ref",
                "regions",
                "results",
                "successors",
                "type",
            ],
            Self::Params => &["custom", "params", "qualified", "ref", "struct"],
        }
    }
}

pub(super) struct Reader<'r> {
    tokens: Vec<(Token<'r>, Range<usize>)>,
    position: usize,
    depth: usize,
    pub(super) signature: &'r Signature<'r>,
    pub(super) language: Language,
    pub(super) customs: Vec<CustomCall>,
    pub(super) bound: Vec<Variable>,
}

impl<'r> Reader<'r> {
    pub(super) fn read(
        text: &'r str,
        signature: &'r Signature,
        language: Language,
    ) -> Result<Format> {
        let mut reader = Self {
            tokens: lexer::tokens(text)?,
            position: 0,
            depth: 0,
            signature,
            language,
            customs: Vec::new(),
            bound: Vec::new(),
        };
        let mut elements = Vec::new();
        while reader.peek() != Token::End {
            elements.push(reader.element()?);
        }
        spacing::assign(&mut elements, language);
        Ok(Format {
            elements,
            customs: reader.customs,
            bound: reader.bound,
            inferences: Vec::new(),
            infers_results: false,
        })
    }

    pub(super) fn peek(&self) -> Token<'r> {
        self.tokens[self.position].0
    }

    /// The span of the next token.
    pub(super) fn here(&self) -> Range<usize> {
        self.tokens[self.position].1.clone()
    }

    /// The span from `start` to the last token read.
    pub(super) fn since(&self, start: &Range<usize>) -> Range<usize> {
        start.start..self.tokens[self.position - 1].1.end
    }

    pub(super) fn eat(&mut self, sign: char) -> bool {
        self.eat_token(Token::Sign(sign))
    }

    pub(super) fn expect(&mut self, sign: char) -> Result<()> {
        match self.eat(sign) {
            true => Ok(()),
            false => Err(FormatError::at(self.here(), format!("expected `{sign}`"))),
        }
    }

    fn eat_token(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        self.position += usize::from(found);
        found
    }

    fn eat_directive(&mut self, word: &str) -> bool {
        self.language.directives().contains(&word) && self.eat_token(Token::Word(word))
    }

    fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect('(')?;
        let inner = read(self)?;
        self.expect(')')?;
        Ok(inner)
    }

    fn comma_list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.eat(',') {
            items.push(read(self)?);
        }
        Ok(items)
    }

    pub(super) fn element(&mut self) -> Result<Element> {
        let start = self.here();
        if self.depth == MAX_DEPTH {
            return Err(FormatError::at(start, "the format is nested too deeply"));
        }
        self.depth += 1;
        let step = self.step()?;
        self.depth -= 1;
        Ok(Element {
            step,
            spaced: false,
            span: self.since(&start),
        })
    }

    fn step(&mut self) -> Result<Step> {
        let start = self.here();
        if let Token::Literal(text) = self.peek() {
            self.position += 1;
            return literal(text, start);
        }
        if self.eat('(') {
            return self.group(start);
        }
        if self.eat_directive("attr-dict-with-keyword") {
            self.bind(Variable::AttrDict, start)?;
            Ok(Step::AttrDict { keyword: true })
        } else if self.eat_directive("oilist") {
            self.parenthesized(Self::oilist)
        } else if self.eat_directive("custom") {
            self.custom()
        } else if self.eat_directive("functional-type") {
            self.parenthesized(Self::functional_type)
        } else if self.eat_directive("qualified") {
            qualify(self.parenthesized(Self::element)?)
        } else if self.eat_directive("params") {
            self.all_params(start).map(Step::Params)
        } else if self.eat_directive("struct") {
            let entries = self.parenthesized(|r| r.comma_list(Self::struct_entries))?;
            Ok(Step::Struct(entries.concat()))
        } else {
            Ok(match self.bound_variable(Self::variable)? {
                Variable::AttrDict => Step::AttrDict { keyword: false },
                Variable::PropDict => Step::PropDict,
                variable => plain(variable),
            })
        }
    }

    fn bound_variable(&mut self, read: fn(&mut Self) -> Result<Variable>) -> Result<Variable> {
        let start = self.here();
        let variable = read(self)?;
        self.bind(variable, self.since(&start))?;
        Ok(variable)
    }

    fn variable(&mut self) -> Result<Variable> {
        let start = self.here();
        if self.eat_directive("type") {
            return self.parenthesized(Self::types);
        }
        match self.name()? {
            Variable::ResultTypes(select) => {
                let types = self.signature.spelling(Variable::ResultTypes(select));
                let error = FormatError::at(start, "a format can name only the type of a result");
                Err(error.help(format!("write `{types}`")))
            }
            variable => Ok(variable),
        }
    }

    /// The argument of `type(..)` or `functional-type(..)`.
    fn types(&mut self) -> Result<Variable> {
        let start = self.here();
        match self.name()? {
            Variable::Operands(select) => Ok(Variable::OperandTypes(select)),
            results @ Variable::ResultTypes(_) => Ok(results),
            _ => Err(FormatError::at(
                start,
                "only operands and results have a type here",
            )),
        }
    }

    /// A field, or a word that stands for several.
    fn name(&mut self) -> Result<Variable> {
        let error = |message: String| FormatError::at(self.here(), message);
        let directives = self.language.directives();
        let variable = match self.peek() {
            Token::Variable(name) => self.field(name)?,
            Token::Word(word) if !directives.contains(&word) => {
                let error = error(format!("`{word}` is not a directive"));
                return Err(if self.field(word).is_ok() {
                    error.help(format!("write `${word}` for the field"))
                } else {
                    let error = error.help("put literal text between backquotes");
                    error.suggest(word, directives.iter().map(|d| d.to_string()))
                });
            }
            Token::Word("operands") => Variable::Operands(Select::All),
            Token::Word("results") => Variable::ResultTypes(Select::All),
            Token::Word("regions") => Variable::Regions(Select::All),
            Token::Word("successors") => Variable::Successors(Select::All),
            Token::Word("attr-dict") => Variable::AttrDict,
            Token::Word("prop-dict") => Variable::PropDict,
            Token::Word("ref") | Token::Quoted(_) => {
                return Err(error("this can only be an argument of `custom<..>`".into()));
            }
            Token::Word(word) => return Err(error(format!("`{word}` cannot be used here"))),
            Token::Sign('^') => {
                return Err(error("`^` can only mark the anchor of a group".into()));
            }
            Token::Sign(sign) if sign != ')' => {
                let error = error(format!("unexpected `{sign}`"));
                return Err(error.help("put literal text between backquotes"));
            }
            _ => return Err(error("expected a variable or a directive".into())),
        };
        self.position += 1;
        Ok(variable)
    }

    fn field(&self, name: &str) -> Result<Variable> {
        let found = self.signature.variables().find(|field| field.0 == name);
        found.map(|field| field.1).ok_or_else(|| {
            let names = self.signature.variables().map(|f| format!("${}", f.0));
            FormatError::at(self.here(), format!("there is no field named `{name}`"))
                .suggest(&format!("${name}"), names)
        })
    }

    fn functional_type(&mut self) -> Result<Step> {
        let inputs = self.bound_variable(Self::types)?;
        self.expect(',')?;
        Ok(Step::FunctionalType(
            inputs,
            self.bound_variable(Self::types)?,
        ))
    }

    fn custom(&mut self) -> Result<Step> {
        self.expect('<')?;
        let Token::Word(name) = self.peek() else {
            return Err(FormatError::at(
                self.here(),
                "expected the directive's name",
            ));
        };
        self.position += 1;
        self.expect('>')?;
        let arguments = self.parenthesized(|reader| match reader.peek() {
            Token::Sign(')') => Ok(Vec::new()),
            _ => reader.comma_list(Self::argument),
        })?;
        let name = name.to_owned();
        self.customs.push(CustomCall { name, arguments });
        Ok(Step::Custom(self.customs.len() - 1))
    }

    fn argument(&mut self) -> Result<Argument> {
        let start = self.here();
        if let Token::Quoted(text) = self.peek() {
            self.position += 1;
            Ok(Argument::Expression(lexer::unescape(text)))
        } else if self.eat_directive("ref") {
            let variable = self.parenthesized(Self::variable)?;
            self.require_bound(variable, self.since(&start))?;
            Ok(Argument::Ref(variable))
        } else if self.eat_directive("qualified") {
            // The directive's own code decides how the value is written.
            let variable = self.parenthesized(|r| r.bound_variable(Self::variable));
            variable.map(Argument::Bind)
        } else {
            self.bound_variable(Self::variable).map(Argument::Bind)
        }
    }

    fn all_params(&mut self, span: Range<usize>) -> Result<Vec<Entry>> {
        let params = 0..self.signature.attributes.len();
        let entry = |param| {
            self.bind(Variable::Attribute(param), span.clone())?;
            let value = Element {
                step: plain(Variable::Attribute(param)),
                spaced: false,
                span: span.clone(),
            };
            Ok(Entry { param, value })
        };
        params.map(entry).collect()
    }

    fn struct_entries(&mut self) -> Result<Vec<Entry>> {
        let value = self.element()?;
        match (&value.step, value.variables(&self.customs).as_slice()) {
            (Step::Params(entries), _) => Ok(entries.clone()),
            (Step::Variable { .. } | Step::Custom(_), &[Variable::Attribute(param)]) => {
                Ok(vec![Entry { param, value }])
            }
            _ => Err(FormatError::at(
                value.span,
                "expected `params` or one parameter",
            )),
        }
    }
}

fn plain(variable: Variable) -> Step {
    Step::Variable {
        variable,
        qualified: false,
    }
}

fn qualify(mut element: Element) -> Result<Step> {
    match &mut element.step {
        Step::Variable {
            variable: Variable::Attribute(_) | Variable::OperandTypes(_) | Variable::ResultTypes(_),
            qualified,
        } => *qualified = true,
        _ => {
            let message = "only an attribute, a parameter or `type(..)` can be qualified";
            return Err(FormatError::at(element.span, message));
        }
    }
    Ok(element.step)
}

fn literal(text: &str, span: Range<usize>) -> Result<Step> {
    Ok(match text {
        "" => Step::Glue,
        " " => Step::Space,
        "\\n" | "\n" => Step::Newline,
        _ if crate::is_keyword(text) => Step::Keyword(text.into()),
        _ if PUNCTUATION.contains(&text) => Step::Punctuation(text.into()),
        _ => {
            let error = FormatError::at(span, "a literal is one keyword or one sign");
            return Err(error.help(format!("the signs are {}", PUNCTUATION.join(" "))));
        }
    })
}
