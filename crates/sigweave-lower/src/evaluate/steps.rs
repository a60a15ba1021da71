//! What a run counts for against the limit on steps.
//!
//! A block, an operation and an operand are a step each. What stays in memory weighs more, so that code
//! with no end meets the limit in bounded time and space, whatever it does.

use sigweave_ir::{Loc, Unit};

use super::{Evaluator, Refusal, refusal};

/// A place that a write at a run-time index may reach.
pub(super) const PLACE: u64 = 32;
/// A local variable, with the reference to it and its entry in the state.
pub(super) const VARIABLE: u64 = 32;
/// A path, a logged write or an assertion.
pub(super) const RECORD: u64 = 8;

/// A call sets up a frame for all of the callee's values, however few of them it computes.
pub(super) fn of_call(callee: &Unit) -> u64 {
    8 + callee.body.values.len() as u64 / 16
}

impl Evaluator<'_> {
    pub(super) fn check_steps(&self, loc: Loc) -> Result<(), Refusal> {
        let limit = self.options.limits.steps;
        let records = (self.paths.nodes.len() + self.assertions.len()) as u64;
        if self.steps + RECORD * records + self.graph.work() - self.earlier_work > limit {
            let reason = format!("this code has not ended within the limit of {limit} steps");
            let help = "a loop must end or wait for a clock; `--step-limit` raises the limit";
            return Err(refusal(loc, reason).with_help(help).into());
        }
        Ok(())
    }
}
