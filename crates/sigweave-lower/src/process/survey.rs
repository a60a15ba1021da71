//! Evaluates all the code in a module, in an order that lets start-up code see start values.

use sigweave_ir::{Body, Diagnostic, Meaning, Op, OpId, OpKind, Value};
use sigweave_logic::Net;
use sigweave_trace::Projection;

use super::activation::Process;
use super::cofactor::Cofactors;
use super::effects::{Effects, Writes};
use super::observe;
use super::outlets::Outlets;
use super::triggers::{Clocking, Sensitivity, classify};
use crate::Observed;
use crate::evaluate::{Arrival, Evaluator, Mode, Path, Refusal, Root, Timing};
use crate::foreign::unknown_with_reference;
use crate::symbolic::Piece;

/// Code that runs after start-up.
pub(super) struct Behaviour {
    pub(super) effects: Effects,
    /// `None` if it runs whenever its inputs change.
    pub(super) clocking: Option<Clocking>,
}

pub(super) struct Survey<'a> {
    pub(super) evaluator: Evaluator<'a>,
    /// Processes are in the order of the text.
    pub(super) behaviours: Vec<Behaviour>,
    /// What the results of the evaluated operations are.
    pub(super) results: Vec<(Value, Net)>,
    pub(super) errors: Vec<Diagnostic>,
    /// What processes write before their first wait, and not again when they wake.
    prologues: Vec<Writes>,
}

/// The stages in which operations are evaluated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// First, because their results may be constants that other code needs.
    Expression,
    Waiting,
    /// After all other drivers are known, since a wire never shows its start value.
    StartUp,
    Ignored,
}

pub(super) fn survey(evaluator: Evaluator) -> Survey {
    let body = evaluator.body();
    let mut staged: Vec<(Stage, OpId)> = evaluator
        .usages
        .behavioural
        .iter()
        .map(|&op| (stage(&evaluator, &body[op], op), op))
        .collect();
    staged.sort_by_key(|&(stage, _)| stage);
    let (running, starting) =
        staged.split_at(staged.partition_point(|&(stage, _)| stage < Stage::StartUp));
    let (behaviours, results, errors, prologues) = Default::default();
    let mut survey = Survey { evaluator, behaviours, results, errors, prologues };
    running.iter().for_each(|&(stage, op)| survey.evaluate(stage, op));
    survey.compute_declared_starts();
    starting.iter().for_each(|&(stage, op)| survey.evaluate(stage, op));
    survey.apply_prologues();
    survey.evaluator.begin(Mode::Level);
    survey
}

fn stage(evaluator: &Evaluator, op: &Op, id: OpId) -> Stage {
    let body = evaluator.body();
    let inner =
        || op.regions.iter().flat_map(|&region| body.walk(region)).map(|inner| &body[inner]);
    let matters = |inner: &Op| match &inner.kind {
        OpKind::Foreign(foreign) if let Meaning::Assertion(_) = foreign.meaning => {
            evaluator.options.keep_assertions
        }
        OpKind::Drive => !is_own_variable(evaluator, inner.operands[0]),
        OpKind::Call(_) => {
            evaluator.has_globals()
                || evaluator.options.keep_assertions
                || inner.uses().any(|value| {
                    body.ty(value).referent().is_some() && !is_own_variable(evaluator, value)
                })
        }
        _ => unknown_with_reference(body, inner).is_some(),
    };
    let has_outlets = op.results.iter().any(|&result| evaluator.usages.is_used(result))
        || !evaluator.usages.sunk_drives(id).is_empty();
    match op.kind {
        OpKind::Final => Stage::Ignored,
        OpKind::Initial => Stage::StartUp,
        // Such as a monitor that only prints. It is free to wait as it likes.
        OpKind::Process if !has_outlets && !inner().any(matters) => Stage::Ignored,
        OpKind::Process if inner().any(|inner| matches!(inner.kind, OpKind::Wait { .. })) => {
            Stage::Waiting
        }
        OpKind::Process => Stage::StartUp,
        _ => Stage::Expression,
    }
}

/// Whether `reference` plainly points into a variable of the process that uses it.
fn is_own_variable(evaluator: &Evaluator, mut reference: Value) -> bool {
    let body = evaluator.body();
    while let Some(op) =
        body.defining_op(reference).filter(|_| !evaluator.usages.is_outer(reference))
    {
        match Projection::of_reference(body, op) {
            Some(projection) => reference = projection.whole,
            None => return op.kind == OpKind::Signal,
        }
    }
    false
}

impl<'a> Survey<'a> {
    fn body(&self) -> &'a Body {
        &self.evaluator.module().body
    }

    fn evaluate(&mut self, stage: Stage, id: OpId) {
        let op = &self.body()[id];
        self.evaluator.begin(if stage == Stage::StartUp { Mode::StartUp } else { Mode::Level });
        let outlets = Outlets::new(&mut self.evaluator, id);
        for &(result, variable) in &outlets.variables {
            self.results.push((result, self.evaluator.current(variable)));
        }
        let outcome = match (stage, &op.kind) {
            (Stage::Ignored, _) => Ok(()),
            (Stage::Waiting, _) => self.waiting_process(op, &outlets),
            (Stage::StartUp, OpKind::Process) => self.halting_process(op, &outlets),
            _ => self.expression(op, &outlets),
        };
        if stage == Stage::Ignored || outcome.is_err() {
            observe::left_out(&mut self.evaluator, op);
        }
        if let Err(mut error) = outcome {
            self.name_a_signal(&mut error);
            self.errors.push(*error);
            // One message is enough, so the results must not be faults of their own.
            for &result in op.results.iter().filter(|_| op.kind != OpKind::Process) {
                self.results
                    .push((result, self.evaluator.graph.zero(self.body().ty(result).width())));
            }
        }
    }

    /// Says which signal refused code was about: the first that it wrote.
    fn name_a_signal(&mut self, error: &mut Diagnostic) {
        let written = self.evaluator.write_locs.iter().map(|(&variable, &loc)| (loc, variable));
        let mut written: Vec<_> = written.collect();
        written.sort_unstable();
        let mut signals =
            written.into_iter().map(|(loc, variable)| (loc, &self.evaluator.variables[variable]));
        if let Some((loc, data)) = signals.find(|(_, data)| data.root != Root::Internal)
            && let Some(name) = data.name
        {
            error.signal = Some(name);
            error.bits = Vec::from_iter(std::iter::once(0..data.width()));
            error.related.push((loc, format!("it drives `{name}`")));
        }
    }

    fn expression(&mut self, op: &'a Op, outlets: &Outlets) -> Result<(), Refusal> {
        let (mut path, known) = (None, self.results.len());
        if self.evaluator.run(op)? {
            let nets = self.evaluator.nets(&op.results);
            outlets.set(&mut self.evaluator, &nets, op.loc)?;
            self.results.extend(op.results.iter().copied().zip(nets));
            path = Some(self.evaluator.path);
        }
        let effects = Effects::collect(&mut self.evaluator, path, op.loc);
        let results = self.results[known..].iter().map(|&(_, net)| net);
        observe::reads_outside(&mut self.evaluator, || results.chain(effects.nets()).collect());
        if self.evaluator.mode == Mode::Level {
            self.add(effects, None);
        }
        Ok(())
    }

    fn waiting_process(&mut self, op: &'a Op, outlets: &Outlets<'a>) -> Result<(), Refusal> {
        let mut activation = Process::evaluate(&mut self.evaluator, op, outlets)?;
        observe::reads_outside(&mut self.evaluator, || activation.effects.nets());
        let clocking = match classify(&mut self.evaluator, &activation)? {
            Sensitivity::Edge(clocking) => Some(clocking),
            Sensitivity::Level(case) => {
                self.assume(&mut activation.effects, &case);
                observe::sensitivity(&mut self.evaluator, &activation);
                None
            }
        };
        let mut repeated = activation.effects.writes.iter().peekable();
        for mut first in activation.prologue.writes {
            while repeated.next_if(|writes| writes.variable < first.variable).is_some() {}
            if let Some(writes) = repeated.peek().filter(|writes| writes.variable == first.variable)
            {
                first.pieces.retain(|piece| {
                    let twin = writes.pieces.binary_search_by_key(&piece.low, |twin| twin.low);
                    clocking.is_some() || !twin.is_ok_and(|at| writes.pieces[at] == *piece)
                });
            }
            self.prologues.push(first);
        }
        self.add(activation.effects, clocking);
        Ok(())
    }

    /// Rewrites the effects of a level-sensitive process that took samples, so that it needs none.
    fn assume(&mut self, effects: &mut Effects, case: &[(Net, Net)]) {
        effects.writes.iter_mut().for_each(|writes| writes.expand_logged(&mut self.evaluator));
        let watched: Vec<Net> = case.iter().map(|&(net, _)| net).collect();
        let Some(&oldest) = watched.iter().min() else { return };
        let cofactors = Cofactors::new(&self.evaluator, &effects.nets(), &watched, oldest);
        let given = cofactors.given(&mut self.evaluator, case);
        for piece in effects.writes.iter_mut().flat_map(|writes| &mut writes.pieces) {
            *piece = Piece {
                low: piece.low,
                enable: given.of(piece.enable),
                value: given.of(piece.value),
            };
        }
        for met in &mut effects.assertions {
            (met.enable, met.condition) = (given.of(met.enable), given.of(met.condition));
        }
    }

    fn add(&mut self, effects: Effects, clocking: Option<Clocking>) {
        for writes in effects.writes.iter().filter(|_| clocking.is_none()) {
            let driven = writes.pieces.iter().filter(|piece| piece.enable != Net::FALSE);
            let bits = driven.map(|piece| piece.bits(&self.evaluator.graph));
            self.evaluator.variables[writes.variable].level_bits.extend(bits);
        }
        for writes in
            effects.writes.iter().filter(|_| self.evaluator.observer.is_some()).collect::<Vec<_>>()
        {
            let dynamic = writes.logged.iter().map(|write| write.slice.reach());
            let bits = writes
                .pieces
                .iter()
                .map(|piece| piece.bits(&self.evaluator.graph))
                .chain(dynamic)
                .collect();
            self.evaluator.observe(writes.variable, bits, writes.loc, Observed::Written);
        }
        self.behaviours.push(Behaviour { effects, clocking });
    }

    fn halting_process(&mut self, op: &'a Op, outlets: &Outlets) -> Result<(), Refusal> {
        let (body, evaluator) = (self.body(), &mut self.evaluator);
        let schedule = evaluator.schedule(op.regions[0], op.loc)?;
        evaluator.prepare(&schedule);
        let mut arrivals: Vec<Arrival> = Vec::new();
        for exit in evaluator.walk(&schedule, schedule.blocks[0], evaluator.path.into())? {
            evaluator.path = exit.path;
            let yielded = evaluator.nets(&body[exit.terminator].operands);
            outlets.set(evaluator, &yielded, op.loc)?;
            arrivals.push(exit.path.into());
        }
        // If no path halts, the code always ends the simulation, and keeps what it wrote until then.
        let root = Path::default();
        let last = evaluator
            .paths
            .merge(&mut evaluator.graph, arrivals)
            .map_or(root, |merged| merged.path);
        evaluator.start_state = evaluator.paths.take_state(last);
        evaluator.start_locs.extend(evaluator.write_locs.drain());
        Ok(())
    }

    /// Works out the start values that are not literals, each of which may use earlier ones.
    fn compute_declared_starts(&mut self) {
        let body = self.body();
        self.evaluator.begin(Mode::StartUp);
        for op in body.entry().into_iter().flat_map(|entry| &body[entry].ops).map(|&op| &body[op]) {
            if let (OpKind::Signal, &[start]) = (&op.kind, &op.operands[..])
                && body.constant(start).is_none()
            {
                let (variable, net) =
                    (self.evaluator.signal_variable(op.results[0]), self.evaluator.net(start));
                self.evaluator.variables[variable].declared_start = Some(net);
                self.evaluator.start_locs.insert(variable, op.loc);
            }
        }
    }

    fn apply_prologues(&mut self) {
        for Writes { variable, pieces, loc, .. } in std::mem::take(&mut self.prologues) {
            let evaluator = &mut self.evaluator;
            let settle = |piece: Piece| {
                let [enable, value] =
                    [piece.enable, piece.value].map(|net| evaluator.at_start(net));
                Piece { low: piece.low, enable, value }
            };
            for piece in pieces.into_iter().map(settle).collect::<Vec<_>>() {
                evaluator.start_state.assign(
                    &mut evaluator.graph,
                    Timing::Blocking.slot(variable),
                    piece,
                );
                evaluator.start_locs.insert(variable, loc);
            }
        }
    }
}
