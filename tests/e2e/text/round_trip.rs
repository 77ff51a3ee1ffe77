//! Random IR, built through the API, is the same after it is printed and parsed.

use fastrand::Rng;
use implir::prelude::*;
use implir::{Location, PrintOptions};

use super::context;

struct Random(Rng);

impl Random {
    fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.0.usize(..=most)).map(|_| item(self)).collect()
    }

    fn name(&mut self) -> Name {
        let bytes: Vec<u8> = match self.0.bool() {
            true => self.list(4, |r| r.0.u8(..)),
            false => self.list(4, |r| r.0.alphanumeric() as u8),
        };
        Name::from_bytes(&[&bytes[..], b"_"].concat())
    }

    fn scalar_type(&mut self) -> Type {
        use Signedness::{Signed, Signless, Unsigned};
        match self.0.u8(..5) {
            0 => Type::INDEX,
            1 | 2 => Type::float(*self.0.choice(FloatFormat::ALL).unwrap()),
            _ => {
                let width = self.0.choice([1, 7, 8, 32, 64, 65, 200]).unwrap();
                Type::integer_with(width, self.0.choice([Signless, Signed, Unsigned]).unwrap())
            }
        }
    }

    fn ty(&mut self, depth: u32) -> Type {
        let element = self.scalar_type();
        let shape = self.list(3, |r| r.0.choice([0, 1, 5, DYNAMIC]).unwrap());
        match self.0.u8(..if depth == 0 { 4 } else { 8 }) {
            0 => element,
            1 => Type::tensor(&shape, element),
            2 => Type::vector(&self.list(2, |r| r.0.i64(1..9)), element),
            3 => Type::unranked_memref(element, Some(Attr::int(Type::I64, self.0.i64(0..2)))),
            4 => Type::memref_with(
                &shape,
                element,
                Some(Attr::strided(&shape, self.0.i64(-2..2))),
                None,
            ),
            5 => Type::memref_with(&shape, element, Some(self.map(shape.len() as u32)), None),
            6 => Type::tuple(&self.list(20, |r| r.ty(depth - 1))),
            _ => Type::function(
                &self.list(2, |r| r.ty(depth - 1)),
                &self.list(2, |r| r.ty(depth - 1)),
            ),
        }
    }

    /// MLIR's text flattens nested sums, so the results are sums of plain terms in order.
    fn map(&mut self, dims: u32) -> Attr {
        let result = |r: &mut Self| {
            let start = AffineExpr::symbol(0) * r.0.i64(1..4) + r.0.i64(-3..3);
            let sum = (0..dims).fold(start, |sum, dim| {
                sum + AffineExpr::dim(dim) * r.0.i64(-3..3)
            });
            sum.simplified().floor_div(r.0.choice([1, 7]).unwrap())
        };
        let first = result(self);
        Attr::affine_map(AffineMap::new(
            dims,
            1,
            self.list(1, result).into_iter().chain([first]),
        ))
    }

    fn number(&mut self, ty: Type) -> Attr {
        let bits = self.0.u128(..) >> self.0.u32(..128);
        match ty.as_float() {
            Some(format) => Attr::from_float(ApFloat::from_bits(format, bits)),
            None => Attr::from_int(ty, ApInt::from_big(128, bits.into())),
        }
    }

    fn location(&mut self, depth: u32) -> Attr {
        let [line, column, end_line, end_column] = [(); 4].map(|()| self.0.u32(..3));
        Attr::location(match self.0.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => Location::Unknown,
            1 => Location::File {
                file: self.name(),
                line,
                column,
                end_line,
                end_column,
            },
            2 => Location::Name {
                name: self.name(),
                child: self.location(depth - 1),
            },
            3 => Location::CallSite {
                callee: self.location(depth - 1),
                caller: self.location(depth - 1),
            },
            _ => Location::Fused {
                locations: self.list(3, |r| r.location(depth - 1)).into(),
                metadata: self.0.bool().then(|| self.attr(0)),
            },
        })
    }

    fn attr(&mut self, depth: u32) -> Attr {
        let scalar = self.scalar_type();
        match self.0.u8(..if depth == 0 { 7 } else { 11 }) {
            0 | 1 => self.number(scalar),
            2 => Attr::from_name(self.name()),
            3 => Attr::nested_symbol(self.name(), &self.list(2, Self::name)),
            4 => Attr::i64_array(&self.list(3, |r| r.0.i64(..))),
            5 => self.map(2),
            6 => {
                let ty = Type::tensor(
                    &self.list(2, |r| r.0.choice([0, 1, 3, 11]).unwrap()),
                    scalar,
                );
                Attr::dense(
                    ty,
                    (0..ty.element_count().unwrap()).map(|_| self.number(scalar)),
                )
            }
            7 => Attr::of_type(self.ty(depth)),
            8 => self.location(depth),
            9 => Attr::array(&self.list(3, |r| r.attr(depth - 1))),
            _ => Attr::dictionary(self.list(3, |r| (r.name(), r.attr(depth - 1)))),
        }
    }

    /// Appends ops that use `visible` values. The last may branch to any of `targets`.
    fn fill(
        &mut self,
        ir: &mut Ir,
        block: BlockId,
        visible: &[ValueId],
        targets: &[BlockId],
        depth: u32,
    ) {
        let context = ir.context().clone();
        let mut visible = visible.to_vec();
        visible.extend(ir.block(block).arguments().ids());
        for remaining in (0..self.0.usize(1..4)).rev() {
            let mut state = OpState::new(
                context.unregistered_kind(Name::new("t.op")),
                Loc::from_attr(self.location(2)),
            );
            state.operands.extend(
                self.list(3, |r| r.0.choice(&visible).copied())
                    .into_iter()
                    .flatten(),
            );
            state.results.extend(self.list(3, |r| r.ty(1)));
            state.properties[0] = self.0.bool().then(|| self.attr(2));
            let attributes = Attr::dictionary(self.list(2, |r| (r.name(), r.attr(2))));
            state.attributes.extend(attributes.as_dictionary().unwrap());
            if remaining == 0 {
                state.successors.extend(
                    self.list(2, |r| r.0.choice(targets).copied())
                        .into_iter()
                        .flatten(),
                );
            }
            let mut b = Builder::at_end(ir, block);
            self.list(depth as usize, |_| b.add_region(&mut state));
            let op = b.create(state);
            for region in ir.op(op).regions().ids().collect::<Vec<_>>() {
                let blocks = self.list(3, |r| ir.add_block(region, &r.list(2, |r| r.ty(1))));
                for &inner in &blocks {
                    self.fill(ir, inner, &visible, &blocks[1..], depth - 1);
                }
            }
            visible.extend(ir.op(op).results().ids());
        }
    }
}

/// Everything about a module that its text must keep, with positions in place of ids.
fn summary(ir: &Ir) -> Vec<impl PartialEq + std::fmt::Debug> {
    let ops: Vec<Op<'_>> = ir.module().walk().collect();
    let blocks: Vec<Block<'_>> = ops
        .iter()
        .flat_map(|op| op.regions().iter().flat_map(Region::blocks))
        .collect();
    let arguments = blocks.iter().flat_map(|block| block.arguments().ids());
    let values: Vec<ValueId> = arguments
        .chain(ops.iter().flat_map(|op| op.results().ids()))
        .collect();
    let block_number = |block: Block<'_>| blocks.iter().position(|&other| other == block);
    let describe = |op: &Op<'_>| {
        let operands = op
            .operands()
            .iter()
            .map(|value| (values.iter().position(|&id| id == value.id()), value.ty()));
        (
            (
                op.name().to_owned(),
                op.loc().to_attr(ir.context()),
                op.parent_block().and_then(block_number),
            ),
            (
                operands.collect::<Vec<_>>(),
                op.results().types().collect::<Vec<_>>(),
            ),
            (op.properties().to_vec(), op.attributes().to_vec()),
            op.successors().iter().map(block_number).collect::<Vec<_>>(),
            op.regions()
                .iter()
                .map(|region| region.len())
                .collect::<Vec<_>>(),
        )
    };
    ops.iter().map(describe).collect()
}

#[test]
fn random_ir_survives_printing_and_parsing() {
    let context = context();
    for seed in 0..150 {
        let mut ir = Ir::new(&context);
        let block = ir.module_block();
        Random(Rng::with_seed(seed)).fill(&mut ir, block, &[], &[], 2);
        let mut options = PrintOptions::default();
        (options.generic, options.locations) = (seed % 2 == 0, true);
        let mut text = Vec::new();
        ir.module().print(options, &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        let parsed = Ir::parse(&context, "random.mlir", text);
        let parsed =
            parsed.unwrap_or_else(|error| panic!("seed {seed}: {}", error.render(&context)));
        let (before, after) = (summary(&ir), summary(&parsed));
        assert_eq!(before.len(), after.len(), "seed {seed}");
        for (before, after) in before.iter().zip(&after) {
            assert_eq!(before, after, "seed {seed}");
        }
    }
}
