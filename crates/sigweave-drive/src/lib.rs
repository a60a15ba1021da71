//! The drive aggregator: joins the drives of a signal's parts into one drive of the whole.
//!
//! It looks only at the drives that stand directly in a module, never inside processes.

mod assemble;
mod collect;
mod combine;
mod coverage;

pub use combine::{Delays, combine_drives};
pub use coverage::Overlap;
