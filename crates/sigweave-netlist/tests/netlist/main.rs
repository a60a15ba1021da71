//! Optimising and flattening keep a netlist's behaviour, and give the shapes that they promise.

mod behaviour;
mod build;
mod flatten;
mod random;
mod scale;
mod shapes;
mod stepper;
