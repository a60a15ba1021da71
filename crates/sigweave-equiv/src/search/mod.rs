//! The search for vectors that tell two designs apart.

mod bench;
mod bounded;
mod random;

pub(crate) use bench::Bench;
