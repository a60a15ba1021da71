//! Holding two designs against each other in the interpreter.

use sigweave_ir::{Design, Limits};
use sigweave_sim::{Interpreter, Mode, NoFiles, Program, Simulator, Stimulus};

const STEPS: u64 = 96;

/// Panics unless the module `top` has the same ports in both designs, and gives the same outputs
/// for the same random inputs.
#[track_caller]
pub fn assert_same_behaviour(before: &Design, after: &Design, top: &str) {
    let compile =
        |design| Program::compile(design, &[top.into()], Mode::Hardware, Limits::default());
    let programs =
        [before, after].map(|design| compile(design).expect("the design should compile"));
    let [mut old, mut new] = programs.each_ref().map(|program| {
        Interpreter::new(program, top.into(), &NoFiles).expect("the design should elaborate")
    });
    assert_eq!(old.inputs(), new.inputs(), "the inputs differ");
    assert_eq!(old.outputs(), new.outputs(), "the outputs differ");
    let mut stimulus = Stimulus::new(old.inputs(), &[], STEPS, 1);
    let mut step = 0;
    while let Some(inputs) = stimulus.next_step() {
        for simulator in [&mut old, &mut new] {
            inputs.iter().enumerate().for_each(|(input, value)| simulator.set(input, value));
            simulator.step().expect("the design should settle");
        }
        for (output, pin) in old.outputs().iter().enumerate() {
            let name = &pin.name;
            assert_eq!(
                old.get(output),
                new.get(output),
                "`{name}` differs in step {step}, for {inputs:?}"
            );
        }
        step += 1;
    }
}
