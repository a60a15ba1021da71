//! Holds a pass against the interpreter. Every function panics where the pass is at fault.

use std::path::Path;

use sigweave_ir::{Body, Design, OpKind};

use crate::assert_same_behaviour;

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

/// Runs `pass` on `text`, checks that the last module behaves as it did, and gives the result.
pub fn check_pass(text: &str, pass: impl FnOnce(&mut Design)) -> Design {
    let before = parse(text);
    let mut after = before.clone();
    pass(&mut after);
    let printed = print(&after);
    let _report = Report([text, &printed]);
    assert_same_behaviour(&before, &after, &before.modules().last().expect("a module").name);
    after
}

/// Shows a design before and after a pass, if a check fails while it lives.
struct Report<'a>([&'a str; 2]);

impl Drop for Report<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("before:\n{}\nafter:\n{}", self.0[0], self.0[1]);
        }
    }
}
