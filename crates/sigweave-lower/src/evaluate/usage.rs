//! How a module's text uses each of its signals.

use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use sigweave_ir::{Bits, Body, Definition, Meaning, Op, OpId, OpKind, Start, Value};
use sigweave_trace::{Projection, Selector, Tracer};

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The value of its last plain drive, if that was of the whole signal.
    whole_drive: Option<Value>,
    /// Drives in the module itself that need no lowering.
    pub(crate) plain_drives: u32,
    /// Whether anything else may drive it.
    other_writer: bool,
    /// Whether the module reads it outside the code that is being lowered, or hands it on.
    pub(crate) read_outside: bool,
    /// Whether a process probes it just before a wait or passes it across one, as it does to find an edge.
    pub(crate) sampled: bool,
    /// The widest array in it that is read or driven as one, except at start-up.
    pub(crate) widest_access: u32,
    /// The smallest elements of it that are selected by an index which is not a literal.
    pub(crate) finest_stride: Option<u32>,
}

impl Usage {
    pub(crate) fn is_never_written(&self) -> bool {
        self.plain_drives == 0 && !self.other_writer
    }

    /// The value that the signal is another name for.
    pub(crate) fn alias(&self) -> Option<Value> {
        self.whole_drive.filter(|_| self.plain_drives == 1 && !self.other_writer)
    }
}

#[derive(Default)]
pub(crate) struct Usages {
    signals: FxHashMap<Value, Usage>,
    /// The bits of each signal that its plain drives keep from showing its start value.
    plain_bits: FxHashMap<Value, Vec<Range<u32>>>,
    /// The registers that drive a signal through no logic, each with its bits there.
    registers: FxHashMap<Value, Vec<(OpId, Range<u32>)>>,
    /// The signals that an instance gets a reference to.
    lent: EntitySet<Value>,
    outer: EntitySet<Value>,
    /// Values that are used for more than waiting on them, or than handing them to a sunk drive.
    used: SecondaryMap<Value, bool>,
    /// The operations of the module that the evaluator has to run.
    pub(crate) behavioural: Vec<OpId>,
    /// Drives in the module that apply a process's results. They count as part of that process.
    sunk: FxHashMap<OpId, Vec<OpId>>,
}

impl Usages {
    pub(crate) fn of(body: &Body) -> Usages {
        let mut survey = Survey { body, tracer: Tracer::new(body), usages: Usages::default() };
        let Some(entry) = body.entry() else { return survey.usages };
        for &argument in &body[entry].arguments {
            survey.usages.outer.insert(argument);
        }
        for &op in &body[entry].ops {
            survey.module_op(op);
        }
        for op in body[entry].ops.iter().map(|&op| &body[op]) {
            if op.kind == OpKind::Probe && survey.usages.used[op.results[0]] {
                survey.usage(op.operands[0]).read_outside = true;
            }
        }
        survey.usages
    }

    pub(crate) fn signal(&self, signal: Value) -> Usage {
        self.signals.get(&signal).copied().unwrap_or_default()
    }

    pub(crate) fn plain_bits(&self, signal: Value) -> &[Range<u32>] {
        self.plain_bits.get(&signal).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn registers(&self, signal: Value) -> &[(OpId, Range<u32>)] {
        self.registers.get(&signal).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn is_lent(&self, signal: Value) -> bool {
        self.lent.contains(signal)
    }

    /// Whether the module itself defines `value`, and not a region in it.
    pub(crate) fn is_outer(&self, value: Value) -> bool {
        self.outer.contains(value)
    }

    pub(crate) fn is_used(&self, value: Value) -> bool {
        self.used[value]
    }

    /// All the operations that the lowering replaces.
    pub(crate) fn evaluated(self) -> Vec<OpId> {
        self.behavioural.into_iter().chain(self.sunk.into_values().flatten()).collect()
    }

    pub(crate) fn sunk_drives(&self, process: OpId) -> &[OpId] {
        self.sunk.get(&process).map_or(&[], Vec::as_slice)
    }
}

/// The start value of a register, unless that is zero.
pub(crate) fn preset(op: &Op) -> Option<&Bits> {
    match &op.kind {
        OpKind::Register(register) if let Start::Value(bits) = &register.start => {
            (!bits.is_zero()).then_some(bits)
        }
        _ => None,
    }
}

struct Survey<'a> {
    body: &'a Body,
    tracer: Tracer<'a>,
    usages: Usages,
}

impl Survey<'_> {
    fn usage(&mut self, reference: Value) -> &mut Usage {
        self.usages.signals.entry(self.tracer.trace(reference).root).or_default()
    }

    fn module_op(&mut self, id: OpId) {
        let (body, op) = (self.body, &self.body[id]);
        for &result in &op.results {
            self.usages.outer.insert(result);
        }
        let behavioural = match op.kind {
            OpKind::Drive => return self.module_drive(id),
            OpKind::Probe => !self.has_plain_root(op.operands[0]),
            OpKind::Call(_) => true,
            // Only the evaluator knows strings.
            OpKind::Foreign(ref foreign) => {
                matches!(foreign.meaning, Meaning::CompareText(_) | Meaning::TextLength)
            }
            _ => !op.regions.is_empty(),
        };
        self.usages.behavioural.extend(behavioural.then_some(id));
        self.operation(op, !behavioural, true);
        for &region in &op.regions {
            let is_wait = |op: OpId| matches!(body[op].kind, OpKind::Wait { .. });
            let last_ops = body[region].blocks.iter().filter_map(|&block| body[block].ops.last());
            let waits = last_ops.copied().any(is_wait);
            for inner in body.walk(region) {
                self.operation(&body[inner], false, waits || op.kind != OpKind::Process);
            }
            for ops in body[region].blocks.iter().map(|&block| &body[block].ops) {
                let passed = ops
                    .last()
                    .filter(|&&last| is_wait(last))
                    .into_iter()
                    .flat_map(|&last| &body[last].successors);
                for &sample in passed.flat_map(|resume| &resume.arguments) {
                    if let Some(probe) =
                        body.defining_op(sample).filter(|op| op.kind == OpKind::Probe)
                    {
                        self.usage(probe.operands[0]).sampled = true;
                    }
                }
                if let [before @ .., last] = &ops[..]
                    && is_wait(*last)
                    && before.iter().all(|&op| !body[op].kind.has_effect())
                {
                    for probe in before.iter().map(|&op| &body[op]) {
                        if probe.kind == OpKind::Probe {
                            self.usage(probe.operands[0]).sampled = true;
                        }
                    }
                }
            }
        }
    }

    fn module_drive(&mut self, id: OpId) {
        let op = &self.body[id];
        let slice = &self.tracer.trace(op.operands[0]).slice;
        let (constant, whole) = (slice.levels.is_empty(), self.is_root(op.operands[0]));
        let fixed_target = constant && self.has_plain_root(op.operands[0]);
        if let Some(process) = self.driving_process(op).filter(|_| fixed_target) {
            self.usages.sunk.entry(process).or_default().push(id);
            self.usage(op.operands[0]).other_writer = true;
        } else if fixed_target && op.operands.len() == 3 {
            let trace = self.tracer.trace(op.operands[0]);
            let (root, bits) = (trace.root, trace.slice.reach());
            self.plain_drive(root, bits, op.operands[1]);
            let usage = self.usage(op.operands[0]);
            usage.plain_drives += 1;
            usage.whole_drive = whole.then_some(op.operands[1]);
            self.value_use(op.operands[1], true);
        } else {
            self.usages.behavioural.push(id);
            self.operation(op, false, true);
        }
    }

    /// Notes that `value` drives `bits` of `signal` all the time.
    fn plain_drive(&mut self, signal: Value, bits: Range<u32>, value: Value) {
        let (body, mut blank) = (self.body, 0);
        for (register, low) in body.registers_in(value) {
            let (op, start) = (&body[register], bits.start.saturating_add(low).min(bits.end));
            let own = start..start.saturating_add(body.ty(op.results[0]).width()).min(bits.end);
            blank += if preset(op).is_none() { own.len() } else { 0 };
            self.usages.registers.entry(signal).or_default().push((register, own));
        }
        let is_zero = |&start: &Value| body.constant(start).is_some_and(Bits::is_zero);
        if blank < bits.len()
            || !body.defining_op(signal).is_some_and(|op| op.operands.iter().all(is_zero))
        {
            self.usages.plain_bits.entry(signal).or_default().push(bits);
        }
    }

    /// The process whose results are all that varies in `drive`.
    fn driving_process(&self, drive: &Op) -> Option<OpId> {
        let varying = [1, 3].into_iter().filter_map(|at| drive.operands.get(at).copied());
        let mut definitions =
            varying.filter(|&v| self.body.constant(v).is_none()).map(|v| self.body[v].definition);
        let first @ Definition::Result(process) = definitions.next()? else { return None };
        let yields = matches!(self.body[process].kind, OpKind::Process | OpKind::Combinational);
        (yields && definitions.all(|other| other == first)).then_some(process)
    }

    fn is_root(&mut self, reference: Value) -> bool {
        self.tracer.trace(reference).root == reference
    }

    /// Whether the reference points into one signal, and is not chosen or computed.
    fn has_plain_root(&mut self, reference: Value) -> bool {
        self.body.defining_op(self.tracer.trace(reference).root).is_none_or(|op| {
            use OpKind::{Foreign, GlobalSignal, Instance, Signal};
            matches!(op.kind, Signal | GlobalSignal(_) | Instance(_) | Foreign(_))
        })
    }

    /// Notes the uses of `op`, which `stays` in the module or else is evaluated, and which may run
    /// `after_start_up`.
    fn operation(&mut self, op: &Op, stays: bool, after_start_up: bool) {
        let body = self.body;
        let projection =
            Projection::of_reference(body, op).or_else(|| Projection::of_value(body, op));
        let observed = match op.kind {
            OpKind::Wait { yields, .. } => yields as usize..op.operands.len(),
            _ => 0..0,
        };
        for (at, value) in op.uses().enumerate().filter(|(at, _)| !observed.contains(at)) {
            let selects = at == 0 && projection.is_some();
            let Some(referent) = body.ty(value).referent() else {
                self.value_use(value, after_start_up && !selects);
                continue;
            };
            if selects || op.kind == OpKind::Probe {
                continue;
            }
            if let OpKind::Instance(_) = op.kind {
                self.usages.lent.insert(self.tracer.trace(value).root);
            }
            let usage = self.usage(value);
            usage.other_writer = true;
            usage.read_outside |= stays;
            if op.kind == OpKind::Drive && after_start_up && referent.as_array().is_some() {
                usage.widest_access = usage.widest_access.max(referent.width());
            }
        }
        if let Some(Projection { whole, selector: Selector::Index { index, stride }, ty, .. }) =
            projection
            && stride == ty.width()
            && body.constant(index).is_none()
            && after_start_up
            && let Some(reference) = self.array_source(whole)
        {
            let finest = &mut self.usage(reference).finest_stride;
            *finest = Some(finest.map_or(stride, |finest| finest.min(stride)));
        }
    }

    fn value_use(&mut self, value: Value, as_one: bool) {
        self.usages.used[value] = true;
        if as_one && let Some(reference) = self.array_source(value) {
            let width = self.body.ty(value).width();
            let usage = self.usage(reference);
            usage.widest_access = usage.widest_access.max(width);
        }
    }

    /// The reference that an array, or a reference to one, comes from.
    fn array_source(&self, mut value: Value) -> Option<Value> {
        let ty = self.body.ty(value);
        ty.referent().unwrap_or(ty).as_array()?;
        // Each step goes out to a deeper type, so this ends.
        while self.body.ty(value).referent().is_none() {
            let op = self.body.defining_op(value)?;
            matches!(op.kind, OpKind::ArrayGet | OpKind::Probe).then_some(())?;
            value = op.operands[0];
        }
        Some(value)
    }
}
