//! The types of indices, which most syntax leaves out because they follow from what is indexed.

use sigweave_ir::{Body, Meaning, Op, OpKind, Type, TypeKind, Value, index_width};

use super::scope::UNKNOWN;

/// For an index whose width nothing tells: that of a SystemVerilog `int`.
const PLAIN_WIDTH: u32 = 32;

/// Makes an integer of each unknown operation's result that is used only as an index.
pub(super) fn reveal_index_types(body: &mut Body) {
    let is_hidden = |body: &Body, value: Value| body.ty(value) == *UNKNOWN;
    let mut revealed = Vec::new();
    for op in body.ops.values() {
        for &index in indices(op).iter().filter(|&&index| is_hidden(body, index)) {
            let width = length(body.ty(op.operands[0])).map_or(PLAIN_WIDTH, index_width);
            revealed.push((index, Type::int(width.max(1))));
        }
    }
    revealed.into_iter().for_each(|(index, ty)| body[index].ty = ty);
}

fn indices(op: &Op) -> &[Value] {
    let found = match &op.kind {
        OpKind::ArrayGet
        | OpKind::ArraySlice
        | OpKind::ArrayInject
        | OpKind::SignalExtract
        | OpKind::SignalArrayGet
        | OpKind::SignalArraySlice
        | OpKind::FirMemPort(_) => op.operands.get(1..2),
        OpKind::Foreign(it) if matches!(it.meaning, Meaning::ReadMem(_)) => op.operands.get(2..),
        _ => None,
    };
    found.unwrap_or_default()
}

/// How many things an index into a `whole`, or into a reference to one, chooses from.
fn length(whole: Type) -> Option<u32> {
    match *whole.referent().unwrap_or(whole).kind() {
        TypeKind::Int(length)
        | TypeKind::Array { length, .. }
        | TypeKind::FirMem { depth: length, .. } => Some(length),
        _ => None,
    }
}
