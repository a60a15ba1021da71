//! Questions about logic that folding cannot answer, put to a SAT solver.

mod gates;
mod prover;
mod words;

pub use prover::{Answer, Prover, Witness};
