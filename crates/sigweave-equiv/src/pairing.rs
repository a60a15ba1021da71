//! Finding the counterparts of instances, memories and loops.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use sigweave_ir::Name;

/// Something of one side, which can only be the counterpart of something of the same `shape`.
pub(crate) struct Candidate<T, S> {
    pub item: T,
    pub name: Name,
    pub shape: S,
}

/// Pairs namesakes, and then the rest in order. Any pairing is sound, as a proof has to bear it out.
/// Gives the pairs, and what is left of each side.
pub(crate) fn pair_off<T: Copy, S: Eq + Hash>(
    sides: &[Vec<Candidate<T, S>>; 2],
) -> (Vec<[T; 2]>, [Vec<T>; 2]) {
    let mut pairs = Vec::new();
    let mut left = sides.each_ref().map(|side| side.iter().map(Some).collect::<Vec<_>>());
    for by_name in [true, false] {
        let [old, new] = &mut left;
        let mut offers: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        for slot in old {
            if let Some(it) = *slot {
                offers.entry((by_name.then_some(it.name), &it.shape)).or_default().push_back(slot);
            }
        }
        for slot in new {
            let Some(it) = *slot else { continue };
            let offered = offers.get_mut(&(by_name.then_some(it.name), &it.shape));
            if let Some(partner) = offered.and_then(|slots| slots.pop_front()?.take()) {
                pairs.push([partner.item, it.item]);
                *slot = None;
            }
        }
    }
    (pairs, left.map(|side| side.into_iter().flatten().map(|it| it.item).collect()))
}
