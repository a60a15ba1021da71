//! The values of all pins in one step.

use sigweave_ir::Bits;

use crate::Simulator;
use crate::words::{Layout, Slot};

/// A value for each pin, inputs first. They lie side by side, so that a step allocates nothing.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Values {
    pub(crate) slots: Vec<Slot>,
    pub(crate) words: Vec<u64>,
}

impl Values {
    /// Zero for each pin of `simulator`.
    pub fn zero(simulator: &dyn Simulator) -> Values {
        let (pins, mut layout) =
            (simulator.inputs().iter().chain(simulator.outputs()), Layout::default());
        let slots = pins.map(|pin| layout.slot(pin.width)).collect();
        Values { slots, words: vec![0; layout.size as usize] }
    }

    pub fn get(&self, pin: usize) -> Bits {
        self.slots[pin].read(&self.words)
    }

    pub(crate) fn words_of(&self, pin: usize) -> &[u64] {
        &self.words[self.slots[pin].range()]
    }

    /// The words of each value, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = &[u64]> {
        self.slots.iter().map(|slot| &self.words[slot.range()])
    }
}
