//! Evaluates a process from its start to its first wait, and from each wait to the next.
//!
//! A value that lives across a wait is first taken to be fixed if it is a constant, and else to be a
//! sample: the past value of some net, as an edge test needs. If another arrival at the wait brings
//! something else, the value is state, and the process is evaluated again. A process with several
//! waits also gets a variable that says at which one it stands.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Body, Loc, Name, Op, OpId, OpKind, Type, Value, index_width};
use sigweave_logic::Net;
use sigweave_trace::Tracer;

use super::effects::Effects;
use super::outlets::{Outlets, set_variable};
use crate::evaluate::{
    Arrival, Evaluator, Exit, Handle, Mode, Path, Refusal, Root, Schedule, Source, Variable,
    refusal,
};

/// A process, evaluated.
pub(super) struct Activation {
    /// What it does before its first wait.
    pub(super) prologue: Effects,
    /// What it does when it wakes.
    pub(super) effects: Effects,
    /// The leaves that stand for samples.
    pub(super) pasts: Vec<Net>,
    /// The nets that it waits on. These are only looked up if it takes samples, or is observed.
    pub(super) observed: Vec<Net>,
    /// The conditions that it branches on, if it takes several samples.
    pub(super) branches: FxHashSet<Net>,
    /// Whether it remembers where it stands or what it computed, and not just samples.
    pub(super) has_state: bool,
    /// The first wait that it reaches.
    pub(super) loc: Loc,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kept {
    Fixed(Net),
    Sample(Net),
    State,
}

pub(super) struct Process<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    op: &'a Op,
    outlets: &'e Outlets<'a>,
    schedule: Rc<Schedule>,
    /// The waits and halts. A process stands at one of them, and their positions number its states.
    stops: FxHashMap<OpId, u64>,
    position: Option<Variable>,
    kept: FxHashMap<(OpId, Value), Kept>,
    state: FxHashMap<Value, Variable>,
    pasts: FxHashMap<Net, Net>,
    /// The stops that the round has come to, in order.
    reached: Vec<OpId>,
    reached_set: FxHashSet<OpId>,
    observed: Vec<Net>,
    /// Whether this round found out that a value is state.
    revised: bool,
}

impl<'e, 'a> Process<'e, 'a> {
    pub(super) fn evaluate(
        evaluator: &'e mut Evaluator<'a>,
        op: &'a Op,
        outlets: &'e Outlets<'a>,
    ) -> Result<Activation, Refusal> {
        let body = evaluator.body();
        let schedule = evaluator.schedule(op.regions[0], op.loc)?;
        evaluator.prepare(&schedule);
        let terminators =
            schedule.blocks.iter().filter_map(|&block| body[block].ops.last().copied());
        let is_stop = |&op: &OpId| matches!(body[op].kind, OpKind::Wait { .. } | OpKind::Halt);
        let stops: FxHashMap<OpId, u64> = terminators.filter(is_stop).zip(0..).collect();
        let position = (stops.len() > 1).then(|| {
            let ty = Type::int(index_width(stops.len() as u32));
            evaluator.add_variable(Root::Internal, ty, Some(Name::from("wait_state")), op.loc)
        });
        let (kept, state, pasts, reached, reached_set, observed) = Default::default();
        let mut process = Process {
            evaluator,
            op,
            outlets,
            schedule,
            stops,
            position,
            kept,
            state,
            pasts,
            reached,
            reached_set,
            observed,
            revised: false,
        };
        process.find_lasting_locals();
        loop {
            let activation = process.round()?;
            if !std::mem::take(&mut process.revised) {
                return Ok(activation);
            }
        }
    }

    fn body(&self) -> &'a Body {
        self.evaluator.body()
    }

    /// What a wait keeps: each value as it is known after the wait, and as it is known before.
    fn kept_values(&self, wait: OpId) -> Vec<(Value, Value)> {
        let Some(resume) = self.body()[wait].successors.first() else { return Vec::new() };
        let passed = self.body()[resume.block].arguments.iter().zip(&resume.arguments);
        let live = self.schedule.live_at_resume(resume.block).iter().map(|value| (value, value));
        passed.chain(live).map(|(&after, &before)| (after, before)).collect()
    }

    fn find_lasting_locals(&mut self) {
        let (body, mut tracer) = (self.body(), Tracer::new(self.body()));
        let mut kept: Vec<Value> = self
            .stops
            .keys()
            .flat_map(|&stop| self.kept_values(stop))
            .map(|(_, before)| before)
            .collect();
        kept.sort_unstable();
        for reference in kept.into_iter().filter(|&value| body.ty(value).referent().is_some()) {
            let root = tracer.trace(reference).root;
            if let Some(op) = body.defining_op(root).filter(|op| op.kind == OpKind::Signal)
                && let Some(ty) = body.ty(root).referent()
                && !self.evaluator.usages.is_outer(root)
                && !self.evaluator.lasting_locals.contains_key(&root)
            {
                let variable = self.evaluator.add_variable(Root::Internal, ty, op.name, op.loc);
                self.evaluator.lasting_locals.insert(root, variable);
            }
        }
    }

    fn round(&mut self) -> Result<Activation, Refusal> {
        (self.reached, self.reached_set, self.observed) = Default::default();
        let prologue = self.prologue()?;
        let samples = self.kept.values().any(|kept| matches!(kept, Kept::Sample(_)));
        self.evaluator.begin(if samples { Mode::Clocked } else { Mode::Level });
        let (mut arrivals, mut elsewhere, mut next) = (Vec::new(), Some(self.evaluator.path), 0);
        while let (Some(&stop), Some(path)) = (self.reached.get(next), elsewhere) {
            self.evaluator.path = path;
            let stands_here = self.stands_at(stop);
            let here;
            [here, elsewhere] = self.evaluator.split(stands_here);
            if let Some(path) = here {
                arrivals.extend(self.resume(stop, path)?.into_iter().map(Arrival::from));
            }
            next += 1;
        }
        elsewhere.into_iter().for_each(|unreached| self.evaluator.paths.abandon(unreached));
        let mut pasts: Vec<Net> = self.pasts.values().copied().collect();
        pasts.sort_unstable();
        let several =
            pasts.len() > 1 || pasts.iter().any(|&past| self.evaluator.graph.width(past) > 1);
        Ok(Activation {
            branches: self.evaluator.paths.literals().filter(|_| several).collect(),
            prologue,
            effects: self.finish(arrivals),
            pasts,
            observed: std::mem::take(&mut self.observed),
            has_state: self.reached.len() > 1
                || self.state.values().any(|&v| self.evaluator.variables[v].ty.is_hardware()),
            loc: self.reached.first().map_or(self.op.loc, |&stop| self.body()[stop].loc),
        })
    }

    fn prologue(&mut self) -> Result<Effects, Refusal> {
        if let Some(wait) = self.wait_that_restarts() {
            self.reached.push(wait);
            self.reached_set.insert(wait);
            return Ok(Effects::default());
        }
        self.evaluator.begin(Mode::Level);
        let start = self.evaluator.path.into();
        let exits = self.evaluator.walk(&self.schedule, self.schedule.blocks[0], start)?;
        let arrivals = exits.into_iter().map(|exit| self.arrive(exit, None).map(Arrival::from));
        let arrivals = arrivals.collect::<Result<_, _>>()?;
        Ok(self.finish(arrivals))
    }

    /// The only wait, if it leads to just where the process starts. Then the first run is like the rest.
    fn wait_that_restarts(&self) -> Option<OpId> {
        let &[first] = &self.body()[self.schedule.blocks[0]].ops[..] else { return None };
        let (&wait, _) = self.stops.iter().next().filter(|_| self.stops.len() == 1)?;
        let (start, resume) = (&self.body()[first], &self.body()[wait]);
        let same = start.kind == OpKind::Branch && start.successors == resume.successors;
        (same && self.kept_values(wait).is_empty()).then_some(wait)
    }

    fn finish(&mut self, arrivals: Vec<Arrival>) -> Effects {
        let merged = self.evaluator.paths.merge(&mut self.evaluator.graph, arrivals);
        Effects::collect(self.evaluator, merged.map(|arrival| arrival.path), self.op.loc)
    }

    fn stands_at(&mut self, stop: OpId) -> Net {
        let Some(position) = self.position else { return Net::TRUE };
        let position = self.evaluator.current(position);
        self.evaluator.graph.equals_number(position, self.stops[&stop])
    }

    /// Runs `path` from `stop` to the next stops.
    fn resume(&mut self, stop: OpId, path: Path) -> Result<Vec<Path>, Refusal> {
        let op = &self.body()[stop];
        let OpKind::Wait { yields, .. } = op.kind else { return Ok(vec![path]) };
        // A wait on nothing never ends, but `always @*` with no inputs still has to run its body.
        if op.operands.len() == yields as usize && self.stops.len() > 1 {
            return Ok(vec![path]);
        }
        self.evaluator.path = path;
        let resume = &op.successors[0];
        let mut arrival = Arrival::from(path);
        for (at, (value, _)) in self.kept_values(stop).into_iter().enumerate() {
            let net = self.recall(stop, value);
            if at < resume.arguments.len() {
                arrival.values.push(net);
            } else {
                self.evaluator.define(value, net);
            }
        }
        let exits = self.evaluator.walk(&self.schedule, resume.block, arrival)?;
        exits.into_iter().map(|exit| self.arrive(exit, Some(stop))).collect()
    }

    fn recall(&mut self, wait: OpId, value: Value) -> Net {
        match self.kept[&(wait, value)] {
            Kept::Fixed(net) => net,
            Kept::Sample(net) => *self.pasts.entry(net).or_insert_with(|| {
                self.evaluator.leaf(Source::Past(net), self.evaluator.graph.width(net))
            }),
            Kept::State => self.evaluator.current(self.state[&value]),
        }
    }

    fn arrive(&mut self, exit: Exit, from: Option<OpId>) -> Result<Path, Refusal> {
        let (stop, op) = (exit.terminator, &self.body()[exit.terminator]);
        let yields = match op.kind {
            OpKind::Wait { has_delay: true, .. } => {
                let error =
                    refusal(op.loc, "this process waits for a time, and hardware has no delays");
                return Err(Box::new(error.with_help("count the cycles of a clock instead")));
            }
            OpKind::Wait { yields, .. } => yields as usize,
            _ => op.operands.len(),
        };
        self.evaluator.path = exit.path;
        let yielded = self.evaluator.nets(&op.operands[..yields]);
        self.outlets.set(self.evaluator, &yielded, op.loc)?;
        let mut samples = false;
        for (after, before) in self.kept_values(stop) {
            let net = self.evaluator.net(before);
            samples |= matches!(self.keep(stop, after, net)?, Kept::Sample(_));
        }
        if self.reached_set.insert(stop) {
            self.reached.push(stop);
        }
        if (samples || self.evaluator.observer.is_some()) && from.is_some() {
            // To wait for a signal is not to read it.
            let observer = self.evaluator.observer.take();
            self.observed.extend(self.evaluator.nets(&op.operands[yields..]));
            self.evaluator.observer = observer;
        }
        if let Some(position) = self.position.filter(|_| from != Some(stop)) {
            let number = self
                .evaluator
                .graph
                .number(self.evaluator.variables[position].width(), self.stops[&stop]);
            set_variable(self.evaluator, position, number, op.loc);
        }
        Ok(exit.path)
    }

    fn keep(&mut self, wait: OpId, value: Value, net: Net) -> Result<Kept, Refusal> {
        let body = self.body();
        let (data, loc) = (body[value], body[wait].loc);
        let now = match self.evaluator.as_handle(net) {
            Some(Handle::Place(variable, slice))
                if !slice.levels.is_empty()
                    || self.evaluator.variables[*variable].root == Root::Local =>
            {
                Kept::State
            }
            Some(_) => Kept::Fixed(net),
            None if self.evaluator.graph.is_constant(net) => Kept::Fixed(net),
            // What is only waited on stands for its signal, and not for an old value.
            None if !self.evaluator.usages.is_used(value) && body.defining_op(value).is_some() => {
                Kept::Fixed(net)
            }
            None if data.ty.is_hardware() => Kept::Sample(net),
            None => Kept::State,
        };
        let kept = self.kept.entry((wait, value)).or_insert(now);
        if *kept != now && *kept != Kept::State {
            (*kept, self.revised) = (Kept::State, true);
        }
        if *kept != Kept::State {
            return Ok(now);
        }
        if data.ty.referent().is_some() {
            return Err(refusal(
                loc,
                "a reference that is chosen at run time is kept across this wait",
            ));
        }
        let variable = *self.state.entry(value).or_insert_with(|| {
            self.evaluator.add_variable(Root::Internal, data.ty, data.name, loc)
        });
        set_variable(self.evaluator, variable, net, loc);
        Ok(Kept::State)
    }
}
