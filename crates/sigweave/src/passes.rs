//! The passes that can be run on their own, a row each.

use sigweave_drive::{Delays, combine_drives};
use sigweave_ir::{Diagnostic, Unit};
use sigweave_lower::{largest_first, lower_processes};

use crate::{Design, Error, Options};

type Outcome = Result<(), Vec<Diagnostic>>;

/// A transformation from IR to IR.
#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    run: fn(&mut Design, &Options) -> Outcome,
}

impl Pass {
    /// In the order that suits running all of them.
    pub const ALL: &[Pass] = &[
        Pass {
            name: "expand",
            summary: "Specialise parametric modules; with --split-ports, give each element of a port its own",
            run: |design, options| {
                let expanded = sigweave_shape::expand(&mut design.ir, &options.limits);
                let split = |()| {
                    if options.split_ports {
                        sigweave_shape::split_ports(&mut design.ir)
                    } else {
                        Ok(())
                    }
                };
                expanded.and_then(split)
            },
        },
        Pass {
            name: "clean-void",
            summary: "Remove ports, parameters, results, operands, block arguments and fields that have no bits",
            run: |design, _| sigweave_shape::clean_void(&mut design.ir),
        },
        Pass {
            name: "simplify-cfg",
            summary: "Merge blocks, fold constant branches, drop unreachable blocks and loops that run once",
            run: |design, _| each_unit(design, sigweave_flow::simplify_cfg),
        },
        Pass {
            name: "structurize",
            summary: "Turn any control flow into scf.if and scf.while, duplicating no code",
            run: |design, _| each_unit(design, sigweave_flow::structurize),
        },
        Pass {
            name: "lower-processes",
            summary: "Turn processes, calls and conditional drives into wires, registers, latches and memories",
            run: |design, options| {
                let options = Options { keep_assertions: true, ..options.clone() };
                refuse_any(
                    design
                        .lower_processes_with(&options, lower_processes)
                        .map_err(|error| vec![error])?,
                )
            },
        },
        Pass {
            name: "lower-references",
            summary: "Turn reference ports and global signals into plain ports",
            run: |design, _| refuse_any(sigweave_shape::lower_references(&mut design.ir)),
        },
        Pass {
            name: "combine-drives",
            summary: "Join the drives of a signal's parts into one drive, filling gaps from its start value",
            run: |design, _| each_unit(design, |unit| combine_drives(unit, Delays::Keep)),
        },
    ];

    pub fn named(name: &str) -> Result<&'static Pass, Error> {
        let known = Pass::ALL.iter().find(|pass| pass.name == name);
        known.ok_or_else(|| {
            Error::unknown_name("pass", name, Pass::ALL.iter().map(|pass| pass.name))
        })
    }
}

/// Runs a pass that works on one unit at a time, and never refuses.
fn each_unit<R: Send>(design: &mut Design, pass: impl Fn(&mut Unit) -> R + Sync) -> Outcome {
    largest_first(design.ir.units.values_mut(), |unit| unit.body.ops.len(), pass);
    Ok(())
}

fn refuse_any(errors: Vec<Diagnostic>) -> Outcome {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

impl Design {
    /// Runs one pass.
    ///
    /// ```
    /// use sigweave::{Design, Options, Pass};
    ///
    /// let text = "hw.module @m(in %nothing: i0, in %a: i1, out y: i1) { hw.output %a : i1 }";
    /// let design = Design::parse("m.mlir", text)?.run(Pass::named("clean-void")?, &Options::default())?;
    /// assert!(!design.to_mlir().contains("nothing"));
    /// # Ok::<(), sigweave::Error>(())
    /// ```
    pub fn run(mut self, pass: &Pass, options: &Options) -> Result<Design, Error> {
        (pass.run)(&mut self, options).map_err(|errors| self.reporter().refuse(errors))?;
        debug_assert_eq!(sigweave_ir::verify(&self.ir), [], "after {}", pass.name);
        Ok(self)
    }
}
