//! Follows references back to their roots, remembering each answer.

use cranelift_entity::SecondaryMap;
use sigweave_ir::{Body, Type, Value};

use crate::{Projection, Selector, Slice};

/// Where a reference points.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The reference that is no projection: a signal, a port, a block argument or an opaque result.
    pub root: Value,
    /// An index counts as constant where a constant operation defines it.
    pub slice: Slice<Value>,
    /// The projection that gave this reference. Its `whole` leads on towards the root.
    pub last: Option<Projection>,
}

/// Traces the references of one body. Each costs one step, however long its chain is.
pub struct Tracer<'a> {
    body: &'a Body,
    positions: SecondaryMap<Value, Option<u32>>,
    traces: Vec<Trace>,
}

impl<'a> Tracer<'a> {
    pub fn new(body: &'a Body) -> Tracer<'a> {
        Tracer { body, positions: SecondaryMap::new(), traces: Vec::new() }
    }

    pub fn trace(&mut self, reference: Value) -> &Trace {
        let mut untraced = Vec::new();
        let mut current = reference;
        // Each reference is first entered as its own root, which also ends a cycle of projections.
        let mut position = loop {
            if let Some(position) = self.positions[current] {
                break position as usize;
            }
            let position = self.enter_as_root(current);
            let op = self.body.defining_op(current);
            let Some(projection) = op.and_then(|op| Projection::of_reference(self.body, op)) else {
                break position;
            };
            untraced.push((position, projection));
            current = projection.whole;
        };
        for (part, projection) in untraced.into_iter().rev() {
            self.traces[part] = self.project(&self.traces[position], projection);
            position = part;
        }
        &self.traces[position]
    }

    /// The projections that lead from the root to `reference`.
    pub fn path(&mut self, reference: Value) -> Vec<Projection> {
        let root = self.trace(reference).root;
        let mut path = Vec::new();
        let mut current = reference;
        while current != root
            && let Some(projection) = self.trace(current).last
        {
            path.push(projection);
            current = projection.whole;
        }
        path.reverse();
        path
    }

    fn enter_as_root(&mut self, root: Value) -> usize {
        let width = self.body.ty(root).referent().map_or(0, Type::width);
        self.positions[root] = Some(self.traces.len() as u32);
        self.traces.push(Trace { root, slice: Slice::whole(width), last: None });
        self.traces.len() - 1
    }

    fn project(&self, whole: &Trace, projection: Projection) -> Trace {
        let mut slice = whole.slice.clone();
        let width = projection.ty.width();
        match projection.selector {
            Selector::Offset(low) => slice.select(low.into(), width),
            Selector::Index { index, stride } => match self.body.constant(index) {
                Some(at) => slice.select(at.to_index().saturating_mul(stride.into()), width),
                None if self.body.ty(index).width() == 0 => slice.select(0, width),
                None => slice.select_at(index, stride, width),
            },
        }
        Trace { root: whole.root, slice, last: Some(projection) }
    }
}
