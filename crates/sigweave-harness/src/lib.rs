//! Holds a pass against the interpreter. Every function panics where the pass is at fault.

mod types;

use std::path::Path;

use fastrand::Rng;
use sigweave_ir::{Bits, Body, Design, Limits, OpKind};
use sigweave_sim::{Interpreter, Mode, NoFiles, Program, Simulator};

pub use types::{Part, RandomType};

const STEPS: usize = 40;

pub fn parse(text: &str) -> Design {
    sigweave_mlir::parse_str("test.mlir", text).unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

/// Prints a design that verifies, and that can be read again.
pub fn print(design: &Design) -> String {
    let faults = sigweave_ir::verify(design);
    assert!(faults.is_empty(), "{faults:#?}");
    let text = sigweave_mlir::print(design);
    parse(&text);
    text
}

/// The name and the text of each MLIR file in a folder.
pub fn files(folder: impl AsRef<Path>) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(folder).expect("the folder of test files");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a test file").path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &std::path::PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        (name, std::fs::read_to_string(path).expect("a text file"))
    };
    paths.iter().map(read).collect()
}

/// How many operations of a kind the design holds.
pub fn count(design: &Design, is_counted: impl Fn(&OpKind) -> bool) -> usize {
    let in_body =
        |body: &Body| body.walk(Body::ROOT).filter(|&op| is_counted(&body[op].kind)).count();
    design.units.values().map(|unit| in_body(&unit.body)).sum()
}

/// The outputs of the last module after each step. `input` gives an input's value from its width.
pub fn simulate(
    design: &Design,
    steps: usize,
    mut input: impl FnMut(u32) -> Bits,
) -> Vec<Vec<Bits>> {
    let top = design.modules().last().expect("a module").name;
    let fail = |fault| -> ! { panic!("{fault:?}\n{}", sigweave_mlir::print(design)) };
    let program = Program::compile(design, &[top], Mode::Hardware, Limits::default())
        .unwrap_or_else(|f| fail(f));
    let mut interpreter = Interpreter::new(&program, top, &NoFiles).unwrap_or_else(|f| fail(f));
    let step = |_| {
        for number in 0..interpreter.inputs().len() {
            interpreter.set(number, &input(interpreter.inputs()[number].width));
        }
        interpreter.step().unwrap_or_else(|f| fail(f));
        (0..interpreter.outputs().len()).map(|output| interpreter.get(output)).collect()
    };
    (0..steps).map(step).collect()
}

/// The outputs of the last module under a random stimulus, which is the same each time.
pub fn behaviour(design: &Design) -> Vec<Vec<Bits>> {
    let mut rng = Rng::with_seed(1);
    simulate(design, STEPS, |width| Bits::from_words(width, std::iter::repeat_with(|| rng.u64(..))))
}

/// Runs `pass` on `text`, checks that the last module behaves as it did, and gives the result.
pub fn check_pass(text: &str, pass: impl FnOnce(&mut Design)) -> Design {
    let mut design = parse(text);
    let before = behaviour(&design);
    pass(&mut design);
    let printed = print(&design);
    assert!(before == behaviour(&design), "the behaviour of\n{text}\nis not that of\n{printed}");
    design
}
