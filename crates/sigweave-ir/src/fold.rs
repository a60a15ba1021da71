//! The constant folder.

use crate::{Bits, Body, Op, OpKind};

/// The value of result number `result` of `op`, given the bits of its operands.
///
/// Gives `None` unless the operation is a pure function of bits.
pub fn fold(body: &Body, op: &Op, result: usize, operands: &[&Bits]) -> Option<Bits> {
    let ty = body.ty(*op.results.get(result)?);
    if !ty.is_hardware() {
        return None;
    }
    let width = ty.width();
    let operand_type = || body.ty(op.operands[0]);
    let element_offset = || {
        let stride = operand_type().as_array().map_or(0, |(element, _)| element.width());
        operands[1].to_index().saturating_mul(stride.into())
    };
    let field_offset = |field: usize| operand_type().fields()[field].offset;
    let overlay = |mut base: Bits, low: u64, part: &Bits| {
        base.set_slice(low.min(width.into()) as u32, part);
        base
    };
    let joined = || Bits::concat(operands.iter().rev().copied());
    Some(match &op.kind {
        OpKind::Constant(bits) => bits.clone(),
        OpKind::Poison => Bits::zero(width),
        OpKind::Binary(binary) => match operands {
            [a, b, rest @ ..] => rest.iter().fold(binary.apply(a, b), |a, b| binary.apply(&a, b)),
            _ => (*operands.first()?).clone(),
        },
        OpKind::Derived(derived) => derived.apply(operands[0], operands[1]),
        OpKind::Unary(unary) => unary.apply(operands[0], width),
        OpKind::Compare(predicate) => Bits::from_bool(predicate.holds(operands[0], operands[1])),
        OpKind::Mux => operands[if operands[0].bit(0) { 1 } else { 2 }].clone(),
        OpKind::TruthTable(table) => table.slice(joined().to_index(), 1),
        OpKind::Concat | OpKind::ArrayCreate | OpKind::ArrayConcat | OpKind::StructCreate => {
            joined()
        }
        OpKind::Extract { low } => operands[0].slice((*low).into(), width),
        OpKind::Bitcast | OpKind::Wire | OpKind::Delay(_) => operands[0].clone(),
        OpKind::ClockInvert => operands[0].not(),
        OpKind::ArrayGet | OpKind::ArraySlice => operands[0].slice(element_offset(), width),
        OpKind::ArrayInject => overlay(operands[0].clone(), element_offset(), operands[2]),
        OpKind::StructExplode => operands[0].slice(field_offset(result).into(), width),
        OpKind::FieldGet { field } => {
            operands[0].slice(field_offset(*field as usize).into(), width)
        }
        OpKind::StructInject { field } => {
            overlay(operands[0].clone(), field_offset(*field as usize).into(), operands[1])
        }
        OpKind::UnionCreate { field } => {
            overlay(Bits::zero(width), ty.fields()[*field as usize].offset.into(), operands[0])
        }
        _ => return None,
    })
}
