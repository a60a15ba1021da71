//! Control flow: simplifying a graph of blocks, and turning it into nested `if`s and loops.

mod graph;
mod regions;
mod simplify;
mod structure;

pub use simplify::simplify_cfg;
pub use structure::structurize;
