//! The way back from bits to projections: the fields, elements and runs that cover a run of bits.

use std::ops::Range;

use sigweave_ir::{Field, Type, TypeKind};

use crate::Step;

/// A part of a value that one projection selects.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Part {
    pub step: Step,
    /// The number of the first bit, element or field.
    pub index: u32,
    pub ty: Type,
    /// The part's lowest bit in the whole.
    pub offset: u32,
    /// The bits of the whole that this part is there to cover. They may be fewer than it has.
    pub bits: Range<u32>,
}

/// The fewest parts of a `ty` that cover `bits`, from low to high. A type that has no parts gives none,
/// and bits of a union that lie in no member are left out.
pub fn parts(ty: Type, bits: Range<u32>) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut low = bits.start;
    while low < bits.end {
        let Some((step, index, part, offset)) = part_at(ty, low..bits.end) else {
            let later = ty.fields().iter().map(|field| field.offset).filter(|&offset| offset > low);
            low = later.min().unwrap_or(bits.end);
            continue;
        };
        let end = bits.end.min(offset + part.width());
        parts.push(Part { step, index, ty: part, offset, bits: low..end });
        low = end;
    }
    parts
}

/// The part that holds the first of `bits`, and as many of the others as a part can.
fn part_at(ty: Type, bits: Range<u32>) -> Option<(Step, u32, Type, u32)> {
    match *ty.kind() {
        TypeKind::Int(_) => {
            Some((Step::Bits, bits.start, Type::int(bits.len() as u32), bits.start))
        }
        TypeKind::Array { element, .. } => {
            let stride = element.width();
            let (index, count) = (bits.start / stride, bits.len() as u32 / stride);
            Some(if bits.start.is_multiple_of(stride) && count > 1 {
                (Step::Elements, index, Type::array(element, count), bits.start)
            } else {
                (Step::Element, index, element, index * stride)
            })
        }
        _ => {
            let span = |field: &Field| field.offset..field.offset + field.ty.width();
            let holders =
                ty.fields().iter().zip(0..).filter(|(field, _)| span(field).contains(&bits.start));
            let (field, index) = holders.max_by_key(|&(field, index)| {
                let exact = span(field).start == bits.start && span(field).end <= bits.end;
                (
                    exact || is_divisible(field.ty),
                    span(field).end.min(bits.end),
                    exact,
                    std::cmp::Reverse(index),
                )
            })?;
            Some((Step::Field(index), index, field.ty, field.offset))
        }
    }
}

/// Whether projections can reach each single bit.
fn is_divisible(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Array { element, .. } => is_divisible(*element),
        TypeKind::Struct(fields) => fields.iter().all(|field| is_divisible(field.ty)),
        TypeKind::Union(members) => members.iter().any(|member| is_divisible(member.ty)),
        kind => matches!(kind, TypeKind::Int(_)) || ty.width() <= 1,
    }
}
