//! Dominance between blocks, by Lengauer and Tarjan's algorithm with path compression (1979).
//! Unlike the iterative one, it is not quadratic on a long chain of `else if`.

use cranelift_entity::SecondaryMap;

use crate::{BlockId, Body};

const NONE: usize = usize::MAX;

/// For each block that can be reached, its interval in a walk of its region's dominator tree.
#[derive(Default)]
pub(super) struct Dominance {
    intervals: SecondaryMap<BlockId, Option<(u32, u32)>>,
    /// A block's number in the depth-first search of its region.
    numbers: SecondaryMap<BlockId, Option<u32>>,
}

/// The blocks of a region, numbered depth first.
#[derive(Default)]
struct Search {
    blocks: Vec<BlockId>,
    parents: Vec<usize>,
    /// As `(to, from)`, sorted.
    edges: Vec<(usize, usize)>,
}

/// The part of the search tree that has been processed, with the least semidominator on each path.
struct Forest {
    ancestors: Vec<usize>,
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    fn lowest(&mut self, node: usize) -> usize {
        let mut top = node;
        while self.ancestors[top] != NONE && self.ancestors[self.ancestors[top]] != NONE {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestors[below];
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.best[node]
    }
}

fn immediate_dominators(Search { parents, edges, .. }: &Search) -> Vec<usize> {
    let count = parents.len();
    let mut forest = Forest {
        ancestors: vec![NONE; count],
        best: (0..count).collect(),
        semi: (0..count).collect(),
        path: Vec::new(),
    };
    let mut dominators = vec![0; count];
    // The nodes that each node semidominates, as linked lists.
    let (mut first, mut next) = (vec![NONE; count], vec![NONE; count]);
    let mut edges = edges.iter().rev().peekable();
    for node in (1..count).rev() {
        while let Some(&(_, from)) = edges.next_if(|edge| edge.0 == node) {
            let lowest = forest.lowest(from);
            forest.semi[node] = forest.semi[node].min(forest.semi[lowest]);
        }
        next[node] = std::mem::replace(&mut first[forest.semi[node]], node);
        let parent = parents[node];
        forest.ancestors[node] = parent;
        let mut waiting = std::mem::replace(&mut first[parent], NONE);
        while waiting != NONE {
            let lowest = forest.lowest(waiting);
            dominators[waiting] =
                if forest.semi[lowest] < forest.semi[waiting] { lowest } else { parent };
            waiting = next[waiting];
        }
    }
    for node in 1..count {
        if dominators[node] != forest.semi[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

impl Dominance {
    /// Adds the region that starts at `entry`. Its blocks are those that `inside` accepts.
    pub(super) fn add_region(
        &mut self,
        body: &Body,
        entry: BlockId,
        inside: impl Fn(BlockId) -> bool,
    ) {
        let search = self.search(body, entry, inside);
        let dominators = immediate_dominators(&search);
        // A dominator is numbered before the blocks it dominates, so two sweeps lay out the tree.
        let mut sizes = vec![1; dominators.len()];
        (1..sizes.len()).rev().for_each(|node| sizes[dominators[node]] += sizes[node]);
        let mut free = vec![0; sizes.len()];
        for (node, &block) in search.blocks.iter().enumerate() {
            let start = free[dominators[node]];
            free[dominators[node]] += sizes[node];
            free[node] = start + 1;
            self.intervals[block] = Some((start, start + sizes[node]));
        }
    }

    fn search(&mut self, body: &Body, entry: BlockId, inside: impl Fn(BlockId) -> bool) -> Search {
        let mut search = Search::default();
        let mut pending = vec![(entry, 0)];
        while let Some((block, from)) = pending.pop() {
            let number = *self.numbers[block].get_or_insert(search.blocks.len() as u32) as usize;
            search.edges.push((number, from));
            if number == search.blocks.len() {
                search.blocks.push(block);
                search.parents.push(from);
                let successors = body.terminator(block).into_iter().flat_map(|op| &op.successors);
                pending.extend(
                    successors
                        .map(|successor| (successor.block, number))
                        .filter(|edge| inside(edge.0)),
                );
            }
        }
        search.edges.sort_unstable();
        search
    }

    /// For two blocks of one region. Everything dominates a block that cannot be reached.
    pub(super) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let Some((position, _)) = self.intervals[below] else { return true };
        self.intervals[above].is_some_and(|(start, end)| (start..end).contains(&position))
    }
}
