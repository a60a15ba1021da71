//! The module's own values, as code that is being evaluated sees them.
//!
//! Logic is looked through, and so is a signal that is just another name for a value. That is how a
//! clock is known under all its names, and how a constant reaches a loop from outside.

use rustc_hash::FxHashSet;
use sigweave_ir::{Definition, Loc, Op, OpKind, Value};
use sigweave_logic::{Net, Substitution};
use sigweave_trace::{Projection, Runs};
use smallvec::SmallVec;

use super::storage::Timing;
use super::values::{Held, net_width};
use super::{Evaluator, Handle, Mode, Root, Source, Variable};

impl<'a> Evaluator<'a> {
    /// Looks up a value of the module, and all that it depends on. Only the module's frame is open.
    pub(super) fn outer(&mut self, root: Value) -> Net {
        // The module's operations see signals as they were before the run, in any mode.
        let (mode, observer) =
            (std::mem::replace(&mut self.mode, Mode::Outer), self.observer.take());
        let (mut stack, mut reopened) = (vec![root], FxHashSet::default());
        while let Some(&value) = stack.last() {
            match self.held(value) {
                Held::Unset => self.open(value, &mut stack, &mut reopened),
                Held::Open => self.close(value),
                _ => _ = stack.pop(),
            }
        }
        (self.mode, self.observer) = (mode, observer);
        self.force(self.held(root).clone())
    }

    fn open(&mut self, value: Value, stack: &mut Vec<Value>, reopened: &mut FxHashSet<Value>) {
        self.hold(value, Held::Open);
        for needed in self.needs(value) {
            match self.held(needed) {
                Held::Unset => stack.push(needed),
                // A projection is followed once more, to cut the cycle at its signal or its index.
                Held::Open if self.is_projection(needed) && reopened.insert(needed) => {
                    self.hold(needed, Held::Unset);
                    stack.push(needed);
                }
                // A cycle, which is cut by not looking through this value.
                Held::Open => self.make_opaque(needed),
                _ => {}
            }
        }
    }

    fn is_projection(&self, value: Value) -> bool {
        let op = self.body().defining_op(value);
        op.and_then(|op| Projection::of_reference(self.body(), op)).is_some()
    }

    fn needs(&self, value: Value) -> SmallVec<[Value; 4]> {
        match self.body().defining_op(value) {
            Some(op) if op.kind == OpKind::Signal => self.stands_for(value).into_iter().collect(),
            Some(op) if is_transparent(op) => op.operands.clone(),
            _ => SmallVec::new(),
        }
    }

    fn close(&mut self, value: Value) {
        let Some(op) = self.body().defining_op(value) else { return self.make_opaque(value) };
        if op.kind == OpKind::Signal {
            return self.close_signal(value);
        }
        let known = self.graph.size();
        self.graph.locate(op.loc);
        let net = match op.kind {
            OpKind::Probe => self.probe_before_run(op),
            _ if is_transparent(op) => self.pure(op, value).ok().flatten(),
            _ => None,
        };
        let Some(net) = net else { return self.make_opaque(value) };
        self.define(value, net);
        // An older net may be what this very value is computed from.
        if net.as_u32() as usize >= known && self.body().ty(value).is_hardware() {
            self.outer_values[net] = Some(value);
        }
    }

    /// The value that `signal` always has: that of its one drive, or a literal that nothing overwrites.
    /// Zero is no such literal, since a signal that was forgotten has it too.
    fn stands_for(&self, signal: Value) -> Option<Value> {
        let (body, usage) = (self.body(), self.usages.signal(signal));
        let start = body.defining_op(signal).and_then(|op| op.operands.first().copied());
        usage.alias().or(start.filter(|&start| {
            usage.is_never_written() && body.constant(start).is_some_and(|bits| !bits.is_zero())
        }))
    }

    fn close_signal(&mut self, signal: Value) {
        let usage = self.usages.signal(signal);
        self.make_opaque(signal);
        let Some(alias) = self.stands_for(signal).map(|alias| self.net(alias)) else { return };
        // A clock or a reset that is tied off must stay a net, or its role could not be seen.
        let tied = self.graph.parts(&alias).iter().any(|&part| self.graph.is_constant(part));
        if !(usage.sampled && tied) {
            let variable = self.signal_variable(signal);
            self.variables[variable].current = Some(alias);
        }
    }

    /// Gives `value` a leaf of its own, or a variable if it is a reference.
    fn make_opaque(&mut self, value: Value) {
        let (body, ty) = (self.body(), self.body().ty(value));
        let net = match (body.defining_op(value).map(|op| &op.kind), ty.referent()) {
            (Some(OpKind::Signal), _) => {
                let variable = self.signal_variable(value);
                self.whole_place(variable)
            }
            (None | Some(OpKind::Instance(_) | OpKind::Foreign(_)), Some(referent)) => {
                let variable =
                    self.variable_of(Root::Foreign(value), referent, body[value].name, Loc::NONE);
                self.whole_place(variable)
            }
            _ if ty.is_hardware() => {
                let leaf = self.leaf(Source::Outer, ty.width());
                self.outer_values[leaf] = Some(value);
                leaf
            }
            _ => self.handle(Handle::Opaque),
        };
        self.define(value, net);
    }

    pub(crate) fn signal_variable(&mut self, signal: Value) -> Variable {
        let body = &self.module().body;
        let op = body.defining_op(signal);
        let ty = body.ty(signal).referent().unwrap_or(body.ty(signal));
        let (name, loc) = op.map_or((None, Loc::NONE), |op| (op.name, op.loc));
        self.variable_of(Root::Signal(signal), ty, name, loc)
    }

    /// The value of `variable` before start-up code runs.
    pub(crate) fn declared_start(&mut self, variable: Variable) -> Net {
        let data = &self.variables[variable];
        if let Some(known) = data.declared_start {
            return known;
        }
        let (body, width) = (&self.module().body, net_width(data.ty));
        let net = match data.root {
            Root::Foreign(_) | Root::Global(_) => self.leaf(Source::Inherited, width),
            Root::Signal(signal)
                if let Definition::Result(op) = body[signal].definition
                    && let Some(&start) = body[op].operands.first() =>
            {
                match body.constant(start) {
                    Some(bits) => self.graph.constant(bits.clone()),
                    // Not worked out yet, so there is only the signal itself to stand for it.
                    None => return self.current(variable),
                }
            }
            _ => self.graph.zero(width),
        };
        *self.variables[variable].declared_start.insert(net)
    }

    /// The value of `variable` after the start-up code that has run so far.
    pub(crate) fn start_value(&mut self, variable: Variable) -> Net {
        let declared = self.declared_start(variable);
        self.started_over(variable, declared)
    }

    /// `base` with what start-up code has written to `variable` so far.
    pub(crate) fn started_over(&mut self, variable: Variable, base: Net) -> Net {
        let all = 0..self.variables[variable].width();
        [Timing::Blocking, Timing::NonBlocking].into_iter().fold(base, |base, timing| {
            self.start_state.read(&mut self.graph, timing.slot(variable), &all, base)
        })
    }

    /// `net` with each signal at its start value, as far as those are known.
    pub(crate) fn at_start(&mut self, net: Net) -> Net {
        if self.graph.is_constant(net) || self.as_handle(net).is_some() {
            return net;
        }
        let cone = self.graph.cone([net], |_| true);
        let mut starts = Vec::new();
        for &leaf in &cone {
            if let Some(&Source::Variable(variable)) = self.source(leaf) {
                let shown = self.shown_at_start(variable, Self::start_value);
                starts.extend(shown.map(|shown| (leaf, shown)));
            }
        }
        let mut substitution = Substitution::from_iter(starts);
        substitution.propagate(&mut self.graph, &cone, |_, _, _| true);
        substitution.of(net)
    }

    /// What start-up code reads in `variable`: `start`, except in the bits that are wires. Gives
    /// `None` if no bit of it shows a start value.
    pub(super) fn shown_at_start(
        &mut self,
        variable: Variable,
        start: fn(&mut Self, Variable) -> Net,
    ) -> Option<Net> {
        let data = &self.variables[variable];
        let plain = match data.root {
            Root::Foreign(_) | Root::Global(_) => return None,
            Root::Signal(signal) => self.usages.plain_bits(signal),
            _ => &[],
        };
        let (wires, width): (Runs, u32) =
            (plain.iter().chain(&data.level_bits).cloned().collect(), data.width());
        if wires.first() == Some(&(0..width)) {
            return None;
        }
        let (start, mut parts, mut next) = (start(self, variable), Vec::new(), 0);
        if wires.is_empty() {
            return Some(start);
        }
        let current = self.current(variable);
        for wire in wires.iter() {
            parts.push(self.graph.slice(start, next, wire.start - next));
            parts.push(self.graph.slice(current, wire.start, wire.len() as u32));
            next = wire.end;
        }
        parts.push(self.graph.slice(start, next, width - next));
        Some(self.graph.concat(parts))
    }
}

/// Whether the operation's results are functions of its operands and of signals.
fn is_transparent(op: &Op) -> bool {
    use OpKind::{ClockDivide, ClockGate, FirMemPort, Latch, Memory, Register};
    let holds_state = matches!(
        op.kind,
        Register(_) | Latch(_) | Memory(_) | FirMemPort(_) | ClockGate | ClockDivide { .. }
    );
    let is_code =
        !op.regions.is_empty() || matches!(op.kind, OpKind::Instance(_) | OpKind::Call(_));
    !holds_state && !is_code
}
