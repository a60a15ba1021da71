//! Lowers LLHD to hardware.
//!
//! [`lower_processes`] replaces the code in each module by wires, registers, latches and memories,
//! and leaves IR. [`to_netlist`] then gives each signal its one value and makes a netlist.

mod black_box;
mod evaluate;
mod foreign;
mod netlist;
mod observation;
mod parallel;
mod process;
mod size;
mod symbolic;

pub use black_box::declare_black_boxes;
pub use netlist::{children_first, to_netlist};
pub use observation::{Observation, Observed};
pub use parallel::largest_first;
pub use process::{Options, lower_and_observe, lower_processes};
pub use size::oversized;
