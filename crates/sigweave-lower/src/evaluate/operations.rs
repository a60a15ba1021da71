//! The operations that do not change which path is running.

use sigweave_ir::{
    BinaryOp, Bits, Datum, Diagnostic, Foreign, Meaning, MemoryLoad, Name, Op, OpKind, ReadMem,
    Value, code,
};
use sigweave_logic::Net;
use sigweave_trace::Projection;

use super::values::{Held, net_width};
use super::{Evaluator, Handle, MetAssertion, Mode, Refusal, Root, refusal};
use crate::foreign::{no_hardware_value, unknown_with_reference};
use crate::symbolic::{compute, project};

/// Longer than any path, which is what strings are needed for.
const MOST_TEXT_BYTES: usize = 4096;

impl Evaluator<'_> {
    pub(super) fn execute(&mut self, op: &Op) -> Result<(), Refusal> {
        match &op.kind {
            OpKind::Drive => return self.drive(op),
            OpKind::Probe => {
                let probed = self.probe(op)?;
                self.hold(op.results[0], probed);
            }
            OpKind::Signal => self.declare_local(op),
            OpKind::Foreign(foreign) => return self.foreign(op, foreign),
            _ if let Some(narrowed) = self.narrow_view(op) => self.hold(op.results[0], narrowed),
            _ if op.results.is_empty() || !op.regions.is_empty() => {
                return Err(refusal(op.loc, "this operation cannot stand inside a process"));
            }
            _ => self.define_results(op)?,
        }
        Ok(())
    }

    fn define_results(&mut self, op: &Op) -> Result<(), Refusal> {
        for &result in &op.results {
            let net = self
                .pure(op, result)?
                .unwrap_or_else(|| self.fault(self.body().ty(result), || no_hardware_value(op)));
            self.define(result, net);
        }
        Ok(())
    }

    /// The value of `result`, if `op` is a function of its operands.
    pub(super) fn pure(&mut self, op: &Op, result: Value) -> Result<Option<Net>, Refusal> {
        let body = self.body();
        if let OpKind::Foreign(foreign) = &op.kind {
            return Ok(self.text(op, foreign));
        }
        let operands = self.nets(&op.operands);
        self.graph.locate(op.loc);
        let position = op.results.iter().position(|&other| other == result).unwrap_or(0);
        if let Some(net) = compute(&mut self.graph, body, op, position, &operands) {
            return Ok(Some(net));
        }
        Ok(Some(match (&op.kind, &operands[..]) {
            (OpKind::Mux, &[select, yes, no]) => self.graph.mux(select, yes, no),
            (OpKind::Wire | OpKind::Delay(_), &[same]) => same,
            (OpKind::ConstantTime(time), _) if time.is_blocking() => {
                self.handle(Handle::BlockingDelay)
            }
            (OpKind::GlobalSignal(name), _) if let Some(ty) = body.ty(result).referent() => {
                let variable = self.variable_of(Root::Global(*name), ty, Some(*name), op.loc);
                self.whole_place(variable)
            }
            _ if let Some(projection) = Projection::of_reference(body, op) => {
                self.project_places(op, &projection, &operands)?
            }
            _ => return Ok(None),
        }))
    }

    fn project_places(
        &mut self,
        op: &Op,
        projection: &Projection,
        operands: &[Net],
    ) -> Result<Net, Refusal> {
        let index = operands.get(1).copied().unwrap_or_default();
        let mut chosen = None;
        for &(condition, whole) in &self.choices(operands[0], op.loc)? {
            let mut handle = self.as_handle(whole).cloned().unwrap_or(Handle::Opaque);
            if let Handle::Place(_, slice) = &mut handle {
                project(&self.graph, slice, projection, index);
            }
            let net = self.handle(handle);
            chosen = Some(chosen.map_or(net, |others| self.graph.mux(condition, net, others)));
        }
        Ok(chosen.unwrap_or_default())
    }

    /// A selection from a probe that has not been worked out is a narrower probe.
    fn narrow_view(&mut self, op: &Op) -> Option<Held> {
        let Held::View(view) = self.held(*op.operands.first()?) else { return None };
        let (view, body) = (view.clone(), self.body());
        let mut slice = view.slice.clone();
        match op.kind {
            OpKind::Bitcast => {}
            OpKind::Binary(BinaryOp::ShrU) => {
                let amount = self.net(op.operands[1]);
                slice.select(self.graph.as_constant(amount)?.to_index(), slice.width);
            }
            _ => {
                let projection = Projection::of_value(body, op)?;
                let index = op.operands.get(1).map_or(Net::EMPTY, |&index| self.net(index));
                project(&self.graph, &mut slice, &projection, index);
            }
        }
        Some(view.narrowed(slice, op))
    }

    fn declare_local(&mut self, op: &Op) {
        let (signal, body) = (op.results[0], self.body());
        let ty = body.ty(signal).referent().unwrap_or(body.ty(signal));
        let lasting = self.lasting_locals.get(&signal).copied().filter(|_| self.frames.len() == 1);
        let variable =
            lasting.unwrap_or_else(|| self.add_variable(Root::Local, ty, op.name, op.loc));
        let start = match op.operands.first() {
            Some(&start) => self.net(start),
            None => self.graph.zero(net_width(ty)),
        };
        self.store(variable, start);
        let place = self.whole_place(variable);
        self.define(signal, place);
    }

    fn foreign(&mut self, op: &Op, foreign: &Foreign) -> Result<(), Refusal> {
        if let Some(error) = unknown_with_reference(self.body(), op) {
            return Err(Box::new(error));
        }
        for &operand in &op.operands {
            if let Held::View(view) = self.held(operand).clone() {
                self.note_read(&view);
            }
        }
        match &foreign.meaning {
            Meaning::ReadMem(how) => {
                let contents = self.load_memory(op, how)?;
                self.define(op.results[0], contents);
                return Ok(());
            }
            &Meaning::Assertion(assertion) if self.keeps_assertion(op) => {
                let nets = self.nets(&op.operands);
                let own_enable = if assertion.has_enable { nets[1] } else { Net::TRUE };
                let reached = self.paths.condition(&mut self.graph, self.path);
                self.assertions.push(MetAssertion {
                    loc: op.loc,
                    assertion,
                    condition: nets[0],
                    enable: self.graph.and(reached, own_enable),
                    clock: assertion.edge.and(nets.last().copied()),
                });
            }
            _ => {}
        }
        self.define_results(op)
    }

    fn keeps_assertion(&self, op: &Op) -> bool {
        let is_boolean = self.body().ty(op.operands[0]).width() == 1;
        self.options.keep_assertions && is_boolean && self.mode != Mode::StartUp
    }

    /// The result of an operation on strings, if its operands are constants.
    fn text(&mut self, op: &Op, foreign: &Foreign) -> Option<Net> {
        if matches!(foreign.meaning, Meaning::Unknown | Meaning::Inert | Meaning::SimulationOnly) {
            return None;
        }
        let nets = self.nets(&op.operands);
        let datum = |&net: &Net| match self.as_handle(net) {
            Some(Handle::Text(text)) => Some(Datum::Text(text.as_str().into())),
            _ => Some(Datum::Number(self.graph.as_constant(net)?.clone())),
        };
        let operands: Vec<Datum> = nets.iter().map(datum).collect::<Option<_>>()?;
        let ty = self.body().ty(op.results[0]);
        match foreign.meaning.apply(&operands, MOST_TEXT_BYTES)? {
            Datum::Text(text) => (text.len() <= MOST_TEXT_BYTES && !ty.is_hardware())
                .then(|| self.handle(Handle::Text(Name::from(&*text)))),
            Datum::Number(number) => {
                ty.is_hardware().then(|| self.graph.constant(number.resize(ty.width(), false)))
            }
        }
    }

    fn load_memory(&mut self, op: &Op, how: &ReadMem) -> Result<Net, Refusal> {
        let operands = self.nets(&op.operands);
        let bounds: Option<Vec<Bits>> =
            operands[2..].iter().map(|&net| self.graph.as_constant(net).cloned()).collect();
        let (Some(&Handle::Text(file)), Some(bounds)) = (self.as_handle(operands[0]), bounds)
        else {
            let reason = "a memory can only be loaded with a constant file name and bounds";
            return Err(Box::new(Diagnostic::error(code::UNSYNTHESIZABLE, op.loc, reason)));
        };
        let (old, ty) = (operands[1], self.body().ty(op.results[0]));
        let load = |contents: &Bits| {
            self.options.files.load(&MemoryLoad {
                how,
                file: &file,
                ty,
                contents,
                bounds: &bounds,
                loc: op.loc,
            })
        };
        if let Some(contents) = self.graph.as_constant(old) {
            let loaded = load(contents)?;
            return Ok(self.graph.constant(loaded));
        }
        // The bits that the file leaves out are those in which two loads differ.
        let (low, high) = (load(&Bits::zero(ty.width()))?, load(&Bits::ones(ty.width()))?);
        let (kept, loaded) =
            (self.graph.constant(BinaryOp::Xor.apply(&low, &high)), self.graph.constant(low));
        let kept = self.graph.binary(BinaryOp::And, old, kept);
        Ok(self.graph.binary(BinaryOp::Or, kept, loaded))
    }
}
