//! Every builder is held against the IR's arithmetic, on random expressions.

use cranelift_entity::EntityRef;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use sigweave_ir::BinaryOp::{self, *};
use sigweave_ir::Predicate::{self, *};
use sigweave_ir::{Bits, DerivedOp, UnaryOp};
use sigweave_logic::{Graph, Leaf, Net, Operator};

const SAMPLES: usize = 12;
const BINARY: [BinaryOp; 18] =
    [Add, Sub, Mul, DivU, DivS, ModU, ModS, And, Or, Xor, Shl, ShrU, ShrS, Add, Sub, And, Or, And];
const PREDICATES: [Predicate; 11] = [Eq, Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge];
const DERIVED: [DerivedOp; 8] = {
    use DerivedOp::*;
    [MinU, MaxU, MinS, MaxS, CeilDivU, CeilDivS, FloorDivS, Power]
};
const COUNTS: [UnaryOp; 4] =
    [UnaryOp::Reverse, UnaryOp::LeadingZeros, UnaryOp::TrailingZeros, UnaryOp::CountOnes];

/// A net, and what it must be in each sample.
#[derive(Clone)]
struct Term {
    net: Net,
    values: Vec<Bits>,
}

struct Expressions {
    random: TestRng,
    graph: Graph,
    widths: [u32; 3],
    terms: Vec<Term>,
    /// The value of each net of the graph in each sample, as far as they have been evaluated.
    evaluated: Vec<Vec<Bits>>,
    leaves: Vec<Vec<Bits>>,
}

impl Expressions {
    fn new(seed: u64) -> Expressions {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat());
        let widths = [[1, 1, 2], [1, 2, 4], [1, 3, 8], [1, 5, 70]][seed as usize % 4];
        let (graph, terms, evaluated, leaves) = Default::default();
        Expressions { random, graph, widths, terms, evaluated, leaves }
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.random.random_range(0..bound)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn bits(&mut self, width: u32) -> Bits {
        let ones = Bits::ones(self.below(width + 1)).slice(0, width);
        match self.below(6) {
            0 => ones,
            1 => ones.not(),
            2 => Add.apply(&ones, &Bits::from_u64(width, 1)),
            3 => Bits::from_u64(width, self.below(8).into()),
            _ => Bits::from_words(width, [self.random.random(), self.random.random()]),
        }
    }

    /// Mostly one of the latest terms, so that operands repeat and nest.
    fn operand(&mut self, width: u32) -> Term {
        let (choice, skipped) = (self.below(10), self.below(4) as usize);
        let mut fitting = self.terms.iter().rev().filter(|term| term.values[0].width() == width);
        if let Some(term) = fitting.nth(skipped).filter(|_| choice > 2) {
            return term.clone();
        }
        if choice < 2 {
            let bits = self.bits(width);
            return Term { net: self.graph.constant(bits.clone()), values: vec![bits; SAMPLES] };
        }
        let values: Vec<Bits> = (0..SAMPLES).map(|_| self.bits(width)).collect();
        let term = Term { net: self.graph.leaf(Leaf::new(self.leaves.len()), width), values };
        self.leaves.push(term.values.clone());
        self.terms.push(term.clone());
        term
    }

    fn check<const N: usize>(
        &mut self,
        what: impl std::fmt::Debug,
        widths: [u32; N],
        build: impl FnOnce(&mut Graph, [Net; N]) -> Net,
        expect: impl Fn([&Bits; N]) -> Bits,
    ) {
        let operands = widths.map(|width| self.operand(width));
        let nets = operands.each_ref().map(|term| term.net);
        let net = build(&mut self.graph, nets);
        let values =
            (0..SAMPLES).map(|at| expect(operands.each_ref().map(|term| &term.values[at])));
        let values: Vec<Bits> = values.collect();
        self.evaluate();
        let views = nets.map(|net| self.graph.view(net));
        assert_eq!(self.evaluated[net.index()], values, "{what:?} of {views:?}");
        if !self.graph.is_constant(net) {
            self.terms.push(Term { net, values });
        }
    }

    fn evaluate(&mut self) {
        for net in self.graph.nets().skip(self.evaluated.len()) {
            assert_normal_form(&self.graph, net);
            let (operator, operands) = self.graph.view(net);
            let value = |at: usize| match (operator, self.graph.as_constant(net)) {
                (Operator::Leaf(leaf), _) => self.leaves[leaf.index()][at].clone(),
                (_, Some(bits)) => bits.clone(),
                _ => {
                    let values =
                        operands.iter().map(|operand| &self.evaluated[operand.index()][at]);
                    operator.evaluate(self.graph.width(net), &values.collect::<Vec<_>>()).unwrap()
                }
            };
            self.evaluated.push((0..SAMPLES).map(value).collect());
        }
    }

    fn step(&mut self) {
        let widths = self.widths;
        let (width, other) = (self.pick(&widths), self.pick(&widths));
        match self.below(16) {
            0..=4 => {
                let op = self.pick(&BINARY);
                let widths = [width, if op.is_shift() { other } else { width }];
                self.check(op, widths, |g, [a, b]| g.binary(op, a, b), |[a, b]| op.apply(a, b));
            }
            5 | 6 => {
                let op = self.pick(&PREDICATES);
                let expect = |[a, b]: [&Bits; 2]| Bits::from_bool(op.holds(a, b));
                self.check(op, [width; 2], |g, [a, b]| g.predicate(op, a, b), expect);
            }
            7..=9 => {
                let expect = |[s, a, b]: [&Bits; 3]| if s.bit(0) { a } else { b }.clone();
                self.check("mux", [1, width, width], |g, [s, a, b]| g.mux(s, a, b), expect);
            }
            10 => self.check("not", [width], |g, [a]| g.not(a), |[a]| a.not()),
            11..=13 => self.wiring(width, other),
            _ => self.rare(width, other),
        }
    }

    fn wiring(&mut self, width: u32, other: u32) {
        let low = self.below(other + 1);
        match self.below(3) {
            0 => {
                let expect = |[a]: [&Bits; 1]| a.slice(low.into(), width);
                self.check("slice", [other], |g, [a]| g.slice(a, low, width), expect);
            }
            1 => {
                let op = UnaryOp::Resize { signed: self.below(2) == 0 };
                self.check(op, [other], |g, [a]| g.unary(op, a, width), |[a]| op.apply(a, width));
            }
            _ => {
                let expect = |[base, part]: [&Bits; 2]| {
                    let mut base = base.clone();
                    base.set_slice(low, part);
                    base
                };
                self.check("overlay", [other, width], |g, [a, b]| g.overlay(a, low, b), expect);
            }
        }
    }

    fn rare(&mut self, width: u32, other: u32) {
        match self.below(6) {
            0 if width < 9 => {
                let op = self.pick(&DERIVED);
                self.check(
                    op,
                    [width; 2],
                    |g, [a, b]| g.derived(op, a, b),
                    |[a, b]| op.apply(a, b),
                );
            }
            1 if width < 9 => {
                let op = self.pick(&COUNTS);
                self.check(op, [width], |g, [a]| g.unary(op, a, width), |[a]| op.apply(a, width));
            }
            2 => self.check(
                "parity",
                [width],
                |g, [a]| g.parity(a),
                |[a]| UnaryOp::Parity.apply(a, 1),
            ),
            3 => {
                let (op, wide) = (UnaryOp::Replicate, width * (other / width).max(1));
                self.check(op, [width], |g, [a]| g.unary(op, a, wide), |[a]| op.apply(a, wide));
            }
            4 => {
                let build = |g: &mut Graph, [key, a, b, default]: [Net; 4]| {
                    let arms = [[g.equals_number(key, 0), a], [g.equals_number(key, 3), b]];
                    g.one_hot(default, &arms)
                };
                let expect = |[key, a, b, default]: [&Bits; 4]| match key.to_index() {
                    0 => a.clone(),
                    3 => b.clone(),
                    _ => default.clone(),
                };
                self.check("one-hot", [other, width, width, width], build, expect);
            }
            _ => {
                let expect = |[array, index]: [&Bits; 2]| {
                    array.slice(index.to_index().saturating_mul(width.into()), width)
                };
                let widths = [self.widths[2], other];
                self.check("index", widths, |g, [a, i]| g.index(a, i, width), expect);
            }
        }
    }
}

/// The rules that the documentation of [`Operator`] gives.
fn assert_normal_form(graph: &Graph, net: Net) {
    let (operator, operands) = graph.view(net);
    assert!(operands.iter().all(|&operand| operand < net));
    assert!(graph.width(net) > 0 || net == Net::EMPTY);
    match operator {
        Operator::Slice { low } => {
            assert!(!graph.operator(operands[0]).is_wiring());
            assert!(low + graph.width(net) <= graph.width(operands[0]));
        }
        Operator::Concat => {
            assert!(operands.len() > 1);
            assert!(operands.iter().all(|&part| graph.operator(part) != Operator::Concat));
        }
        _ => assert!(!operands.contains(&Net::EMPTY), "{operator:?} has an empty operand"),
    }
}

#[test]
fn builders_agree_with_arithmetic() {
    let seeds = std::env::var("SIGWEAVE_SEEDS").map_or(600, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut expressions = Expressions::new(seed);
        (0..60).for_each(|_| expressions.step());
    }
}

#[test]
fn equal_wiring_is_one_net() {
    let mut graph = Graph::default();
    let whole = graph.leaf(Leaf::new(0), 8);
    let bits: Vec<Net> = (0..8).map(|at| graph.bit(whole, at)).collect();
    assert_eq!(graph.concat(bits[2..6].iter().copied()), graph.slice(whole, 2, 4));
    assert_eq!(graph.concat(bits), whole);
}
