//! Holding two designs against each other in the interpreter.

use sigweave_ir::{Bits, Design, Limits};
use sigweave_sim::{Interpreter, Mode, NoFiles, Program, Simulator, Stimulus};

const STEPS: u64 = 96;

/// Panics unless the module `top` has the same ports in both designs, and gives the same outputs
/// for the same random inputs.
#[track_caller]
pub fn assert_same_behaviour(before: &Design, after: &Design, top: &str) {
    let programs = [before, after].map(|design| compile(design, top));
    let [mut old, mut new] = programs.each_ref().map(|program| start(program, top));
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

/// The outputs of `top` after start-up with these inputs.
pub fn first_outputs(design: &Design, top: &str, inputs: &[Bits]) -> Vec<Bits> {
    let program = compile(design, top);
    let mut interpreter = start(&program, top);
    inputs.iter().enumerate().for_each(|(input, value)| interpreter.set(input, value));
    interpreter.step().expect("the design should settle");
    (0..interpreter.outputs().len()).map(|output| interpreter.get(output)).collect()
}

fn compile<'a>(design: &'a Design, top: &str) -> Program<'a> {
    Program::compile(design, &[top.into()], Mode::Hardware, Limits::default())
        .expect("the design should compile")
}

fn start<'a>(program: &'a Program, top: &str) -> Interpreter<'a> {
    Interpreter::new(program, top.into(), &NoFiles).expect("the design should elaborate")
}
