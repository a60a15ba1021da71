//! A module is lowered once, as if each of its references were to another signal. This finds the
//! instances for which that matters and is not so.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Body, Design, Diagnostic, Loc, Name, Op, OpKind, Unit, Value, code};
use sigweave_trace::Tracer;

use crate::evaluate::Root;
use crate::symbolic::overlap;

const ANY_BITS: Range<u32> = 0..u32::MAX;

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
        if !seen.insert(pair) {
            continue;
        }
        let body = &design.units[&pair.module].body;
        let [a, b] = pair.roots.map(|root| match root {
            Root::Signal(reference) | Root::Foreign(reference) => origin(design, body, reference),
            _ => (root, ANY_BITS),
        });
        let refuse = || {
            let reason =
                "this reads a signal that was just assigned through another reference to it";
            let error = Diagnostic::error(code::UNSYNTHESIZABLE, pair.read, reason);
            error.with_help("use one name for the signal")
        };
        if a.0 == b.0 {
            errors.extend(overlap(&a.1, &b.1).map(|_| refuse()));
            continue;
        }
        for &(parent, instance) in instances.get(&pair.module).into_iter().flatten() {
            let given = |root| match root {
                Root::Foreign(port) => {
                    Some(origin(design, &parent.body, instance.operands[position(body, port)?]))
                }
                _ => Some((root, ANY_BITS)),
            };
            match [a.0, b.0].map(given) {
                [Some(a), Some(b)] if a.0 != b.0 => {
                    pairs.push(Apart { module: parent.name, roots: [a.0, b.0], ..pair });
                }
                [Some(a), Some(b)] if overlap(&a.1, &b.1).is_some() => {
                    errors.push(refuse().with_related(instance.loc, "this makes the two the same"));
                }
                _ => {}
            }
        }
    }
    errors
}

fn position(body: &Body, port: Value) -> Option<usize> {
    body[body.entry()?].arguments.iter().position(|&input| input == port)
}

/// The signal or the port that `reference` points into, and the bits of it that may be meant.
fn origin(design: &Design, body: &Body, reference: Value) -> (Root, Range<u32>) {
    let mut tracer = Tracer::new(body);
    let trace = tracer.trace(reference);
    let (mut root, mut bits) = (trace.root, trace.slice.reach());
    // Instances could hand a reference round in a cycle, which the count cuts.
    for _ in 0..body.values.len() {
        let Some(given) = handed_back(design, body, root) else { break };
        (root, bits) = (tracer.trace(given).root, ANY_BITS);
    }
    match body.defining_op(root).map(|op| &op.kind) {
        Some(&OpKind::GlobalSignal(name)) => (Root::Global(name), bits),
        _ => (Root::Foreign(root), bits),
    }
}

/// The operand of an instance that its module gives back as `result`.
fn handed_back(design: &Design, body: &Body, result: Value) -> Option<Value> {
    let op = body.defining_op(result)?;
    let OpKind::Instance(instance) = &op.kind else { return None };
    let child = &design.units.get(&instance.module)?.body;
    let output = op.results.iter().position(|&other| other == result)?;
    let yielded = child.terminator(child.entry()?)?.operands[output];
    Some(op.operands[position(child, Tracer::new(child).trace(yielded).root)?])
}
