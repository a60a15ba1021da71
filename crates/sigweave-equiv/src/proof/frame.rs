//! One round from any state that bears out a guess, and what has to hold after it.
//!
//! Bits that are taken to agree are one leaf, so logic that did not change is one net and its claim
//! needs no proof.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use sigweave_ir::{BinaryOp, Bits};
use sigweave_logic::{Graph, Net, Witness};

use super::partition::{Partition, Run};
use crate::machine::{Machine, evaluate, free};

pub(super) struct Frame {
    pub graph: Graph,
    /// The pairs of nets that have to be equal, unless they are one net.
    pub claims: Vec<(Claim, [Net; 2])>,
    next: Vec<Net>,
}

#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// These bits still agree with their leaders.
    State(Run),
    /// This store still holds what its twin does.
    Store(usize),
    Output(usize),
}

/// Contents that may be anything. Only the words that are read exist (Ackermann's reduction).
#[derive(Clone, Default)]
struct Contents {
    /// Each address, with the word that it has if no earlier address is the same.
    unknowns: Vec<[Net; 2]>,
    words: FxHashMap<Net, Net>,
}

impl Contents {
    fn read(&mut self, graph: &mut Graph, address: Net, width: u32) -> Net {
        *self.words.entry(address).or_insert_with(|| {
            let unknown = free(graph, width);
            let word = self.unknowns.iter().rfold(unknown, |rest, &[earlier, word]| {
                let same = graph.equal(earlier, address);
                graph.mux(same, word, rest)
            });
            self.unknowns.push([address, unknown]);
            word
        })
    }
}

impl Frame {
    pub(super) fn new(machine: &Machine, partition: &Partition) -> Frame {
        let (mut graph, runs) = (Graph::with_capacity(machine.graph.size()), partition.runs());
        let inputs: Vec<Net> =
            machine.inputs.iter().map(|pin| free(&mut graph, pin.width)).collect();
        let leaves: Vec<Net> =
            machine.states.iter().map(|it| free(&mut graph, it.start.width())).collect();
        let state = |runs: &[Run]| {
            let parts: Vec<Net> =
                runs.iter().map(|&run| implied(&mut graph, machine, &leaves, run)).collect();
            graph.concat(parts)
        };
        let states: Vec<Net> = runs.chunk_by(|a, b| a.state == b.state).map(state).collect();

        let mut contents = vec![Contents::default(); machine.stores.len()];
        let mut read = |graph: &mut Graph, at: usize, address| {
            let store = &machine.stores[at];
            contents[store.twin.unwrap_or(at)].read(graph, address, store.word_width)
        };
        let copies = machine.round(&mut graph, &inputs, &states, &mut read);
        let next: Vec<Net> = machine.states.iter().map(|state| copies.of(state.next)).collect();

        let mut claims = Vec::new();
        for run in runs {
            let own = graph.slice(next[run.state], run.low, run.width);
            claims.push((Claim::State(run), [own, implied(&mut graph, machine, &next, run)]));
        }
        for (at, store) in machine.stores.iter().enumerate() {
            let Some(twin) = store.twin else { continue };
            // What holds for a free address holds for every word.
            let address = free(&mut graph, store.address_width);
            let before = read(&mut graph, at, address);
            let after = [twin, at].map(|at| {
                let writes = machine.stores[at].writes.iter().map(|write| copies.write(write));
                writes.fold(before, |word, write| write.apply(&mut graph, address, word))
            });
            claims.push((Claim::Store(at), after));
        }
        let outputs = machine.outputs.iter().enumerate();
        claims.extend(
            outputs.map(|(at, (_, nets))| (Claim::Output(at), nets.map(|net| copies.of(net)))),
        );
        claims.retain(|(_, [a, b])| a != b);
        Frame { graph, claims, next }
    }

    /// The value of each state after the round that `witness` describes.
    pub(super) fn next_states(&self, witness: Witness) -> Vec<Bits> {
        let (mut leaves, mut values) = (FxHashMap::from_iter(witness), Vec::new());
        evaluate(&self.graph, &mut values, |leaf, _| {
            leaves.remove(&leaf).unwrap_or_else(|| Bits::zero(self.graph.width(leaf)))
        });
        self.next.iter().map(|net| values[net.index()].clone()).collect()
    }
}

/// What the guess says that the bits of `run` are, when the leaders are as in `states`.
fn implied(graph: &mut Graph, machine: &Machine, states: &[Net], run: Run) -> Net {
    let start = |state: usize, low: u32| machine.states[state].start.slice(low.into(), run.width);
    let Some((state, low)) = run.leader else { return graph.constant(start(run.state, run.low)) };
    let leaders = graph.slice(states[state], low, run.width);
    let inverted =
        graph.constant(BinaryOp::Xor.apply(&start(run.state, run.low), &start(state, low)));
    graph.xor(leaders, inverted)
}
