//! Gates as clauses. A gate is given to the solver only once a question depends on it.

use std::collections::BinaryHeap;

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use super::gates::{Gate, Gates, Lit, inverted_if, number};

/// So many propagations are charged as one conflict, since an easy question is not free.
const PROPAGATIONS_PER_CONFLICT: u64 = 1000;
const CLAUSES_PER_CONFLICT: u64 = 300;
/// A search stops this often to be charged for its propagations.
const CONFLICTS_PER_STRETCH: u64 = 2000;
/// A solution assigns every variable, so a solver starts afresh when it has answered so many
/// questions and has so many variables.
const STALE_QUESTIONS: u32 = 100;
const STALE_VARIABLES: usize = 4000;
/// How many gates count as near a goal, in each try. Gates that a proof does not need slow it down.
const NEAR_GATES: [usize; 4] = [64, 128, 256, 512];

/// Counts down the conflicts that a search may have, so that giving up does not depend on a clock.
struct Countdown(u64);

impl Callbacks for Countdown {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.0 = self.0.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

/// Answers questions about one set of gates, which may grow in between.
pub(super) struct Solver {
    inner: batsat::Solver<Countdown>,
    /// By gate: the solver's literal for its output.
    loaded: FxHashMap<usize, Lit>,
    questions: u32,
}

impl Default for Solver {
    fn default() -> Solver {
        let inner = batsat::Solver::new(SolverOpts::default(), Countdown(0));
        Solver { inner, loaded: FxHashMap::default(), questions: 0 }
    }
}

impl Solver {
    /// Whether `goal` can be true, or `None` if `conflicts` ran out first.
    pub(super) fn solve(&mut self, gates: &Gates, goal: Lit, conflicts: &mut u64) -> Option<bool> {
        self.load(gates, goal, usize::MAX);
        self.inner.cb_mut().0 = *conflicts;
        let answer = self.inner.solve_limited(&[self.literal(goal)]);
        *conflicts = self.inner.cb().0;
        (answer != lbool::UNDEF).then(|| answer == lbool::TRUE)
    }

    /// Solves one of many questions with about `most` of `budget`, which pays for all the work.
    pub(super) fn ask(
        &mut self,
        gates: &Gates,
        goal: Lit,
        most: u64,
        budget: &mut u64,
    ) -> Option<bool> {
        if goal == gates.constant(false) {
            return Some(false);
        }
        if self.questions >= STALE_QUESTIONS && self.loaded.len() >= STALE_VARIABLES {
            *self = Solver::default();
        }
        self.questions += 1;
        let floor = budget.saturating_sub(most);
        while *budget > floor {
            // One conflict can take a propagation for each variable.
            let price = 1 + self.loaded.len() as u64 / PROPAGATIONS_PER_CONFLICT;
            let (before, allowed) =
                (self.work(), CONFLICTS_PER_STRETCH.min((*budget - floor).div_ceil(price)));
            let mut unspent = allowed;
            let answer = self.solve(gates, goal, &mut unspent);
            *budget = budget.saturating_sub(allowed - unspent + self.work().saturating_sub(before));
            if answer.is_some() {
                return answer;
            }
        }
        None
    }

    /// Whether the gates near `goal` keep it false, whatever the others feed them. The cost of this
    /// does not grow with the depth of the logic.
    pub(super) fn refutes_nearby(gates: &Gates, goal: Lit, most: u64, budget: &mut u64) -> bool {
        let mut answers = NEAR_GATES.into_iter().map(|near| {
            let mut solver = Solver::default();
            solver.load(gates, goal, near);
            solver.ask(gates, goal, most, budget)
        });
        answers.find(|&answer| answer != Some(true)) == Some(Some(false))
    }

    /// The literal's value in the last solution, if that depended on it.
    pub(super) fn value(&self, literal: Lit) -> Option<bool> {
        let known = self.loaded.contains_key(&number(literal));
        known.then(|| self.inner.value_lit(self.literal(literal)) == lbool::TRUE)
    }

    fn work(&self) -> u64 {
        self.inner.num_propagations() / PROPAGATIONS_PER_CONFLICT
            + self.inner.num_clauses() / CLAUSES_PER_CONFLICT
    }

    fn literal(&self, literal: Lit) -> Lit {
        inverted_if(!literal.sign(), self.loaded[&number(literal)])
    }

    /// Defines the latest `most` new gates that `goal` depends on. What feeds those is left free.
    fn load(&mut self, gates: &Gates, goal: Lit, most: usize) {
        let (mut waiting, mut fresh) = (BinaryHeap::from([number(goal)]), Vec::new());
        while let Some(gate) = waiting.pop() {
            self.loaded.entry(gate).or_insert_with(|| {
                if fresh.len() < most {
                    fresh.push(gate);
                    match gates.list[gate] {
                        Gate::True | Gate::Free => {}
                        Gate::And(a, b) | Gate::Xor(a, b) => waiting.extend([a, b].map(number)),
                        Gate::Mux(select, yes, no) => waiting.extend([select, yes, no].map(number)),
                    }
                }
                Lit::new(self.inner.new_var_default(), true)
            });
        }
        for gate in fresh {
            self.define(self.loaded[&gate], gates.list[gate]);
        }
    }

    fn define(&mut self, y: Lit, gate: Gate) {
        let clauses: &[[Lit; 3]] = match gate {
            Gate::True => &[[y, y, y]],
            Gate::Free => &[],
            Gate::And(a, b) => {
                let [a, b] = [a, b].map(|input| self.literal(input));
                &[[!y, a, a], [!y, b, b], [y, !a, !b]]
            }
            Gate::Xor(a, b) => {
                let [a, b] = [a, b].map(|input| self.literal(input));
                &[[!y, a, b], [!y, !a, !b], [y, !a, b], [y, a, !b]]
            }
            Gate::Mux(select, yes, no) => {
                let [select, yes, no] = [select, yes, no].map(|input| self.literal(input));
                &[[!select, !yes, y], [!select, yes, !y], [select, !no, y], [select, no, !y]]
            }
        };
        let mut buffer = Vec::new();
        for clause in clauses {
            buffer.clear();
            buffer.extend(clause);
            self.inner.add_clause_reuse(&mut buffer);
        }
    }
}
