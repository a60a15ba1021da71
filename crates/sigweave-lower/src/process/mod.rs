//! `lower-processes`: replaces the code in a module by wires, registers, latches and memories.
//!
//! First each process is evaluated (`activation`) and its triggers are classified (`triggers`). Then
//! a plan says what drives each signal (`drivers`, `memory`). Only then is the IR touched (`rewrite`).

mod activation;
mod cofactor;
mod drivers;
mod effects;
mod memory;
mod outlets;
mod plan;
mod rewrite;
mod survey;
mod targets;
mod triggers;

use rustc_hash::FxHashSet;
use sigweave_ir::{Design, Diagnostic, Limits, Loc, MemoryFiles, OpKind, Unit, UnitKind};

use crate::evaluate::{Evaluator, Shared};
use crate::parallel::largest_first;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub limits: Limits,
    pub files: &'a dyn MemoryFiles,
    /// Whether Boolean assertions in processes move into the module, under their path conditions.
    pub keep_assertions: bool,
}

/// Lowers the processes, calls and conditional drives of every module, and gives signals constant
/// start values. Code that is not hardware is reported and left out, and the rest is still lowered.
///
/// Modules must not be parametric, and coroutines that wait must have been inlined.
pub fn lower_processes(design: &mut Design, options: &Options) -> Vec<Diagnostic> {
    let (modules, others): (Vec<&mut Unit>, Vec<&mut Unit>) =
        design.units.values_mut().partition(|unit| unit.kind == UnitKind::Module);
    let shared: Shared = others.into_iter().map(|unit| (unit.name, &*unit)).collect();
    let errors = largest_first(
        modules,
        |unit| unit.body.ops.len(),
        |unit| lower_module(unit, &shared, options),
    );
    // A function's fault is met once for each call.
    let mut seen: FxHashSet<(Loc, String)> = FxHashSet::default();
    errors
        .into_iter()
        .flatten()
        .filter(|error| seen.insert((error.loc, error.message.clone())))
        .collect()
}

fn lower_module(unit: &mut Unit, shared: &Shared, options: &Options) -> Vec<Diagnostic> {
    let Some(entry) = unit.body.entry().filter(|_| unit.parameters.is_empty()) else {
        return Vec::new();
    };
    let evaluator = Evaluator::new(unit, shared, options);
    let body = &unit.body;
    let computes_start = body[entry].ops.iter().map(|&op| &body[op]).any(|op| {
        op.kind == OpKind::Signal && op.operands.iter().any(|&start| body.constant(start).is_none())
    });
    if evaluator.usages.behavioural.is_empty() && !computes_start {
        return Vec::new();
    }
    let (plan, errors) = drivers::plan(survey::survey(evaluator));
    rewrite::rewrite(&mut unit.body, plan);
    errors.into_iter().map(|error| error.in_module(unit.name)).collect()
}
