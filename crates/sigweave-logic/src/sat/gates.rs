//! One-bit gates that fold and are shared as they are built.

use batsat::Var;
use rustc_hash::FxHashMap;

pub(super) use batsat::Lit;

/// A literal's variable is the number of its gate, which is above those of the gate's inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    True,
    Free,
    And(Lit, Lit),
    Xor(Lit, Lit),
    Mux(Lit, Lit, Lit),
}

pub(super) struct Gates {
    pub(super) list: Vec<Gate>,
    shared: FxHashMap<Gate, Lit>,
    truth: Lit,
}

pub(super) fn number(literal: Lit) -> usize {
    literal.var().idx() as usize
}

pub(super) fn inverted_if(invert: bool, literal: Lit) -> Lit {
    if invert { !literal } else { literal }
}

pub(super) fn output_of(gate: usize) -> Lit {
    Lit::new(Var::unsafe_from_idx(gate as u32), true)
}

impl Default for Gates {
    fn default() -> Gates {
        Gates { list: vec![Gate::True], shared: FxHashMap::default(), truth: output_of(0) }
    }
}

impl Gates {
    pub(super) fn constant(&self, value: bool) -> Lit {
        inverted_if(!value, self.truth)
    }

    pub(super) fn variable(&mut self) -> Lit {
        self.list.push(Gate::Free);
        output_of(self.list.len() - 1)
    }

    pub(super) fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == !self.truth || a == !b {
            return !self.truth;
        }
        if a == self.truth || a == b {
            return b;
        }
        self.define(Gate::And(a, b))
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
            return inverted_if(a == self.truth, b);
        }
        let plain = self.define(Gate::Xor(output_of(number(a)), output_of(number(b))));
        inverted_if(a.sign() != b.sign(), plain)
    }

    pub(super) fn mux(&mut self, select: Lit, yes: Lit, no: Lit) -> Lit {
        if yes == no {
            return yes;
        }
        if [select, yes, no].iter().any(|input| input.var() == self.truth.var()) {
            let arms = (self.and(select, yes), self.and(!select, no));
            return self.or(arms.0, arms.1);
        }
        let gate =
            if select.sign() { Gate::Mux(select, yes, no) } else { Gate::Mux(!select, no, yes) };
        self.define(gate)
    }

    fn define(&mut self, gate: Gate) -> Lit {
        *self.shared.entry(gate).or_insert_with(|| {
            self.list.push(gate);
            output_of(self.list.len() - 1)
        })
    }
}
