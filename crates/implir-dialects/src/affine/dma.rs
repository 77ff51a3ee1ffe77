//! `affine.dma_start` and `affine.dma_wait`.
//!
//! MLIR declares no attributes for them, so their maps stand among the discardable ones.

use implir_ir::prelude::*;

use super::inputs::{Element, print_element};
use super::roles::{self, affine_operands};
use super::{DmaStartOp, DmaWaitOp, refuse};

/// One of the memrefs of a transfer.
struct Party {
    map: &'static str,
    noun: &'static str,
    index: &'static str,
    effect: EffectKind,
}

static STARTING: [Party; 3] = [
    Party {
        map: "src_map",
        noun: "source",
        index: "src index",
        effect: EffectKind::Read,
    },
    Party {
        map: "dst_map",
        noun: "destination",
        index: "dst index",
        effect: EffectKind::Write,
    },
    Party {
        map: "tag_map",
        noun: "tag",
        index: "tag index",
        effect: EffectKind::Read,
    },
];
static WAITING: [Party; 1] = [Party {
    index: "index",
    ..STARTING[2]
}];

/// The element of a party's memref at which the transfer starts.
struct Place<'a> {
    party: &'static Party,
    memref: Value<'a>,
    map: &'static AffineMap,
    indices: Values<'a>,
}

fn parties(op: Op<'_>) -> &'static [Party] {
    if op.is::<DmaStartOp>() {
        &STARTING
    } else {
        &WAITING
    }
}

/// The place of each party, as far as the op has maps and operands for them.
fn places(op: Op<'_>) -> impl Iterator<Item = Place<'_>> {
    parties(op).iter().scan(op.operands(), move |rest, party| {
        let (memref, map) = (rest.get(0)?, op.attr(party.map)?.as_affine_map()?);
        let indices = rest.slice(1..=map.input_count());
        *rest = rest.slice(1 + indices.len()..);
        Some(Place {
            party,
            memref,
            map,
            indices,
        })
    })
}

/// The operands after the last place.
fn counts(op: Op<'_>) -> Values<'_> {
    op.operands().slice(
        places(op)
            .map(|place| 1 + place.indices.len())
            .sum::<usize>()..,
    )
}

/// Whether the subscripts match the ranks and the counts are indices. MLIR verifies neither.
pub(crate) fn is_well_formed_transfer(op: Op<'_>) -> bool {
    places(op).all(|place| place.memref.ty().rank() == Some(place.map.results.len()))
        && counts(op).types().all(Type::is_index)
}

affine_operands!(DmaStartOp, DmaWaitOp: |op| {
    places(*op).flat_map(|place| roles::of_inputs(place.indices, u32::MAX))
}, verify_roles);

impl<'a> MemoryEffectOpInterfaceImpl<'a> for DmaStartOp<'a> {
    fn list_effects(self, effects: &mut Effects<'a>) {
        effects.extend(places(*self).map(|place| Effect {
            kind: place.party.effect,
            on: Some(place.memref),
        }));
    }
}

pub(super) fn parse_start(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let mut elements = Vec::new();
    for _ in &STARTING {
        elements.push(Element::parse(p)?);
        p.expect(",")?;
    }
    let counts = p.operands()?;
    if !matches!(counts.len(), 1 | 3) {
        return refuse(state, "expected two stride related operands");
    }
    p.expect(":")?;
    let types = p.types()?;
    if types.len() != STARTING.len() {
        return refuse(state, "expected three types");
    }
    for ((element, ty), party) in elements.into_iter().zip(types).zip(&STARTING) {
        element.add_to(p, state, ty, party.map)?;
    }
    p.add_operands_of(state, &counts, Type::INDEX)
}

pub(super) fn parse_wait(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let tag = Element::parse(p)?;
    p.expect(",")?;
    let (count, ty) = (p.operand()?, p.colon_type()?);
    if ty.as_memref().is_none() {
        return refuse(state, "expected tag to be of memref type");
    }
    tag.add_to(p, state, ty, WAITING[0].map)?;
    p.add_operands_of(state, &[count], Type::INDEX)
}

pub(super) fn print(p: &mut OpPrinter<'_>, op: Op<'_>) {
    p.text(" ");
    for place in places(op) {
        print_element(p, place.memref, place.map, place.indices);
        p.text(", ");
    }
    p.values(counts(op));
    p.text(" : ");
    p.types(places(op).map(|place| place.memref.ty()));
}

pub(super) fn verify_start(op: Op<'_>) -> Result {
    verify(op, "dma_start", &[1, 3])
}

pub(super) fn verify_wait(op: Op<'_>) -> Result {
    verify(op, "dma_wait", &[1])
}

fn verify(op: Op<'_>, name: &str, allowed_counts: &[usize]) -> Result {
    let lacks_map = |party: &&Party| op.attr(party.map).and_then(Attr::as_affine_map).is_none();
    if let Some(party) = parties(op).iter().find(lacks_map) {
        return Err(op.error(format_args!(
            "requires an affine map attribute '{}'",
            party.map
        )));
    } else if let Some(place) = places(op).find(|place| place.memref.ty().as_memref().is_none()) {
        return Err(op.error(format_args!(
            "expected DMA {} to be of memref type",
            place.party.noun
        )));
    } else if !allowed_counts.contains(&counts(op).len()) {
        return Err(op.error("incorrect number of operands"));
    }
    for Place { party, indices, .. } in places(op) {
        if !indices.types().all(Type::is_index) {
            return Err(op.error(format_args!(
                "{} to {name} must have 'index' type",
                party.index
            )));
        }
    }
    Ok(())
}

fn verify_roles<'a>(op: Op<'a>, checker: &mut RoleChecker<'a>) -> Result {
    places(op)
        .try_for_each(|place| roles::verify_indices(op, checker, place.party.index, place.indices))
}
