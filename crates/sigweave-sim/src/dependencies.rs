//! Putting what a simulator computes in dependency order, with each cycle in one piece.

use std::ops::Range;

const NONE: u32 = u32::MAX;

/// Nodes that depend on each other, or one that is in no cycle.
pub(crate) struct Component {
    /// Its part of [`Sorted::nodes`].
    pub nodes: Range<usize>,
    pub is_cycle: bool,
}

pub(crate) struct Sorted {
    pub nodes: Vec<u32>,
    /// Each after those that it reads.
    pub components: Vec<Component>,
}

/// Sorts `count` nodes, each of which reads what its `makers` compute.
///
/// A cycle is cut behind a node that `holds` state, such as a latch. That then runs after the logic
/// that feeds it, and cannot catch a stale value which the cycle would keep alive.
pub(crate) fn sort<I: Iterator<Item = u32>>(
    count: u32,
    makers: impl Fn(u32) -> I,
    holds: impl Fn(u32) -> bool,
) -> Sorted {
    let sorted = search(count, &makers, 0..count);
    let cycles = sorted.components.iter().filter(|component| component.nodes.len() > 1);
    let members = cycles.flat_map(|cycle| &sorted.nodes[cycle.nodes.clone()]).copied();
    let holders: Vec<u32> = members.filter(|&node| holds(node)).collect();
    if holders.is_empty() {
        return sorted;
    }
    search(count, &makers, holders.into_iter().chain(0..count))
}

/// Tarjan's algorithm. The node at which it enters a cycle comes last in that.
fn search<I: Iterator<Item = u32>>(
    count: u32,
    makers: impl Fn(u32) -> I,
    roots: impl DoubleEndedIterator<Item = u32>,
) -> Sorted {
    let count = count as usize;
    let (mut nodes, mut components) = (Vec::with_capacity(count), Vec::with_capacity(count));
    // When each node was reached, and the earliest that it leads back to while it is in no component.
    let (mut reached, mut earliest, mut time) = (vec![NONE; count], vec![NONE; count], 0);
    let mut waiting: Vec<u32> = Vec::new();
    let mut stack: Vec<(u32, bool)> = roots.rev().map(|node| (node, false)).collect();
    while let Some((node, finished)) = stack.pop() {
        let at = node as usize;
        if finished {
            let back = makers(node).map(|maker| earliest[maker as usize]).min().unwrap_or(NONE);
            earliest[at] = earliest[at].min(back);
            waiting.push(node);
            if earliest[at] == reached[at] {
                let is_member = |&&other: &&u32| reached[other as usize] >= reached[at];
                let (first, size) =
                    (nodes.len(), waiting.iter().rev().take_while(is_member).count());
                nodes.extend(waiting.drain(waiting.len() - size..));
                nodes[first..].iter().for_each(|&member| earliest[member as usize] = NONE);
                components.push(Component { nodes: first..first + size, is_cycle: back != NONE });
            }
        } else if reached[at] == NONE {
            (reached[at], earliest[at], time) = (time, time, time + 1);
            stack.push((node, true));
            stack.extend(makers(node).map(|maker| (maker, false)));
        }
    }
    Sorted { nodes, components }
}
