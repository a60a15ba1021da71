//! SAT sweeping: a word or a bit that simulates like an earlier one, and is proved equal to it, is
//! replaced by it. The logic above the two is then the same gates.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::gates::{Gate, Gates, Lit, inverted_if, number, output_of};
use super::solver::Solver;
use super::words::Word;
use crate::Comparison;

/// Words of patterns that never change. Counterexamples take turns in the others.
const FIXED_WORDS: usize = 4;
const WORDS: usize = 8;
const CONFLICTS_PER_PAIR: u64 = 300;
const PAIRS_PER_BIT: usize = 3;
/// How many of the latest bits with the same fixed patterns are looked at.
const LOOK_BACK: usize = 256;
const GATES_SIMULATED_PER_CONFLICT: usize = 5000;

pub(super) struct Sweeper {
    random: Rng,
    /// By gate: its output under each pattern.
    patterns: Vec<[u64; WORDS]>,
    /// The bits that were kept, by their fixed patterns. Each is inverted to be 0 under the first.
    kept: FxHashMap<[u64; FIXED_WORDS], Vec<Lit>>,
    /// The first word that had these fixed patterns.
    kept_words: FxHashMap<Vec<[u64; FIXED_WORDS]>, Word>,
    replacements: FxHashMap<Lit, Lit>,
    counterexamples: usize,
}

impl Sweeper {
    pub(super) fn new(gates: &Gates) -> Sweeper {
        let zero = gates.constant(false);
        Sweeper {
            random: Rng::with_seed(1),
            patterns: Vec::new(),
            kept: FxHashMap::from_iter([([0; FIXED_WORDS], vec![zero])]),
            kept_words: FxHashMap::default(),
            replacements: FxHashMap::from_iter([(zero, zero)]),
            counterexamples: 0,
        }
    }

    /// The earliest word that the gates near it prove equal to `word`. Words are told apart where
    /// their bits are not: the high bits of a long sum all simulate as zero.
    pub(super) fn reduce_word(&mut self, gates: &mut Gates, word: Word, budget: &mut u64) -> Word {
        self.simulate_new(gates);
        let mut key: Vec<_> = word.iter().map(|&bit| self.key(bit)).collect();
        // One side may have been narrowed where the other has not.
        while key.pop_if(|top| *top == [0; FIXED_WORDS]).is_some() {}
        if key.len() <= 1 {
            return word;
        }
        let mut other = self.kept_words.entry(key).or_insert_with(|| word.clone()).clone();
        other.resize(word.len(), gates.constant(false));
        if other == word {
            return word;
        }
        let differ = !gates.compare(Comparison::Equal, &word, &other);
        if Solver::refutes_nearby(gates, differ, CONFLICTS_PER_PAIR, budget) { other } else { word }
    }

    /// The earliest literal that is proved equal to `bit`.
    pub(super) fn reduce_bit(
        &mut self,
        gates: &mut Gates,
        solver: &mut Solver,
        bit: Lit,
        budget: &mut u64,
    ) -> Lit {
        self.simulate_new(gates);
        let invert = self.word(bit, 0) & 1 == 1;
        let bit = inverted_if(invert, bit);
        let replacement = self.replacements.get(&bit).copied().unwrap_or_else(|| {
            self.find_equal(gates, solver, bit, budget).unwrap_or_else(|| {
                self.kept.entry(self.key(bit)).or_default().push(bit);
                bit
            })
        });
        self.replacements.insert(bit, replacement);
        inverted_if(invert, replacement)
    }

    fn find_equal(
        &mut self,
        gates: &mut Gates,
        solver: &mut Solver,
        bit: Lit,
        budget: &mut u64,
    ) -> Option<Lit> {
        for _ in 0..PAIRS_PER_BIT {
            let alike = self.kept.get(&self.key(bit))?;
            let agrees = |other: &&Lit| {
                (FIXED_WORDS..WORDS).all(|at| self.word(**other, at) == self.word(bit, at))
            };
            let other =
                *alike[..1].iter().chain(alike.iter().rev().take(LOOK_BACK)).find(agrees)?;
            let differ = gates.xor(bit, other);
            if !solver.ask(gates, differ, CONFLICTS_PER_PAIR, budget)? {
                return Some(other);
            }
            self.learn(gates, solver);
            *budget =
                budget.saturating_sub((self.patterns.len() / GATES_SIMULATED_PER_CONFLICT) as u64);
        }
        None
    }

    fn key(&self, bit: Lit) -> [u64; FIXED_WORDS] {
        std::array::from_fn(|at| self.word(bit, at))
    }

    fn word(&self, bit: Lit, at: usize) -> u64 {
        let word = self.patterns[number(bit)][at];
        if bit.sign() { word } else { !word }
    }

    fn evaluate(&self, gate: Gate, at: usize) -> Option<u64> {
        let word = |bit| self.word(bit, at);
        Some(match gate {
            Gate::Free => return None,
            Gate::True => u64::MAX,
            Gate::And(a, b) => word(a) & word(b),
            Gate::Xor(a, b) => word(a) ^ word(b),
            Gate::Mux(select, yes, no) => word(select) & word(yes) | !word(select) & word(no),
        })
    }

    fn simulate_new(&mut self, gates: &Gates) {
        for &gate in &gates.list[self.patterns.len()..] {
            let words = std::array::from_fn(|at| {
                self.evaluate(gate, at).unwrap_or_else(|| {
                    let mut draw = || self.random.u64(..);
                    // Sparse and dense patterns reach wide comparisons and long carries.
                    match at {
                        1 => draw() & draw() & draw(),
                        2 => draw() | draw() | draw(),
                        _ => draw(),
                    }
                })
            });
            self.patterns.push(words);
        }
    }

    /// Makes the solver's solution one of the patterns.
    fn learn(&mut self, gates: &Gates, solver: &Solver) {
        let at = FIXED_WORDS + self.counterexamples / 64 % (WORDS - FIXED_WORDS);
        let place = self.counterexamples % 64;
        self.counterexamples += 1;
        for gate in 0..self.patterns.len() {
            self.patterns[gate][at] = self.evaluate(gates.list[gate], at).unwrap_or_else(|| {
                let (word, value) = (self.patterns[gate][at], solver.value(output_of(gate)));
                value.map_or(word, |value| word & !(1 << place) | u64::from(value) << place)
            });
        }
    }
}
