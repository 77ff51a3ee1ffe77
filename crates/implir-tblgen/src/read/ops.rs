//! One op, from its record.

use implir_ir::traits::{
    AttrSizedOperandSegments, AttrSizedResultSegments, ConstantLike, Inlinable, MaybeConvergent,
    SameVariadicOperandSize, SameVariadicResultSize,
};
use implir_ods::Arity;

use super::{OpRecord, Reader, fault, traits};
use crate::dump::Record;
use crate::error::Result;
use crate::model::{Gap, Op, Trait};

const OP_CODE: &[(&str, &str)] = &[
    ("hasVerifier", "the verifier"),
    ("hasRegionVerifier", "the region verifier"),
    ("hasFolder", "the folder"),
    ("hasCanonicalizer", "the canonicalization patterns"),
    ("hasCanonicalizeMethod", "the canonicalization method"),
];

/// An op that is being read, with what the later steps need from the earlier ones.
pub(super) struct Draft<'d> {
    pub(super) record: Record<'d>,
    pub(super) op: Op,
    pub(super) traits: Vec<Record<'d>>,
    /// Each effect, with the operand or result that it is on.
    pub(super) effects: Vec<(Record<'d>, Option<String>)>,
    /// The constraint of each operand and result.
    pub(super) value_records: Vec<(String, Record<'d>)>,
    /// The fields whose text only C++ can read and write.
    pub(super) unwritable: Vec<String>,
    pub(super) properties: Vec<String>,
    /// The properties that a format uses like unit attributes.
    pub(super) flags: Vec<String>,
    pub(super) unknown_defaults: Vec<String>,
    /// Each field whose type C++ computes, with the field that it does that from.
    pub(super) computed: Vec<(String, String)>,
    /// Whether the op has a demand on its place that implir cannot check, so that it must stay put.
    pub(super) is_pinned: bool,
}

impl Draft<'_> {
    pub(super) fn omit(&mut self, gap: Gap, what: impl AsRef<str>) {
        let omission = gap.of(what);
        if !self.op.omissions.contains(&omission) {
            self.op.omissions.push(omission);
        }
    }

    pub(super) fn add(&mut self, used: Trait) {
        if !self.op.traits.contains(&used) {
            self.op.traits.push(used);
        }
    }

    /// Where each of several variadic fields begins must be known.
    fn check_variadics(&self) -> Result {
        let op = &self.op;
        let operands = op.has::<AttrSizedOperandSegments>() || op.has::<SameVariadicOperandSize>();
        let results = op.has::<AttrSizedResultSegments>() || op.has::<SameVariadicResultSize>();
        let lists: [(_, Vec<_>, _); 4] = [
            (
                "operands",
                op.operands.iter().map(|field| field.arity).collect(),
                operands,
            ),
            (
                "results",
                op.results.iter().map(|field| field.arity).collect(),
                results,
            ),
            (
                "regions",
                op.regions.iter().map(|part| part.arity).collect(),
                false,
            ),
            (
                "successors",
                op.successors.iter().map(|part| part.arity).collect(),
                false,
            ),
        ];
        for (noun, arities, is_divided) in lists {
            if !is_divided && arities.iter().filter(|arity| **arity != Arity::One).count() > 1 {
                let why = "but no trait that says where each begins";
                return Err(fault(
                    self.record,
                    &format!("the op has several variadic or optional {noun}, {why}"),
                ));
            }
        }
        Ok(())
    }
}

impl<'d> Reader<'d> {
    pub(super) fn op(&mut self, source: &OpRecord<'d>, ident: String) -> Result<Op> {
        let record = source.record;
        let omissions = super::left_out_code(record, OP_CODE);
        let mut draft = Draft {
            record,
            op: Op {
                ident,
                mnemonic: record.text("opName"),
                doc: super::doc(record),
                omissions,
                ..Op::default()
            },
            traits: traits::flatten(record),
            effects: Vec::new(),
            value_records: Vec::new(),
            unwritable: Vec::new(),
            properties: Vec::new(),
            flags: Vec::new(),
            unknown_defaults: Vec::new(),
            computed: Vec::new(),
            is_pinned: false,
        };
        self.read_fields(&mut draft)?;
        let is_inlinable = self.setting.assumptions.inlinable.contains(&self.name);
        self.read_traits(&mut draft, is_inlinable);
        draft.check_variadics()?;
        self.read_relations(&mut draft);
        super::effects::read(&mut draft);
        self.read_format(&mut draft);

        let is_exempt = |name: &String| *name == self.name || *name == source.name;
        if !draft.op.has::<ConstantLike>()
            && !self
                .setting
                .assumptions
                .not_convergent
                .iter()
                .any(is_exempt)
        {
            draft.add(Trait::of::<MaybeConvergent>());
        }
        if is_inlinable && !draft.is_pinned {
            draft.add(Trait::of::<Inlinable>());
        }
        traits::abbreviate(&mut draft.op);
        Ok(draft.op)
    }
}
