//! Turns a chain of multiplexers that compare one key with constants into one parallel multiplexer.
//!
//! The selects are exclusive because they match different values of the key. A case that covers most
//! values indexes a table with the key, which needs no comparisons; a sparse one is a `OneHot`.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::BinaryOp::{And, Or};
use sigweave_logic::{Graph, Net, Operator};
use smallvec::{SmallVec, smallvec};

use super::implied::key_and_label;
use super::replacements::rewrite;
use super::uses::Uses;
use crate::Module;

/// A shorter chain is no deeper than a parallel multiplexer.
const FEWEST_ARMS: usize = 3;
/// From here on, depth matters more than the second gate that `OneHot` takes for each bit of an arm.
const TOO_MANY_ARMS_FOR_A_CHAIN: usize = 16;
/// How many nodes of one select are looked at.
const LARGEST_SELECT: u32 = 64;

/// Constants that the key is compared with.
type Labels = SmallVec<[Net; 2]>;

struct Arm {
    mux: Net,
    select: Net,
    labels: Labels,
    value: Net,
}

struct Case {
    key: Net,
    arms: Vec<Arm>,
    default: Net,
}

enum Form {
    /// The value for each value of the key.
    Table {
        key: Net,
        values: Vec<Net>,
    },
    OneHot {
        default: Net,
        arms: Vec<[Net; 2]>,
    },
}

pub(super) fn run(module: &mut Module) {
    let (graph, uses) = (&module.graph, Uses::of(module));
    let mut is_inner: SecondaryMap<Net, bool> = SecondaryMap::new();
    let mut forms = FxHashMap::default();
    for head in graph.nets().rev().filter(|&net| uses.is_live(net)) {
        if !is_inner[head]
            && let Some(case) = Case::at(graph, &uses, head)
        {
            case.arms.iter().for_each(|arm| is_inner[arm.mux] = true);
            forms.extend(case.best_form(graph).map(|form| (head, form)));
        }
    }
    if forms.is_empty() {
        return;
    }
    rewrite(
        module,
        |net| uses.is_live(net),
        |module, replacements, net| {
            let graph = &mut module.graph;
            let mut new = |net| replacements.get(graph, net);
            Some(match forms.remove(&net)? {
                Form::Table { key, values } => {
                    let (key, values) = (new(key), Vec::from_iter(values.into_iter().map(new)));
                    let table = graph.concat(values);
                    graph.index(table, key, graph.width(net))
                }
                Form::OneHot { default, arms } => {
                    let arms: Vec<[Net; 2]> =
                        arms.into_iter().map(|arm| arm.map(&mut new)).collect();
                    let default = new(default);
                    graph.one_hot(default, &arms)
                }
            })
        },
    );
}

impl Case {
    /// The chain from `head` down, if it is long enough. Only the head may have other users.
    fn at(graph: &Graph, uses: &Uses, head: Net) -> Option<Case> {
        let link = |net| match graph.view(net) {
            (Operator::Mux, &[select, value, rest]) if net == head || !uses.is_shared(net) => {
                Some([select, value, rest])
            }
            _ => None,
        };
        std::iter::successors(link(head), |&[.., rest]| link(rest)).nth(FEWEST_ARMS - 1)?;
        let (mut key, mut arms, mut mux) = (None, Vec::new(), head);
        let mut taken = FxHashSet::default();
        while let Some([select, value, rest]) = link(mux)
            && let Some(labels) = labels(graph, select, &mut key, &mut { LARGEST_SELECT })
            && labels.iter().all(|label| !taken.contains(label))
        {
            taken.extend(labels.iter().copied());
            arms.push(Arm { mux, select, labels, value });
            mux = rest;
        }
        (arms.len() >= FEWEST_ARMS).then_some(Case { key: key?, arms, default: mux })
    }

    /// Costs are in simple gates, of which a multiplexer takes one for each bit.
    fn best_form(&self, graph: &Graph) -> Option<Form> {
        let width = graph.width(self.default) as usize;
        let chain = self.arms.len() * (width + 1);
        if let Some(values) = self.table(graph) {
            let all_constant = values.iter().all(|&value| graph.is_constant(value));
            if all_constant || tree_size(&values) * width <= chain {
                return Some(Form::Table { key: self.key, values });
            }
        }
        let parts = self.arms.iter().flat_map(|arm| graph.parts(&arm.value));
        let gates =
            |&part| graph.as_constant(part).map_or(2 * graph.width(part), |bits| bits.count_ones());
        let one_hot =
            parts.map(gates).map(|gates| gates as usize).sum::<usize>() + 2 * self.arms.len();
        (one_hot <= chain || self.arms.len() >= TOO_MANY_ARMS_FOR_A_CHAIN).then(|| Form::OneHot {
            default: self.default,
            arms: self.arms.iter().map(|arm| [arm.select, arm.value]).collect(),
        })
    }

    /// The value for each value of the key, if the labels are at least a third of those.
    fn table(&self, graph: &Graph) -> Option<Vec<Net>> {
        let labels: usize = self.arms.iter().map(|arm| arm.labels.len()).sum();
        let length = 1u32.checked_shl(graph.width(self.key))?;
        let bits = length.checked_mul(graph.width(self.default))?;
        (length as usize <= 3 * labels && bits <= sigweave_ir::Limits::AGGREGATE_WIDTH)
            .then_some(())?;
        let mut values = vec![self.default; length as usize];
        for arm in &self.arms {
            for &label in &arm.labels {
                values[graph.as_constant(label)?.to_index() as usize] = arm.value;
            }
        }
        Some(values)
    }
}

/// Exactly the values of the key that make `select` 1. The first comparison decides what the key is.
fn labels(graph: &Graph, select: Net, key: &mut Option<Net>, budget: &mut u32) -> Option<Labels> {
    *budget = budget.checked_sub(1)?;
    if let Some((compared, label)) = key_and_label(graph, select) {
        return (*key.get_or_insert(compared) == compared).then(|| smallvec![label]);
    }
    match graph.view(select) {
        (Operator::Binary(Or), &[a, b]) => {
            let mut either = labels(graph, a, key, budget)?;
            either.extend(labels(graph, b, key, budget)?);
            Some(either)
        }
        (Operator::Binary(And), &[a, b]) => {
            let (wanted, unwanted) =
                graph.inverted(b).map(|b| (a, b)).or(graph.inverted(a).map(|a| (b, a)))?;
            let mut wanted = labels(graph, wanted, key, budget)?;
            let unwanted = labels(graph, unwanted, key, budget)?;
            wanted.retain(|label| !unwanted.contains(label));
            Some(wanted)
        }
        _ => None,
    }
}

/// How many multiplexers a balanced tree over `values` has, where equal halves need none.
fn tree_size(values: &[Net]) -> usize {
    match values.split_at(values.len() / 2) {
        ([], _) => 0,
        (low, high) if low == high => tree_size(low),
        (low, high) => tree_size(low) + tree_size(high) + 1,
    }
}
