//! Finds the drives of a module that can be combined, and what else may write their signals.

use std::ops::Range;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;
use sigweave_ir::{Body, Loc, Op, OpId, OpKind, Time, Type, Value};
use sigweave_trace::{Projection, Tracer};

use crate::Delays;

/// A drive of constant bits of a signal.
pub(crate) struct Drive {
    pub(crate) op: OpId,
    pub(crate) loc: Loc,
    pub(crate) root: Value,
    /// Clipped to the signal, so the value may be wider.
    pub(crate) bits: Range<u32>,
    pub(crate) value: Value,
    /// The same number for the drives that share their delay and their enable.
    pub(crate) group: usize,
    pub(crate) conditional: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Delay {
    Ignored,
    Constant(Time),
    Computed(Value),
}

pub(crate) fn is_projection(kind: &OpKind) -> bool {
    matches!(
        kind,
        OpKind::SignalExtract
            | OpKind::SignalArrayGet
            | OpKind::SignalArraySlice
            | OpKind::SignalField { .. }
    )
}

/// The drives among `ops` of every signal that has more than one, or one of a part. They are sorted
/// by signal, and otherwise in the order of the text.
pub(crate) fn split_drives(body: &Body, ops: &[OpId], delays: Delays) -> Vec<Drive> {
    let is_drive = |&op: &OpId| matches!(body[op].kind, OpKind::Drive);
    let all: Vec<OpId> = ops.iter().copied().filter(is_drive).collect();
    let mut tracer = Tracer::new(body);
    let (mut driven, mut split) = (EntitySet::new(), EntitySet::new());
    let is_part = |reference| body.defining_op(reference).is_some_and(|op| is_projection(&op.kind));
    for target in all.iter().map(|&op| body[op].operands[0]) {
        if is_part(target) || driven.contains(target) {
            split.insert(tracer.trace(target).root);
        }
        driven.insert(target);
    }

    let mut groups = FxHashMap::default();
    let mut drives = Vec::new();
    for id in all {
        let op = &body[id];
        if !is_part(op.operands[0]) && !split.contains(op.operands[0]) {
            continue;
        }
        let trace = tracer.trace(op.operands[0]);
        let (root, value, enable) = (trace.root, op.operands[1], op.operands.get(3).copied());
        if let Some(bits) = trace.slice.constant_bits()
            && body.ty(root).referent().is_some_and(Type::is_hardware)
        {
            let next = groups.len();
            let group = *groups.entry((delay(body, op, delays), enable)).or_insert(next);
            let conditional = enable.is_some();
            drives.push(Drive { op: id, loc: op.loc, root, bits, value, group, conditional });
        }
    }
    drives.sort_by_key(|drive| drive.root);
    drives
}

fn delay(body: &Body, drive: &Op, delays: Delays) -> Delay {
    let delay = drive.operands[2];
    match (delays, body.defining_op(delay).map(|op| &op.kind)) {
        (Delays::Ignore, _) => Delay::Ignored,
        (Delays::Keep, Some(&OpKind::ConstantTime(time))) => Delay::Constant(time),
        (Delays::Keep, _) => Delay::Computed(delay),
    }
}

/// The signals that something other than `drives` may write.
pub(crate) fn written_elsewhere(body: &Body, drives: &[Drive]) -> EntitySet<Value> {
    let mut known = EntitySet::new();
    for drive in drives {
        known.insert(drive.op);
    }
    let mut tracer = Tracer::new(body);
    let mut roots = EntitySet::new();
    for op in body.walk(Body::ROOT).filter(|&op| !known.contains(op)).map(|op| &body[op]) {
        if op.kind != OpKind::Probe && Projection::of_reference(body, op).is_none() {
            for reference in op.uses().filter(|&value| body.ty(value).referent().is_some()) {
                roots.insert(tracer.trace(reference).root);
            }
        }
    }
    roots
}
