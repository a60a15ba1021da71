//! One-bit gates as clauses. This is the only file that knows the solver.

use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

pub(super) use batsat::Lit;

/// Counts down the conflicts that a search may have, so that giving up does not depend on a clock.
struct Budget(u64);

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.0 = self.0.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Mux(Lit, Lit, Lit),
}

pub(super) struct Gates {
    solver: batsat::Solver<Budget>,
    shared: FxHashMap<Gate, Lit>,
    truth: Lit,
}

impl Gates {
    pub(super) fn new() -> Gates {
        let mut solver = batsat::Solver::new(SolverOpts::default(), Budget(0));
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Gates { solver, shared: FxHashMap::default(), truth }
    }

    pub(super) fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    pub(super) fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub(super) fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == !self.truth || a == !b {
            return !self.truth;
        }
        if a == self.truth || a == b {
            return b;
        }
        self.define(Gate::And(a, b), |y| [[!y, a, a], [!y, b, b], [y, !a, !b]])
    }

    pub(super) fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub(super) fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a.var() == b.var() {
            return self.constant(a != b);
        }
        if a.var() == self.truth.var() {
            return if a == self.truth { !b } else { b };
        }
        self.define(Gate::Xor(a, b), |y| [[!y, a, b], [!y, !a, !b], [y, !a, b], [y, a, !b]])
    }

    pub(super) fn mux(&mut self, select: Lit, yes: Lit, no: Lit) -> Lit {
        if yes == no {
            return yes;
        }
        if [select, yes, no].iter().any(|input| input.var() == self.truth.var()) {
            let arms = (self.and(select, yes), self.and(!select, no));
            return self.or(arms.0, arms.1);
        }
        self.define(Gate::Mux(select, yes, no), |y| {
            [[!select, !yes, y], [!select, yes, !y], [select, !no, y], [select, no, !y]]
        })
    }

    fn define<const N: usize>(
        &mut self,
        gate: Gate,
        clauses: impl Fn(Lit) -> [[Lit; 3]; N],
    ) -> Lit {
        if let Some(&known) = self.shared.get(&gate) {
            return known;
        }
        let output = self.variable();
        let mut buffer = Vec::new();
        for clause in clauses(output) {
            buffer.clear();
            buffer.extend(clause);
            self.solver.add_clause_reuse(&mut buffer);
        }
        self.shared.insert(gate, output);
        output
    }

    /// Whether `goal` can be true, or `None` if `conflicts` ran out first.
    pub(super) fn solve(&mut self, goal: Lit, conflicts: &mut u64) -> Option<bool> {
        self.solver.cb_mut().0 = *conflicts;
        let answer = self.solver.solve_limited(&[goal]);
        *conflicts = self.solver.cb().0;
        (answer != lbool::UNDEF).then(|| answer == lbool::TRUE)
    }

    /// The literal's value in the solution that was found last.
    pub(super) fn value(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }
}
