//! The solver's gates are held against the IR's arithmetic.

use cranelift_entity::EntityRef;
use sigweave_ir::BinaryOp::*;
use sigweave_ir::Bits;
use sigweave_logic::{Answer, Graph, Leaf, Miter, Net};

fn leaves<const N: usize>(graph: &mut Graph, width: u32) -> [Net; N] {
    std::array::from_fn(|at| graph.leaf(Leaf::new(at), width))
}

fn differ(graph: &Graph, a: Net, b: Net, mut budget: u64) -> Answer {
    Miter::default().differ(graph, a, b, &mut budget)
}

#[test]
fn each_operator_equals_its_truth_table() {
    for op in [Add, Sub, Mul, DivU, DivS, ModU, ModS, And, Or, Xor, Shl, ShrU, ShrS] {
        let mut graph = Graph::default();
        let [a, b] = leaves(&mut graph, 3);
        let row = |row: u64| op.apply(&Bits::from_u64(3, row), &Bits::from_u64(3, row >> 3));
        let rows: Vec<Bits> = (0..64).map(row).collect();
        let (table, index) = (graph.constant(Bits::concat(rows.iter())), graph.concat([a, b]));
        let (looked_up, computed) = (graph.index(table, index, 3), graph.binary(op, a, b));
        assert!(matches!(differ(&graph, looked_up, computed, 10_000), Answer::Never), "{op:?}");
    }
}

/// `(a + b) * c` twice, with the sum written in two ways and the factors swapped.
fn two_products(graph: &mut Graph) -> ([Net; 3], [Net; 2]) {
    let [a, b, c] = leaves(graph, 16);
    let (sum, either, both) = (graph.binary(Add, a, b), graph.or(a, b), graph.and(a, b));
    let other_sum = graph.binary(Add, either, both);
    ([a, b, c], [graph.binary(Mul, sum, c), graph.binary(Mul, c, other_sum)])
}

#[test]
fn sweeping_proves_what_is_too_hard_as_a_whole_unless_the_budget_runs_out() {
    let mut graph = Graph::default();
    let (_, [old, new]) = two_products(&mut graph);
    assert!(matches!(differ(&graph, old, new, 10_000), Answer::Never));
    assert!(matches!(differ(&graph, old, new, 100), Answer::Unknown));
}

#[test]
fn a_rare_difference_survives_sweeping() {
    let mut graph = Graph::default();
    let ([a, _, c], [old, new]) = two_products(&mut graph);
    let (mut miter, mut budget) = (Miter::default(), 20_000);
    assert!(matches!(miter.differ(&graph, old, new, &mut budget), Answer::Never));
    let (rare, odd) = (graph.equals_number(a, 0x5a5a), graph.equals_number(c, 0x1235));
    let (hit, wrong) = (graph.and(rare, odd), graph.not(new));
    let broken = graph.mux(hit, wrong, new);
    let Answer::When(witness) = miter.differ(&graph, old, broken, &mut budget) else {
        panic!("no difference was found");
    };
    assert!(witness.contains(&(a, Bits::from_u64(16, 0x5a5a))));
    assert!(witness.contains(&(c, Bits::from_u64(16, 0x1235))));
}

#[test]
fn a_long_sum_is_proved_a_word_at_a_time() {
    let mut graph = Graph::default();
    let [mut old, mut new] = [graph.zero(9); 2];
    for bit in leaves::<300>(&mut graph, 1) {
        let term = graph.resize(bit, 9, false);
        let (either, both) = (graph.or(new, term), graph.and(new, term));
        (old, new) = (graph.binary(Add, old, term), graph.binary(Add, either, both));
    }
    assert!(matches!(differ(&graph, old, new, 30_000), Answer::Never));
}
