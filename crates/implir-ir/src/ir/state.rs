//! The parts of an op that is about to be created.

use smallvec::SmallVec;

use super::{BlockId, Op, RegionId};
use crate::{Attr, KindId, Loc, Name, OpKind, TypeList, ValueList};

/// Everything that [`Builder::create`](crate::Builder::create) needs to make an op.
///
/// ```
/// use implir_ir::{Attr, Builder, Context, Ir, Loc, Name, OpState, Type};
///
/// let context = Context::builder().allow_unregistered(true).build();
/// let mut state = OpState::new(context.unregistered_kind(Name::new("t.make")), Loc::UNKNOWN);
/// state.results.push(Type::I32);
/// state.set_attr("fresh", Attr::UNIT);
///
/// let mut ir = Ir::new(&context);
/// let block = ir.module_block();
/// Builder::at_end(&mut ir, block).create(state);
/// assert!(ir.to_string().contains(r#"%0 = "t.make"() {fresh} : () -> i32"#));
/// ```
#[derive(Clone, Debug)]
pub struct OpState {
    /// Which op to make.
    pub kind: KindId,
    /// Where it comes from.
    pub loc: Loc,
    /// Its operands, all fields in a row.
    pub operands: ValueList,
    /// The types of its results.
    pub results: TypeList,
    /// Its declared attributes, in the order of [`OpKind::property_names`].
    pub properties: SmallVec<[Option<Attr>; 4]>,
    /// Its other attributes.
    pub attributes: Vec<(Name, Attr)>,
    /// Its regions, which no op may hold yet.
    pub regions: SmallVec<[RegionId; 2]>,
    /// The blocks that it may branch to.
    pub successors: SmallVec<[BlockId; 2]>,
    def: Option<&'static crate::OpDef>,
}

impl OpState {
    /// An op with nothing but the default values of its attributes.
    #[inline]
    pub fn new(kind: &OpKind, loc: Loc) -> Self {
        OpState {
            kind: kind.id(),
            loc,
            operands: SmallVec::new(),
            results: SmallVec::new(),
            properties: SmallVec::from_slice(kind.default_properties()),
            attributes: Vec::new(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
            def: kind.def(),
        }
    }

    /// A copy of `op` but for its regions.
    pub fn of(op: Op<'_>) -> Self {
        OpState {
            operands: op.operands().id_list(),
            results: op.results().type_list(),
            properties: SmallVec::from_slice(op.properties()),
            attributes: op.attributes().to_vec(),
            successors: op.successors().ids().collect(),
            ..OpState::new(op.kind(), op.loc())
        }
    }

    fn slot(&self, name: &str) -> Option<usize> {
        self.def?
            .attributes
            .iter()
            .position(|field| field.name == name)
    }

    /// The attribute called `name`, declared or not.
    pub fn attr(&self, name: &str) -> Option<Attr> {
        match self.slot(name) {
            Some(slot) => self.properties[slot],
            None => self
                .attributes
                .iter()
                .find(|(key, _)| key.as_str() == name)
                .map(|pair| pair.1),
        }
    }

    /// Sets the attribute called `name`, declared or not.
    pub fn set_attr(&mut self, name: &str, value: Attr) {
        if let Some(slot) = self.slot(name) {
            self.properties[slot] = Some(value);
        } else {
            let name = Name::new(name);
            self.attributes.retain(|(key, _)| *key != name);
            self.attributes.push((name, value));
        }
    }

    /// Records how many operands each field has, for an `AttrSizedOperandSegments` op.
    pub fn set_operand_segments(&mut self, sizes: &[i32]) {
        let slot = self.def.map_or(0, |def| def.attributes.len());
        self.properties[slot] = Some(Attr::i32_array(sizes));
    }

    /// Records how many results each field has, for an `AttrSizedResultSegments` op.
    pub fn set_result_segments(&mut self, sizes: &[i32]) {
        let slot = self.properties.len() - 1;
        self.properties[slot] = Some(Attr::i32_array(sizes));
    }

    #[inline(always)]
    pub(super) fn take_attribute_dictionary(&mut self) -> Option<Attr> {
        (!self.attributes.is_empty()).then(|| Attr::dictionary(self.attributes.drain(..)))
    }
}
