//! The results of a process, and the drives in the module that apply them.

use rustc_hash::FxHashMap;
use sigweave_ir::{Loc, Op, OpId, OpKind, Value};
use sigweave_logic::Net;

use crate::evaluate::{Evaluator, LoggedWrite, Refusal, Root, Timing, Variable};
use crate::symbolic::Piece;

/// The places where a process sets its results.
pub(super) struct Outlets<'a> {
    results: &'a [Value],
    /// The variable of each result that the module uses.
    pub(super) variables: Vec<(Value, Variable)>,
    sunk_drives: Vec<&'a Op>,
}

impl<'a> Outlets<'a> {
    pub(super) fn new(evaluator: &mut Evaluator<'a>, process: OpId) -> Outlets<'a> {
        let (body, op) = (evaluator.body(), &evaluator.body()[process]);
        let sunk_drives =
            evaluator.usages.sunk_drives(process).iter().map(|&op| &body[op]).collect();
        let mut variables = Vec::new();
        for &result in op.results.iter().filter(|_| op.kind == OpKind::Process) {
            if evaluator.usages.is_used(result) {
                let variable =
                    evaluator.add_variable(Root::Internal, body.ty(result), None, op.loc);
                evaluator.current(variable);
                variables.push((result, variable));
            }
        }
        Outlets { results: &op.results, variables, sunk_drives }
    }

    /// Sets the results to `yielded` on the current path.
    pub(super) fn set(
        &self,
        evaluator: &mut Evaluator,
        yielded: &[Net],
        loc: Loc,
    ) -> Result<(), Refusal> {
        if self.results.is_empty() {
            return Ok(());
        }
        let nets: FxHashMap<Value, Net> =
            self.results.iter().copied().zip(yielded.iter().copied()).collect();
        for &(result, variable) in &self.variables {
            set_variable(evaluator, variable, nets[&result], loc);
        }
        for drive in &self.sunk_drives {
            let mut net = |value| nets.get(&value).copied().unwrap_or_else(|| evaluator.net(value));
            let enable = drive.operands.get(3).map_or(Net::TRUE, |&enable| net(enable));
            let value = net(drive.operands[1]);
            let (variable, slice) = evaluator.fixed_target(drive)?;
            let value = evaluator.graph.slice(value, 0, slice.present);
            set_piece(evaluator, variable, Piece { low: slice.offset, enable, value }, drive.loc);
        }
        Ok(())
    }
}

pub(super) fn set_variable(evaluator: &mut Evaluator, variable: Variable, value: Net, loc: Loc) {
    set_piece(evaluator, variable, Piece::always(0, value), loc);
}

/// A process hands these values on at every wake, and mostly they are the old ones.
fn set_piece(evaluator: &mut Evaluator, variable: Variable, piece: Piece, loc: Loc) {
    for piece in evaluator.without_holds(variable, &[piece]) {
        let write = LoggedWrite::of_piece(
            &evaluator.graph,
            evaluator.variables[variable].width(),
            piece,
            loc,
        );
        evaluator.write(variable, Timing::NonBlocking, write);
    }
}
