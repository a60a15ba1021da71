//! The observations that take a whole run, or a plan, to make.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sigweave_ir::{Bits, Definition, Loc, Name, Op, OpKind, Type, Value};
use sigweave_logic::{Answer, Graph, Net};
use sigweave_trace::{Runs, Tracer};

use super::activation::Activation;
use crate::evaluate::{Evaluator, Source, Variable};
use crate::symbolic::leaf_reads;
use crate::{Observation, Observed};

/// Reports the reads outside a signal that `roots` depend on.
pub(super) fn reads_outside(evaluator: &mut Evaluator, roots: impl FnOnce() -> Vec<Net>) {
    let Some(observer) = &mut evaluator.observer else { return };
    let outside = std::mem::take(&mut observer.outside);
    let Some(&oldest) = outside.keys().min() else { return };
    for net in evaluator.graph.cone(roots(), |net| net >= oldest) {
        if let Some(&(variable, loc)) = outside.get(&net) {
            evaluator.observe(variable, Runs::default(), loc, Observed::Outside { writes: false });
        }
    }
}

/// Reports what a level-sensitive process reads and does not wait for.
pub(super) fn sensitivity(evaluator: &mut Evaluator, activation: &Activation) {
    let Some(observer) = &mut evaluator.observer else { return };
    let mut inputs: Vec<_> = std::mem::take(&mut observer.inputs).into_iter().collect();
    inputs.sort_unstable_by_key(|((variable, bits), loc)| (*variable, *loc, bits.start, bits.end));
    let mut outer: Vec<Value> = std::mem::take(&mut observer.outer).into_iter().collect();
    outer.sort_unstable();
    let graph = &evaluator.graph;
    let parts = activation.observed.iter().flat_map(|net| graph.parts(net));
    let watched = by_source(parts.map(|&part| source_bits(graph, part)));
    let mut watch = Watch { watched, needed: None, roots: activation.effects.nets() };
    let kind = || Observed::Unwatched { wait: activation.loc };
    for ((variable, bits), loc) in inputs {
        let current = evaluator.current(variable);
        let read = evaluator.graph.slice(current, bits.start, bits.len() as u32);
        let missed = watch.missed(&evaluator.graph, read).moved(0, bits.start);
        if !missed.is_empty() {
            evaluator.observe(variable, missed, loc, kind());
        }
    }
    for value in outer
        .into_iter()
        .filter(|&value| evaluator.body().ty(value).is_hardware())
        .collect::<Vec<_>>()
    {
        let net = evaluator.net(value);
        let bits = watch.missed(&evaluator.graph, net);
        if let Some((signal, declaration)) =
            value_name(evaluator, value).filter(|_| !bits.is_empty())
        {
            let (module, ty) = (evaluator.module().name, evaluator.body().ty(value));
            let found = Observation {
                module,
                signal,
                declaration,
                ty,
                bits,
                loc: activation.loc,
                kind: kind(),
            };
            evaluator
                .observer
                .iter_mut()
                .for_each(|observer| observer.observations.push(found.clone()));
        }
    }
}

fn source_bits(graph: &Graph, part: Net) -> (Net, Range<u32>) {
    let (source, low) = graph.sliced(part);
    (source, low..low + graph.width(part))
}

fn by_source(runs: impl Iterator<Item = (Net, Range<u32>)>) -> FxHashMap<Net, Runs> {
    let mut grouped: FxHashMap<Net, Vec<Range<u32>>> = FxHashMap::default();
    runs.for_each(|(source, run)| grouped.entry(source).or_default().push(run));
    grouped.into_iter().map(|(source, runs)| (source, runs.into_iter().collect())).collect()
}

struct Watch {
    watched: FxHashMap<Net, Runs>,
    roots: Vec<Net>,
    /// The bits of leaves that `roots` depend on. Most processes miss nothing, and never need this.
    needed: Option<FxHashMap<Net, Runs>>,
}

impl Watch {
    /// The bits of `net` that matter, and can change without waking the process.
    fn missed(&mut self, graph: &Graph, net: Net) -> Runs {
        let (mut missed, mut offset) = (Vec::new(), 0);
        for &part in graph.parts(&net) {
            let (source, bits) = source_bits(graph, part);
            let unwatched = self.unwatched(source, bits.clone());
            if !unwatched.is_empty() && !graph.is_constant(source) {
                let matters = self.matters(graph, source, unwatched);
                missed.extend_from_slice(&matters.moved(bits.start, offset));
            }
            offset += graph.width(part);
        }
        missed.into_iter().collect()
    }

    fn unwatched(&self, source: Net, bits: Range<u32>) -> Runs {
        Runs::from(bits).without(self.watched.get(&source).unwrap_or(&Runs::default()))
    }

    /// Logic that is not watched itself is fine if all that it is computed from is.
    fn matters(&mut self, graph: &Graph, source: Net, bits: Runs) -> Runs {
        if graph.as_leaf(source).is_some() {
            return self.needed(graph, source).intersection(&bits);
        }
        let cone = graph.cone([source], |net| net == source || !self.watched.contains_key(&net));
        let mut reads = leaf_reads(graph, &[], &cone);
        let missed = reads.any(|(leaf, run)| {
            !self.unwatched(leaf, run).intersection(&self.needed(graph, leaf)).is_empty()
        });
        if missed { bits } else { Runs::default() }
    }

    fn needed(&mut self, graph: &Graph, leaf: Net) -> Runs {
        let needed = self.needed.get_or_insert_with(|| {
            let cone = graph.cone(self.roots.iter().copied(), |_| true);
            by_source(leaf_reads(graph, &self.roots, &cone))
        });
        needed.get(&leaf).cloned().unwrap_or_default()
    }
}

/// The name and the declaration of a value of the module: those of its port, its signal, or itself.
fn value_name(evaluator: &Evaluator, value: Value) -> Option<(Name, Loc)> {
    let (module, body) = (evaluator.module(), &evaluator.module().body);
    if let Definition::Argument(block) = body[value].definition {
        let (_, port) = body[block]
            .arguments
            .iter()
            .zip(module.inputs())
            .find(|(argument, _)| **argument == value)?;
        return Some((port.name, port.loc));
    }
    let op = body.defining_op(value)?;
    let probed = op.operands.first().filter(|_| op.kind == OpKind::Probe);
    let declaration = probed.and_then(|&signal| body.defining_op(signal)).unwrap_or(op);
    Some((declaration.name.or(body[value].name)?, declaration.loc))
}

/// Reports a latch, with values that leave it holding.
pub(super) fn latch(
    evaluator: &mut Evaluator,
    variable: Variable,
    bits: Range<u32>,
    enable: Net,
    loc: Loc,
) {
    if evaluator.observer.is_none() {
        return;
    }
    let holds = evaluator.graph.not(enable);
    let witness = match evaluator.prover.satisfy(&evaluator.graph, holds) {
        Answer::When(witness) => witness,
        _ => Vec::new(),
    };
    let named = witness.into_iter().filter_map(|(leaf, value): (Net, Bits)| {
        match evaluator.source(leaf)? {
            &Source::Variable(variable) => Some((evaluator.variables[variable].name?, value)),
            _ => Some((value_name(evaluator, evaluator.outer_values[leaf]?)?.0, value)),
        }
    });
    evaluator.observe(variable, bits.into(), loc, Observed::Latch { holds_when: named.collect() });
}

/// Code that is left out may read and write all that it refers to.
pub(super) fn left_out(evaluator: &mut Evaluator, op: &Op) {
    if evaluator.observer.is_none() {
        return;
    }
    let body = &evaluator.module().body;
    let mut tracer = Tracer::new(body);
    let inner = op.regions.iter().flat_map(|&region| body.walk(region)).map(|inner| &body[inner]);
    for user in std::iter::once(op).chain(inner) {
        let kinds: &[Observed] = match user.kind {
            OpKind::Probe => &[Observed::Read],
            OpKind::Drive => &[Observed::Supplied],
            OpKind::Call(_) | OpKind::Foreign(_) => &[Observed::Read, Observed::Supplied],
            _ => &[],
        };
        for reference in
            user.uses().filter(|&value| body.ty(value).referent().is_some_and(Type::is_hardware))
        {
            let trace = tracer.trace(reference);
            if evaluator.usages.is_outer(trace.root)
                && body.defining_op(trace.root).is_some_and(|op| op.kind == OpKind::Signal)
            {
                let variable = evaluator.signal_variable(trace.root);
                kinds.iter().for_each(|kind| {
                    evaluator.observe(variable, trace.slice.reach().into(), user.loc, kind.clone())
                });
            }
        }
    }
}

/// Ends the observing of a module, once its start values are known.
pub(super) fn finish(evaluator: &mut Evaluator) -> Vec<Observation> {
    let Some(observer) = &mut evaluator.observer else { return Vec::new() };
    let read = std::mem::take(&mut observer.read)
        .into_iter()
        .map(|(variable, bits)| (variable, false, bits));
    let started = evaluator
        .start_state
        .iter()
        .map(|(slot, piece)| (slot.variable(), true, piece.bits(&evaluator.graph)));
    let mut runs: Vec<_> = read.chain(started).collect();
    runs.sort_unstable_by_key(|&(variable, supplied, _)| (variable, supplied));
    for group in runs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let kind = if group[0].1 { Observed::Supplied } else { Observed::Read };
        evaluator.observe(
            group[0].0,
            group.iter().map(|run| run.2.clone()).collect(),
            Loc::NONE,
            kind,
        );
    }
    evaluator.observer.take().map_or(Vec::new(), |observer| observer.observations)
}
