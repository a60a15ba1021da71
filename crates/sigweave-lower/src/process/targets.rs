//! Cuts a drive of any run of bits into drives that projections can express.

use sigweave_ir::Type;
use sigweave_logic::{Graph, Net};
use sigweave_trace::{Part, parts};

/// A drive of one part of a signal.
pub(super) struct Target {
    /// From the signal to the part.
    pub(super) path: Vec<Part>,
    /// `None` for a part that is driven in part although no projection goes into it.
    pub(super) net: Option<Net>,
}

/// The targets for putting `net` at the bits of a `ty` from `low` up.
pub(super) fn targets(graph: &mut Graph, ty: Type, low: u32, net: Net) -> Vec<Target> {
    if graph.width(net) == ty.width() {
        return vec![Target { path: Vec::new(), net: Some(net) }];
    }
    let parts = parts(ty, low..low + graph.width(net));
    if parts.is_empty() {
        return vec![Target { path: Vec::new(), net: None }];
    }
    let mut found = Vec::new();
    for part in parts {
        let share = graph.slice(net, part.bits.start - low, part.bits.len() as u32);
        for mut target in targets(graph, part.ty, part.bits.start - part.offset, share) {
            target.path.insert(0, part.clone());
            found.push(target);
        }
    }
    found
}
