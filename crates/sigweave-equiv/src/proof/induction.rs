//! Register correspondence, after van Eijk (2000): guess which bits of state agree, and drop what
//! does not survive a round until all the rest does. That is an invariant, since it holds at the
//! start. The sides are equivalent if it makes their outputs equal.

use sigweave_logic::{Answer, Miter};

use super::frame::{Claim, Frame};
use super::partition::Partition;
use super::walk::Walker;
use crate::compare::with_half;
use crate::machine::Machine;
use crate::{Kind, Open};

/// Building a frame with so many nets is charged as one conflict.
const NETS_PER_CONFLICT: usize = 200;

/// Where the first guess comes from.
#[derive(Clone, Copy)]
pub(crate) enum Guess {
    Names,
    /// Any bits that have not been seen to disagree. It finds all that names do, and takes longer.
    Behaviour,
}

/// What is wanted from a proof that fails.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Report {
    Nothing,
    /// It goes on to prove what it can, so that only the rest is open.
    WhatIsOpen,
}

pub(crate) enum Outcome {
    Proved,
    Open { open: Vec<Open>, out_of_budget: bool },
}

struct Induction<'a> {
    machine: &'a Machine,
    report: Report,
    partition: Partition,
    /// Also has the outputs that are given up.
    walker: Walker<'a>,
    failed_stores: Vec<bool>,
    out_of_budget: bool,
}

pub(crate) fn prove(machine: &Machine, guess: Guess, report: Report, budget: &mut u64) -> Outcome {
    let partition = match guess {
        Guess::Names => Partition::by_name(machine),
        Guess::Behaviour => Partition::constant(machine),
    };
    let (walker, failed_stores) = (Walker::new(machine), vec![false; machine.stores.len()]);
    let mut induction =
        Induction { machine, report, partition, walker, failed_stores, out_of_budget: false };
    let inductive = induction.run(budget);
    if inductive && !induction.has_failed() {
        return Outcome::Proved;
    }
    let outputs = machine.outputs.iter().zip(&induction.walker.differed);
    let stores = machine.stores.iter().zip(&induction.failed_stores);
    let mut open = induction.partition.unmatched(machine);
    open.extend(
        outputs.filter(|(_, failed)| **failed || !inductive).map(|((label, _), _)| label.clone()),
    );
    open.extend(stores.filter(|(_, failed)| **failed).map(|(store, _)| store.label()));
    open.sort_unstable();
    open.dedup();
    Outcome::Open { open, out_of_budget: induction.out_of_budget || *budget == 0 }
}

impl Induction<'_> {
    fn has_failed(&self) -> bool {
        self.walker.differed.contains(&true) || self.failed_stores.contains(&true)
    }

    fn gives_up(&self) -> bool {
        self.report == Report::Nothing && self.has_failed()
    }

    /// Refines the guess, and tells whether it has become inductive.
    fn run(&mut self, budget: &mut u64) -> bool {
        loop {
            let frame = Frame::new(self.machine, &self.partition);
            *budget =
                budget.saturating_sub(1 + (self.machine.graph.size() / NETS_PER_CONFLICT) as u64);
            if frame.claims.is_empty() {
                return true;
            }
            self.give_up_changed_loops(&frame);
            let refined = self.walker.explore(&mut self.partition, budget);
            if !refined && !self.gives_up() && self.check(&frame, budget) {
                return true;
            }
            if self.gives_up() || *budget == 0 {
                return false;
            }
        }
    }

    /// Other gates for the same function have other hazards, which a combinational loop can remember.
    fn give_up_changed_loops(&mut self, frame: &Frame) {
        for &(claim, _) in &frame.claims {
            if let Claim::Output(output) = claim {
                self.walker.differed[output] |= self.machine.outputs[output].0.kind == Kind::Loop;
            }
        }
    }

    /// Puts the claims to the solver. Tells whether all those on state hold, and each other one
    /// either holds or is recorded as failed.
    fn check(&mut self, frame: &Frame, budget: &mut u64) -> bool {
        let (assumed, mut miter, mut inductive) = (self.partition.clone(), Miter::default(), true);
        for (at, &(claim, [a, b])) in frame.claims.iter().enumerate() {
            let is_open = match claim {
                Claim::State(run) => self.partition.still_claims(run, &assumed),
                // These wait for the last frame, since a proof from a refuted guess is worthless.
                Claim::Store(store) => inductive && !self.failed_stores[store],
                Claim::Output(output) => inductive && !self.walker.differed[output],
            };
            if !is_open {
                continue;
            }
            let is_last = at + 1 == frame.claims.len() && matches!(claim, Claim::Output(_));
            let answer = match *budget {
                0 => Answer::Unknown,
                _ if is_last => miter.differ(&frame.graph, a, b, budget),
                _ => with_half(budget, |budget| miter.differ(&frame.graph, a, b, budget)),
            };
            self.out_of_budget |= matches!(answer, Answer::Unknown);
            match (claim, answer) {
                (_, Answer::Never) => continue,
                (Claim::State(_), Answer::When(witness)) => {
                    self.walker.walk(&mut self.partition, frame.next_states(witness), budget);
                }
                (Claim::State(run), Answer::Unknown) => self.partition.release(run),
                (Claim::Store(store), _) => self.failed_stores[store] = true,
                (Claim::Output(output), _) => self.walker.differed[output] = true,
            }
            inductive &= !matches!(claim, Claim::State(_));
            if self.gives_up() {
                return false;
            }
        }
        inductive
    }
}
