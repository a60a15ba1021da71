//! A module is lowered once, as if each of its references were to another signal. This finds the
//! instances for which that matters and is not so.

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Body, Design, Diagnostic, Loc, Name, Op, OpKind, Unit, code};
use sigweave_trace::Tracer;

use crate::evaluate::Root;
use crate::symbolic::overlap;

/// Two references of a module: code reads one after a blocking write to the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Apart {
    pub(super) module: Name,
    pub(super) roots: [Root; 2],
    pub(super) read: Loc,
}

/// Follows each pair up the hierarchy, and refuses those that turn out to share bits.
pub(super) fn refuse_shared(design: &Design, mut pairs: Vec<Apart>) -> Vec<Diagnostic> {
    if pairs.is_empty() {
        return Vec::new();
    }
    let mut instances: FxHashMap<Name, Vec<(&Unit, &Op)>> = FxHashMap::default();
    for parent in design.units.values() {
        for op in parent.body.walk(Body::ROOT).map(|op| &parent.body[op]) {
            if let OpKind::Instance(instance) = &op.kind {
                instances.entry(instance.module).or_default().push((parent, op));
            }
        }
    }
    let (mut errors, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(pair) = pairs.pop() {
        let users = instances.get(&pair.module).filter(|_| seen.insert(pair));
        for &(parent, instance) in users.into_iter().flatten() {
            let child = &design.units[&pair.module].body;
            let [Some(a), Some(b)] =
                pair.roots.map(|root| in_parent(child, root, &parent.body, instance))
            else {
                continue;
            };
            if a.0 != b.0 {
                pairs.push(Apart { module: parent.name, roots: [a.0, b.0], ..pair });
            } else if overlap(&a.1, &b.1).is_some() {
                let reason =
                    "this reads a signal that was just assigned through another reference to it";
                let mut error = Diagnostic::error(code::UNSYNTHESIZABLE, pair.read, reason);
                error.related.push((instance.loc, "this instance makes the two the same".into()));
                errors.push(error.in_module(pair.module).with_help("use one name for the signal"));
            }
        }
    }
    errors
}

/// The signal that `instance` gives its module as `root`, and the bits of it that may be meant.
fn in_parent(
    child: &Body,
    root: Root,
    parent: &Body,
    instance: &Op,
) -> Option<(Root, std::ops::Range<u32>)> {
    let Root::Foreign(port) = root else { return Some((root, 0..u32::MAX)) };
    let position = child[child.entry()?].arguments.iter().position(|&input| input == port)?;
    let mut tracer = Tracer::new(parent);
    let trace = tracer.trace(instance.operands[position]);
    let root = match parent.defining_op(trace.root).map(|op| &op.kind) {
        Some(&OpKind::GlobalSignal(name)) => Root::Global(name),
        _ => Root::Foreign(trace.root),
    };
    Some((root, trace.slice.reach()))
}
