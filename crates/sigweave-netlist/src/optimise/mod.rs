//! Turns a raw module into one that can be written.
//!
//! Every pass works in the module's own graph. It adds nodes that have the same values as the ones
//! that they replace, so what is unchanged costs no hashing, and a name is right whichever of the
//! two it holds. Only the last sweep removes anything.

mod components;
mod demand;
mod flow;
mod narrow;
mod reads;
mod replacements;
mod sweep;
mod wires;

use crate::Module;
use demand::Demand;
use wires::Grain;

/// One simplification can uncover the next, as along a pipeline of constant registers. The bound
/// keeps the time linear.
const MOST_ROUNDS: usize = 12;

impl Module {
    /// Resolves wires, gives memories their read ports, simplifies, and drops what nothing needs.
    ///
    /// Afterwards every cell is needed by an output, an instance or a check, except that the leaves
    /// of inputs and of instance outputs always stay. Ports do not change.
    pub fn optimise(&mut self) {
        if self.black_box {
            return;
        }
        let mut has_wires = wires::resolve(self, Grain::Wiring);
        reads::make_ports(self);
        has_wires = has_wires && wires::resolve(self, Grain::Cells);
        for _ in 0..MOST_ROUNDS {
            has_wires = has_wires && wires::resolve(self, Grain::Cells);
            let demand = Demand::of(self);
            if !narrow::run(self, &demand) {
                break;
            }
        }
        sweep::run(self);
    }
}
