//! Instances, black boxes, ports, and the reports.

use serde_json::{Value, json};
use sigweave::{Budget, DiffFormat, Verdict};

use crate::{BUDGET, diff_within, edited, expect, expect_after, written};

const NESTED: &str = r#"
hw.module @stage(in %clk: i1, in %en: i1, in %a: i4, in %b: i4, out q: i4) {
  %clock = seq.to_clock %clk
  %difference = comb.sub %a, %b : i4
  %next = comb.mux %en, %difference, %held : i4
  %held = seq.firreg %next clock %clock preset 0 : i4
  hw.output %held : i4
}
hw.module @top(in %clk: i1, in %en: i1, in %x: i4, in %z: i4, out y: i4) {
  %y = hw.instance "first" @stage(clk: %clk: i1, en: %en: i1, a: %x: i4, b: %z: i4) -> (q: i4)
  hw.output %y : i4
}"#;

#[test]
fn renaming_modules_and_instances_costs_nothing() {
    let renamed = edited(NESTED, &[("@stage", "@step"), ("first", "only"), ("%held", "%kept")]);
    let diff = diff_within(NESTED, &renamed, Budget { conflicts: 0, steps: 0, cycles: 0 });
    assert!(matches!(diff.verdict, Verdict::Equivalent));
}

#[test]
fn pins_go_by_name_and_not_by_position() {
    let declared = ("in %a: i4, in %b: i4", "in %b: i4, in %a: i4");
    expect_after(
        "Equivalent",
        NESTED,
        &[declared, ("a: %x: i4, b: %z: i4", "b: %z: i4, a: %x: i4")],
    );
    expect_after(
        "Different",
        NESTED,
        &[declared, ("a: %x: i4, b: %z: i4", "b: %x: i4, a: %z: i4")],
    );
    expect_after("Equivalent", NESTED, &[("in %x: i4, in %z: i4", "in %z: i4, in %x: i4")]);
}

#[test]
fn logic_may_cross_the_edge_of_a_module() {
    let swapped = ("comb.sub %a, %b", "comb.sub %b, %a");
    expect_after("Different", NESTED, &[swapped]);
    expect_after("Equivalent", NESTED, &[swapped, ("a: %x: i4, b: %z", "a: %z: i4, b: %x")]);
}

#[test]
fn an_unchanged_instance_may_ignore_a_change() {
    let guarded = ("  %y = hw.inst", "%w = comb.mux %en, %x, %z : i4\n%y = hw.inst");
    expect_after("Equivalent", NESTED, &[guarded, ("a: %x", "a: %w")]);
}

const BOXED: &str = r#"
hw.module.extern @cell<GAIN: i32 = 1>(in %d: i4, out q: i4)
hw.module @top(in %x: i4, in %z: i4, out y: i4) {
  %d = comb.add %x, %z : i4
  %y = hw.instance "u" @cell<GAIN: i32 = 2>(d: %d: i4) -> (q: i4)
  hw.output %y : i4
}"#;

#[test]
fn a_black_box_must_be_the_same_and_be_fed_the_same() {
    let by_parts =
        "%either = comb.or %x, %z : i4\n%both = comb.and %x, %z : i4\n%d = comb.add %either, %both";
    expect_after("Equivalent", BOXED, &[("%d = comb.add %x, %z", by_parts)]);
    expect_after("`u.d` was", BOXED, &[("comb.add", "comb.xor")]);
    let open = "Not proven: these are left open.\n\n- black box `u`\n";
    expect_after(open, BOXED, &[("= 2>", "= 3>")]);
    expect_after(open, BOXED, &[("@cell", "@other")]);
    expect_after(open, BOXED, &[("out q: i4)", "out q: i4) attributes {verilogName = \"other\"}")]);
}

#[test]
fn changed_ports_are_a_difference() {
    expect("Different: the top's ports changed", BOXED, &edited(BOXED, &[("out y", "out result")]));
}

#[test]
fn changes_are_listed_by_source_name() {
    let wider = edited(NESTED, &[("i4", "i6"), ("%z", "%w")]);
    let report: Value =
        serde_json::from_str(&written(&diff_within(NESTED, &wider, BUDGET), DiffFormat::Json))
            .unwrap();
    let changes = report["changes"].as_array().unwrap();
    assert_eq!(report["verdict"], "different");
    for (change, kind, module, name, old, new) in [
        ("added", "input", "top", "w", Value::Null, json!({"bits": 6})),
        ("removed", "input", "top", "z", json!({"bits": 4}), Value::Null),
        ("resized", "register", "stage", "held", json!({"bits": 4}), json!({"bits": 6})),
    ] {
        let wanted = json!({"change": change, "kind": kind, "module": module, "name": name, "old": old, "new": new});
        assert!(changes.contains(&wanted), "{wanted} is not in {report:#}");
    }
    expect("resized clock domain `clk` in `top`", NESTED, &wider);
}

#[test]
fn names_stay_text() {
    let hostile = edited(NESTED, &[("\"first\"", r#""`@all <b>\0A# \1B[2J``""#)]);
    let diff = diff_within(NESTED, &hostile, BUDGET);
    let expected = "- added instance ``` `@all <b>\\n# \\u{1b}[2J`` ``` in `top`: `stage`
- removed instance `first` in `top`: `stage`

**Equivalent**: proved for all inputs, from the start values.\n";
    assert_eq!(written(&diff, DiffFormat::Markdown), expected);
    assert!(!written(&diff, DiffFormat::Text).contains('\u{1b}'));
}
