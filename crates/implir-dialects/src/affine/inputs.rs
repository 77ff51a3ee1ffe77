//! The two ways to write a map with its operands: `#map(%i)[%n]` and `[%i + symbol(%n)]`.

use implir_ir::HashMap;
use implir_ir::prelude::*;
use smallvec::SmallVec;

use super::refuse;

/// Reads `(%i)[%n]` and adds the operands. Returns how many stand in each pair of brackets.
pub(super) fn parse_inputs(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result<[usize; 2]> {
    let dims = p.operands_in("(", ")")?;
    let symbols = if p.at("[") {
        p.operands_in("[", "]")?
    } else {
        OperandList::new()
    };
    p.add_operands_of(state, &dims, Type::INDEX)?;
    p.add_operands_of(state, &symbols, Type::INDEX)?;
    Ok([dims.len(), symbols.len()])
}

/// As [`parse_inputs`], for an "affine map" or an "integer set" that needs exactly these many.
pub(super) fn parse_counted_inputs(
    p: &mut OpParser<'_, '_>,
    state: &mut OpState,
    what: &str,
    wanted: [u32; 2],
) -> Result {
    let found = parse_inputs(p, state)?;
    match (0..2)
        .find(|&at| found[at] != wanted[at] as usize)
        .map(|at| ["dim", "symbol"][at])
    {
        Some(sort) => refuse(
            state,
            format_args!("{sort} operand count and {what} {sort} count must match"),
        ),
        None => Ok(()),
    }
}

/// Writes a map or a set, and then `(%i)[%n]`.
pub(super) fn print_applied(p: &mut OpPrinter<'_>, attr: Attr, dims: u32, operands: Values<'_>) {
    p.attr(attr);
    p.text("(");
    p.values(operands.slice(..dims as usize));
    p.text(")");
    if operands.len() > dims as usize {
        p.text("[");
        p.values(operands.slice(dims as usize..));
        p.text("]");
    }
}

/// Affine expressions that were written over values. A value's first use decides what it is.
#[derive(Default)]
pub(super) struct Expressions {
    pub results: SmallVec<[AffineExpr; 4]>,
    pub dims: ValueList,
    pub symbols: ValueList,
}

impl Expressions {
    /// Reads expressions with commas between, in brackets.
    pub fn parse_list(p: &mut OpParser<'_, '_>, open: &str, close: &str) -> Result<Self> {
        p.expect(open)?;
        let list = if p.at(close) {
            Self::default()
        } else {
            Self::parse(p, true)?
        };
        p.expect(close)?;
        Ok(list)
    }

    /// Reads one expression, or `several` with commas between.
    pub fn parse<'s>(p: &mut OpParser<'s, '_>, several: bool) -> Result<Self> {
        let mut known = HashMap::<_, AffineExpr>::default();
        let mut offsets = [const { SmallVec::<[usize; 4]>::new_const() }; 2];
        let mut identifier = |p: &mut Parser<'s>| {
            let is_symbol = p.eat_keyword("symbol");
            if is_symbol {
                p.expect("(")?;
            } else if p.peek() != b'%' {
                return Ok(None);
            }
            let (offset, name) = (p.offset(), p.suffix_id(b'%')?);
            let number = if p.peek() == b'#' {
                p.suffix_id(b'#')?
            } else {
                "0"
            };
            if is_symbol {
                p.expect(")")?;
            }
            Ok(Some(*known.entry((name, number)).or_insert_with(|| {
                let offsets = &mut offsets[usize::from(is_symbol)];
                let position = offsets.len() as u32;
                offsets.push(offset);
                if is_symbol {
                    AffineExpr::symbol(position)
                } else {
                    AffineExpr::dim(position)
                }
            })))
        };
        let mut results = SmallVec::new();
        while results.is_empty() || several && p.eat(",") {
            results.push(p.affine_expr(&mut identifier)?);
        }
        // The expression parser knows nothing of values, so each name is read again as an operand.
        let end = p.offset();
        let [dims, symbols] = offsets.map(|offsets| {
            let values = offsets.into_iter().map(|offset| {
                p.seek(offset);
                p.operand()
                    .and_then(|operand| p.resolve(operand, Type::INDEX))
            });
            values.collect::<Result<ValueList>>()
        });
        p.seek(end);
        Ok(Expressions {
            results,
            dims: dims?,
            symbols: symbols?,
        })
    }

    /// The map and its operands.
    pub fn finish(mut self) -> (Attr, ValueList) {
        let map = AffineMap::new(
            self.dims.len() as u32,
            self.symbols.len() as u32,
            self.results,
        );
        self.dims.extend(self.symbols);
        (Attr::affine_map(map), self.dims)
    }

    /// Adds the values to the op's operands, and the map to its attributes.
    pub fn add_to(self, state: &mut OpState, name: &str) {
        let (map, operands) = self.finish();
        state.operands.extend(operands);
        state.set_attr(name, map);
    }
}

/// Gathers expressions, with one dimension or symbol for each distinct value in them.
#[derive(Default)]
pub(super) struct Gatherer {
    pub gathered: Expressions,
    known: HashMap<(ValueId, bool), AffineExpr>,
}

impl Gatherer {
    /// The dimension or symbol that stands for `value`.
    pub fn input(&mut self, value: ValueId, is_symbol: bool) -> AffineExpr {
        *self.known.entry((value, is_symbol)).or_insert_with(|| {
            let (values, make): (_, fn(u32) -> AffineExpr) = match is_symbol {
                true => (&mut self.gathered.symbols, AffineExpr::symbol),
                false => (&mut self.gathered.dims, AffineExpr::dim),
            };
            values.push(value);
            make(values.len() as u32 - 1)
        })
    }

    /// For each dimension, the symbol that has the same value, or else the dimension itself.
    pub fn dims_as_symbols(&self) -> Vec<AffineExpr> {
        let preferred = |&value| {
            self.known
                .get(&(value, true))
                .unwrap_or(&self.known[&(value, false)])
        };
        self.gathered.dims.iter().map(preferred).copied().collect()
    }

    /// Appends expressions that have inputs of their own.
    pub fn append(&mut self, more: &Expressions) {
        let dims: Vec<_> = more
            .dims
            .iter()
            .map(|&value| self.input(value, false))
            .collect();
        let symbols: Vec<_> = more
            .symbols
            .iter()
            .map(|&value| self.input(value, true))
            .collect();
        let results = more
            .results
            .iter()
            .map(|result| result.substitute(&dims, &symbols));
        self.gathered.results.extend(results);
    }
}

/// Writes expressions with commas between, over the operands of a map with `dims` dimensions.
pub(super) fn print_expressions(
    p: &mut OpPrinter<'_>,
    results: &[AffineExpr],
    dims: u32,
    operands: Values<'_>,
) {
    p.comma_separated(results, |p, &result| {
        Printer::affine_expr_with(p, result, &mut |p, position, is_symbol| {
            let Some(operand) =
                operands.get(position as usize + if is_symbol { dims as usize } else { 0 })
            else {
                return;
            };
            p.text(if is_symbol { "symbol(" } else { "" });
            p.value(operand);
            p.text(if is_symbol { ")" } else { "" });
        });
    });
}

/// Writes `%memref[%i + 1, 0]`.
pub(super) fn print_element(
    p: &mut OpPrinter<'_>,
    memref: Value<'_>,
    map: &AffineMap,
    indices: Values<'_>,
) {
    p.value(memref);
    p.text("[");
    print_expressions(p, &map.results, map.dims, indices);
    p.text("]");
}

/// `%memref[%i + 1, 0]`, before the type of the memref is known.
pub(super) struct Element(Operand, Expressions);

impl Element {
    pub fn parse(p: &mut OpParser<'_, '_>) -> Result<Self> {
        Ok(Element(p.operand()?, Expressions::parse_list(p, "[", "]")?))
    }

    /// Adds the memref and the indices to the op's operands, and the map to its attributes.
    pub fn add_to(
        self,
        p: &mut OpParser<'_, '_>,
        state: &mut OpState,
        ty: Type,
        map: &str,
    ) -> Result {
        p.add_operands_of(state, &[self.0], ty)?;
        self.1.add_to(state, map);
        Ok(())
    }
}
