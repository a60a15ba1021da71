mod graphs;

use graphs::Kind;
use proptest::proptest;
use sigweave_flow::{simplify_cfg, structurize};
use sigweave_ir::{Design, OpKind, Unit};
use sigweave_testing::{check_pass, count, files, parse, print, random_design, seeded};

type Pass = fn(&mut Unit) -> bool;

fn run(text: &str, pass: Pass) -> Design {
    check_pass(text, |design| design.units.values_mut().for_each(|unit| _ = pass(unit)))
}

fn branches(design: &Design) -> usize {
    count(design, |kind| matches!(kind, OpKind::Branch | OpKind::CondBranch | OpKind::Switch(_)))
}

fn drives(design: &Design) -> usize {
    count(design, |kind| *kind == OpKind::Drive)
}

#[test]
fn files_match_their_snapshots() {
    let passes: [(_, Pass); 2] = [("simplify-cfg", simplify_cfg), ("structurize", structurize)];
    for (folder, pass) in passes {
        for (name, text) in files(format!("tests/files/{folder}")) {
            insta::assert_snapshot!(format!("{folder}.{name}"), print(&run(&text, pass)));
        }
    }
}

#[test]
fn simplifying_keeps_behaviour_and_finishes_in_one_run() {
    for (seed, kind) in (0..100).flat_map(|seed| [(seed, Kind::Function), (seed, Kind::Process)]) {
        let text = graphs::design(seed, kind);
        let mut design = run(&text, simplify_cfg);
        assert!(!design.units.values_mut().any(simplify_cfg), "{text}");
    }
}

#[test]
fn loops_that_run_once_leave_no_branch() {
    let text = include_str!("../files/simplify-cfg/loops_that_run_once.mlir");
    assert_eq!(branches(&run(text, simplify_cfg)), 0);
}

#[test]
fn any_function_is_structured_without_copies() {
    for seed in 0..150 {
        let text = graphs::design(seed, Kind::Function);
        let mut design = run(&text, structurize);
        assert_eq!(branches(&design), 0, "{text}");
        assert!(drives(&design) <= drives(&parse(&text)), "{text}");
        assert!(!design.units.values_mut().any(structurize));
    }
}

#[test]
fn a_process_is_structured_between_its_waits() {
    for seed in 0..150 {
        let text = graphs::design(seed, Kind::Process);
        let design = run(&text, structurize);
        assert!(drives(&design) <= drives(&parse(&text)), "{text}");
    }
}

#[test]
fn graphs_past_the_deepest_nesting_are_laid_flat() {
    let buried = (0..30).map(|seed| graphs::buried(seed, 58 + seed as usize % 10));
    for text in buried.chain([graphs::buried(0, 2000), graphs::nested_loops(90)]) {
        assert_eq!(branches(&run(&text, structurize)), 0);
    }
}

#[test]
fn deep_graphs_are_simplified() {
    run(&graphs::buried(0, 2000), simplify_cfg);
    run(&graphs::nested_loops(90), simplify_cfg);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn random_designs_keep_their_behaviour(design in random_design()) {
        run(&design.text, simplify_cfg);
        run(&design.text, structurize);
    }
}
