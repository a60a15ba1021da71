//! Operations, reads and writes as logic. Nothing here knows about control flow or processes.

mod access;
mod hold;
mod operators;
mod reads;
mod segments;
mod words;

pub(crate) use access::{overwrite, project, read, scatter};
pub(crate) use hold::Holds;
pub(crate) use operators::compute;
pub(crate) use reads::{leaf_reads, overlap};
pub(crate) use segments::{Piece, Segments, Slot};
pub(crate) use words::{WordAccess, word_width};
