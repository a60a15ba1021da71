mod expand;
mod inline;
mod ports;
mod references;

use proptest::proptest;
use sigweave_ir::{Design, Diagnostic, Limits};
use sigweave_testing::{check_pass, files, parse, print, random_design, seeded};

type Outcome = Result<(), Vec<Diagnostic>>;
type Pass = fn(&mut Design) -> Outcome;

fn lower_references(design: &mut Design) -> Outcome {
    let faults = sigweave_shape::lower_references(design);
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

/// The code and the message of the one fault that `pass` finds in `text`.
fn refusal(text: &str, pass: impl FnOnce(&mut Design) -> Outcome) -> String {
    let faults = pass(&mut parse(text)).expect_err("a refusal");
    assert_eq!(faults.len(), 1, "{faults:#?}");
    format!("{}: {}", faults[0].code, faults[0].message)
}

#[test]
fn files_match_their_snapshots() {
    let passes: [(_, Pass); 4] = [
        ("clean-void", sigweave_shape::clean_void),
        ("inline", |design| sigweave_shape::inline_waiting_calls(design, &Limits::default())),
        ("lower-references", lower_references),
        ("split-ports", sigweave_shape::split_ports),
    ];
    for (folder, pass) in passes {
        for (name, text) in files(format!("tests/files/{folder}")) {
            let design = check_pass(&text, |design| pass(design).unwrap());
            insta::assert_snapshot!(format!("{folder}.{name}"), print(&design));
        }
    }
    // The interpreter does not run parametric modules.
    for (name, text) in files("tests/files/expand") {
        let mut design = parse(&text);
        sigweave_shape::expand(&mut design, &Limits::default()).unwrap();
        insta::assert_snapshot!(format!("expand.{name}"), print(&design));
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn random_designs_keep_their_behaviour(design in random_design()) {
        check_pass(&design.text, |design| {
            sigweave_shape::clean_void(design).unwrap();
            sigweave_shape::inline_waiting_calls(design, &Limits::default()).unwrap();
            lower_references(design).unwrap();
        });
    }
}
