//! What a parent needs to know about the references in a unit's interface.

use rustc_hash::FxHashMap;
use sigweave_ir::{Bits, Body, Constants, Name, OpKind, Port, Unit, UnitKind, Value};
use sigweave_trace::Tracer;

use super::access::{Access, Accesses};
use super::bits::{Run, extent};

pub(super) type Summaries = FxHashMap<Name, Summary>;

pub(super) struct Summary {
    /// What the unit does to the signal behind each input, in disjoint runs.
    pub(super) inputs: Vec<Access>,
    /// What each output refers to.
    pub(super) outputs: Vec<Referent>,
    pub(super) is_instantiated: bool,
}

/// What a reference stands for.
#[derive(Clone)]
pub(super) enum Referent {
    /// Fixed bits of a signal here or further down, with their start value if that is a constant.
    Signal(Option<Bits>),
    /// Bits that a parent owns, or that are only known at run time.
    Elsewhere,
}

impl Summary {
    pub(super) fn new(
        unit: &Unit,
        mut accesses: Accesses,
        summaries: &Summaries,
        is_instantiated: bool,
    ) -> Summary {
        let body = &unit.body;
        let Some(entry) = body.entry() else {
            let inputs = unit.inputs().map(unknown_access).collect();
            let outputs = unit.outputs().map(|_| Referent::Elsewhere).collect();
            return Summary { inputs, outputs, is_instantiated };
        };
        let access = |input| accesses.remove(input).unwrap_or_default().merged();
        let mut inputs: Vec<Access> = body[entry].arguments.iter().map(access).collect();
        // What a caller does with a reference that a function returns is not followed.
        if unit.kind != UnitKind::Module && unit.outputs().any(|port| port.ty.referent().is_some())
        {
            inputs.iter_mut().for_each(|input| input.escape = Some(unit.loc));
        }
        let mut referents = Referents::new(body, summaries);
        let yielded = body.terminator(entry).map_or(&[][..], |op| &op.operands);
        let outputs = yielded.iter().map(|&value| referents.of(value)).collect();
        Summary { inputs, outputs, is_instantiated }
    }

    /// Grows with everything that is learnt about the inputs.
    pub(super) fn size(&self) -> usize {
        let size = |access: &Access| {
            let bits = access.reads.iter().chain(&access.drives).map(|run| run.bits.len());
            bits.sum::<usize>() + usize::from(access.needs_start) + access.escape.iter().len()
        };
        self.inputs.iter().map(size).sum()
    }
}

fn unknown_access(port: &Port) -> Access {
    let Some(ty) = port.ty.referent() else { return Access::default() };
    let reads = vec![Run { bits: 0..extent(ty), loc: port.loc }];
    Access { reads, escape: Some(port.loc), ..Access::default() }
}

/// Finds what the references of one body stand for.
pub(super) struct Referents<'a> {
    body: &'a Body,
    summaries: &'a Summaries,
    tracer: Tracer<'a>,
    constants: Constants,
}

impl<'a> Referents<'a> {
    pub(super) fn new(body: &'a Body, summaries: &'a Summaries) -> Referents<'a> {
        Referents { body, summaries, tracer: Tracer::new(body), constants: Constants::default() }
    }

    pub(super) fn of(&mut self, reference: Value) -> Referent {
        if self.body.ty(reference).referent().is_none() {
            return Referent::Elsewhere;
        }
        let trace = self.tracer.trace(reference);
        let (Some(bits), Some(op)) =
            (trace.slice.constant_bits(), self.body.defining_op(trace.root))
        else {
            return Referent::Elsewhere;
        };
        let width = trace.slice.width;
        let part =
            |start: &Bits| start.slice(bits.start.into(), bits.len() as u32).resize(width, false);
        match (&op.kind, op.operands.first()) {
            (OpKind::Signal, None) => Referent::Signal(Some(Bits::zero(width))),
            (OpKind::Signal, Some(&start)) => {
                Referent::Signal(self.constants.get(self.body, start).map(part))
            }
            (OpKind::Instance(instance), _) => {
                let output = op.results.iter().position(|&result| result == trace.root);
                let summary = self.summaries.get(&instance.module);
                match summary.zip(output).map(|(summary, output)| &summary.outputs[output]) {
                    Some(Referent::Signal(start)) => Referent::Signal(start.as_ref().map(part)),
                    _ => Referent::Elsewhere,
                }
            }
            _ => Referent::Elsewhere,
        }
    }
}
