//! Holding a netlist against its source, on random inputs.

mod pair;

use rayon::prelude::*;
use sigweave_ir::{Bits, Design, Diagnostic, Limits, Loc, MemoryFiles, Name};
use sigweave_netlist::{ModuleId, Netlist};

use self::pair::Pair;
use crate::{
    Interpreter, Mode, NetlistSimulator, OSCILLATION, Outcome, Pin, Program, Simulator, Stimulus,
};

#[derive(Clone, Copy, Debug)]
pub struct VerifyOptions {
    /// Clock cycles for each module.
    pub cycles: u64,
    pub seed: u64,
    pub limits: Limits,
}

impl Default for VerifyOptions {
    fn default() -> VerifyOptions {
        VerifyOptions { cycles: 200, seed: 1, limits: Limits::default() }
    }
}

/// How many bits were seen to change, of how many.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Activity {
    pub changed: u64,
    pub bits: u64,
}

/// The first step in which the two simulators disagree.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The dotted path of the port, the register or the memory.
    pub signal: String,
    pub loc: Loc,
    /// The lowest bit of the values, which are a part of the signal if they are narrower.
    pub low: u32,
    pub signal_width: u32,
    pub source: Bits,
    pub netlist: Bits,
    /// The inputs, and then the outputs.
    pub pins: Vec<Pin>,
    /// The values of those in the source, for each step up to the one that differs.
    pub steps: Vec<Vec<Bits>>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// Counts the module's own state, and not that of its instances. Latches count as registers.
    Agrees {
        steps: u64,
        registers: Activity,
        memories: Activity,
    },
    Differs(Box<Difference>),
    /// Both oscillate in the same step, and agreed until then.
    NotCompared(Box<Diagnostic>),
    /// The two do not have the same ports, or one of them cannot be run.
    Fails(Box<Diagnostic>),
}

#[derive(Clone, Debug)]
pub struct ModuleVerdict {
    pub module: Name,
    pub verdict: Verdict,
}

/// Runs each module of `netlist` beside its namesake in `design`, children before their parents.
///
/// `design` is what the netlist was made from, with parametric modules expanded and black boxes
/// only declared.
pub fn verify(
    design: &Design,
    netlist: &Netlist,
    files: &dyn MemoryFiles,
    options: &VerifyOptions,
) -> Outcome<Vec<ModuleVerdict>> {
    let modules: Vec<ModuleId> =
        netlist.modules.keys().filter(|&id| !netlist.modules[id].black_box).collect();
    let names: Vec<Name> = modules.iter().map(|&id| netlist.modules[id].name).collect();
    let program = Program::compile(design, &names, Mode::Hardware, options.limits)?;
    let verdicts = modules.into_par_iter().with_max_len(1).map(|id| {
        let comparison = Comparison { program: &program, netlist, id, files, options };
        ModuleVerdict {
            module: netlist.modules[id].name,
            verdict: comparison.run().unwrap_or_else(Verdict::Fails),
        }
    });
    Ok(verdicts.collect())
}

struct Comparison<'a> {
    program: &'a Program<'a>,
    netlist: &'a Netlist,
    id: ModuleId,
    files: &'a dyn MemoryFiles,
    options: &'a VerifyOptions,
}

impl<'a> Comparison<'a> {
    fn start(&self) -> Outcome<(Pair<'a>, Stimulus)> {
        let module = &self.netlist.modules[self.id];
        let source = Interpreter::new(self.program, module.name, self.files)?;
        let netlist = NetlistSimulator::new(self.netlist, self.id, &self.options.limits)?;
        let stimulus = Stimulus::new(
            netlist.inputs(),
            &netlist.special_inputs(),
            self.options.cycles,
            self.options.seed,
        );
        Ok((Pair::new(source, netlist, module.loc)?, stimulus))
    }

    fn run(&self) -> Outcome<Verdict> {
        let (mut pair, mut stimulus) = self.start()?;
        let mut steps = 0;
        while let Some(inputs) = stimulus.next_step() {
            match pair.step(inputs) {
                (Ok(()), Ok(())) => steps += 1,
                (Err(a), Err(b)) if a.code == OSCILLATION && b.code == OSCILLATION => {
                    return Ok(Verdict::NotCompared(a));
                }
                (Err(error), _) => return Err(blame(error, "source")),
                (_, Err(error)) => return Err(blame(error, "netlist")),
            }
            if let Some(mut difference) = pair.difference() {
                self.replay(steps, &mut difference)?;
                return Ok(Verdict::Differs(Box::new(difference)));
            }
        }
        let [registers, memories] = pair.activity();
        Ok(Verdict::Agrees { steps, registers, memories })
    }

    /// Runs the first `steps` again to record them, which spares a run that agrees from doing so.
    fn replay(&self, steps: u64, difference: &mut Difference) -> Outcome {
        let (mut pair, mut stimulus) = self.start()?;
        difference.pins = [pair.source.inputs(), pair.source.outputs()].concat();
        while (difference.steps.len() as u64) < steps
            && let Some(inputs) = stimulus.next_step()
        {
            pair.step(inputs).0?;
            difference.steps.push(pair.source.values());
        }
        Ok(())
    }
}

fn blame(mut error: Box<Diagnostic>, side: &str) -> Box<Diagnostic> {
    error.message = format!("in the {side} alone, {}", error.message);
    error
}
