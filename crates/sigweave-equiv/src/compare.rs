//! The order of the attempts: what is cheap and likely comes first.

use sigweave_ir::Limits;
use sigweave_netlist::{Module, ModuleId, Netlist};

use crate::machine::Machine;
use crate::proof::{Guess, Hierarchy, Outcome, Report, prove};
use crate::search::Bench;
use crate::view::{Obstacle, View, interface};
use crate::{Counterexample, Doubt, Kind, Open, Verdict};

/// An optimised netlist with its start values, and the module of it to compare.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub netlist: &'a Netlist,
    pub top: ModuleId,
}

impl<'a> Side<'a> {
    pub(crate) fn module(self) -> &'a Module {
        &self.netlist.modules[self.top]
    }
}

/// How much work a comparison may do. No clock is involved, so a verdict is the same on any machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// SAT conflicts for each of three stages: the proof by names, the deeper proofs, and bounded
    /// model checking. Their other work is charged as conflicts, at fixed rates.
    pub conflicts: u64,
    /// Steps of random simulation.
    pub steps: u64,
    /// Clock cycles of bounded model checking.
    pub cycles: u32,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { conflicts: 200_000, steps: 20_000, cycles: 40 }
    }
}

/// Lets `job` spend half of `budget`, so that one hard question does not starve the others.
pub(crate) fn with_half<T>(budget: &mut u64, job: impl FnOnce(&mut u64) -> T) -> T {
    let mut half = budget.div_ceil(2);
    *budget -= half;
    let result = job(&mut half);
    *budget += half;
    result
}

/// Compares the old side with the new. A counterexample is given only if the netlist simulator shows
/// it and `confirm` accepts it.
pub fn compare(
    sides: [Side; 2],
    budget: Budget,
    limits: &Limits,
    confirm: &dyn Fn(&Counterexample) -> bool,
) -> Verdict {
    if interface(sides[0].module()) != interface(sides[1].module()) {
        return Verdict::DifferentPorts;
    }
    let hierarchy = Hierarchy::new(sides, limits);
    let mut comparison =
        Comparison { sides, hierarchy, budget, doubt: Doubt::default(), out_of_budget: false };
    match comparison.run(limits, confirm) {
        Ok(Some(verdict)) => return verdict,
        Ok(None) => {}
        Err(Obstacle::Limit(message)) => comparison.doubt.note(message),
        Err(Obstacle::BlackBoxes(boxes)) => {
            comparison.doubt.open = boxes;
            comparison.doubt.note(
                "a black box only matches one with the same module, ports and parameters".into(),
            );
        }
    }
    Verdict::NotProven(comparison.into_doubt())
}

struct Comparison<'a> {
    sides: [Side<'a>; 2],
    hierarchy: Hierarchy<'a>,
    budget: Budget,
    doubt: Doubt,
    out_of_budget: bool,
}

impl Comparison<'_> {
    fn run(
        &mut self,
        limits: &Limits,
        confirm: &dyn Fn(&Counterexample) -> bool,
    ) -> Result<Option<Verdict>, Obstacle> {
        if self.prove_by_names()? {
            return Ok(Some(Verdict::Equivalent));
        }
        let bench =
            Bench::new(self.sides, limits, confirm).map_err(|why| self.doubt.note(why)).ok();
        if let Some(found) =
            bench.as_ref().and_then(|it| it.simulate(self.budget.steps, &mut self.doubt))
        {
            return Ok(Some(Verdict::Different(found)));
        }
        let mut conflicts = self.budget.conflicts;
        if with_half(&mut conflicts, |budget| {
            self.hierarchy.prove_children(Guess::Behaviour, budget)
        }) {
            return Ok(Some(Verdict::Equivalent));
        }
        let view = self.hierarchy.view()?;
        if self.prove_top(&view, &mut conflicts) {
            return Ok(Some(Verdict::Equivalent));
        }
        // An unchanged instance may ignore a change to its inputs, or rule out a value of its outputs.
        let flat = self.hierarchy.flat_view()?;
        let size = |view: &View| (view.instances.len(), view.modules().map(|it| it.graph.size()));
        if size(&flat) != size(&view) && self.prove_top(&flat, &mut conflicts) {
            return Ok(Some(Verdict::Equivalent));
        }
        let Budget { cycles, conflicts, .. } = self.budget;
        let found = bench.and_then(|bench| {
            bench.check_bounded(
                &Machine::with_separate_cuts(&flat),
                cycles,
                conflicts,
                &mut self.doubt,
            )
        });
        Ok(found.map(Verdict::Different))
    }

    fn prove_by_names(&mut self) -> Result<bool, Obstacle> {
        let budget = &mut self.budget.conflicts.clone();
        Ok(self.hierarchy.prove_children(Guess::Names, budget) || {
            let machine = Machine::with_shared_cuts(&self.hierarchy.view()?);
            matches!(prove(&machine, Guess::Names, Report::Nothing, budget), Outcome::Proved)
        })
    }

    /// Of the attempts that fail, the one that leaves least open is reported.
    fn prove_top(&mut self, view: &View, budget: &mut u64) -> bool {
        let machine = Machine::with_shared_cuts(view);
        for guess in [Guess::Names, Guess::Behaviour] {
            let outcome =
                with_half(budget, |budget| prove(&machine, guess, Report::WhatIsOpen, budget));
            let Outcome::Open { open, out_of_budget } = outcome else { return true };
            self.out_of_budget |= out_of_budget;
            if self.doubt.open.is_empty() || open.len() <= self.doubt.open.len() {
                self.doubt.open = open;
            }
        }
        false
    }

    fn into_doubt(mut self) -> Doubt {
        if self.doubt.open.is_empty() {
            let outputs = self.sides[0].module().outputs();
            self.doubt.open = outputs.map(|port| Open::new(Kind::Output, &port.name)).collect();
        }
        if self.out_of_budget {
            self.doubt.note(format!(
                "the proof ran out of its budget of {} conflicts",
                self.budget.conflicts
            ));
        }
        self.doubt
    }
}
