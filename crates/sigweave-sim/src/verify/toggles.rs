//! How much of a module's own state the stimulus has reached.

use crate::{NetlistSimulator, Simulator};

/// How many bits were seen to change, of how many.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Activity {
    pub changed: u64,
    pub bits: u64,
}

/// One word of state.
struct Toggle {
    word: u32,
    width: u32,
    last: u64,
    changed: u64,
}

/// Of the registers and latches, and of the memories.
#[derive(Default)]
pub(super) struct Toggles(Option<[Vec<Toggle>; 2]>);

impl Toggles {
    /// The first step of a run shows where the state starts, which is no change.
    pub(super) fn sample(&mut self, netlist: &NetlistSimulator, first: bool) {
        let kinds = self.0.get_or_insert_with(|| {
            let toggle = |(word, mask, _): (u32, u64, u32)| Toggle {
                word,
                width: mask.count_ones(),
                last: 0,
                changed: 0,
            };
            netlist
                .own_state()
                .map(|spans| spans.iter().flat_map(|span| span.pieces()).map(toggle).collect())
        });
        for toggle in kinds.iter_mut().flatten() {
            let now = netlist.memory()[toggle.word as usize];
            toggle.changed |= if first { 0 } else { now ^ toggle.last };
            toggle.last = now;
        }
    }

    pub(super) fn activity(self) -> [Activity; 2] {
        self.0.unwrap_or_default().map(|toggles| Activity {
            changed: toggles.iter().map(|toggle| u64::from(toggle.changed.count_ones())).sum(),
            bits: toggles.iter().map(|toggle| u64::from(toggle.width)).sum(),
        })
    }
}
