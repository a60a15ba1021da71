//! Several files make one design.

use sigweave_ir::{Design, Sources};
use sigweave_mlir::{parse, print};

fn link(texts: &[&str]) -> Result<Design, String> {
    let mut sources = Sources::default();
    for (index, text) in texts.iter().enumerate() {
        sources.add(&format!("{index}.mlir"), text.to_string());
    }
    parse(sources).map_err(|errors| errors.to_string())
}

/// Each unit, with what it instantiates.
fn outline(texts: &[&str]) -> String {
    let printed = print(&link(texts).unwrap());
    let symbols = printed
        .split([' ', '(', '\n'])
        .filter(|word| word.starts_with('@') || word.starts_with("hw.module"));
    symbols.collect::<Vec<_>>().join(" ").replace("hw.module ", "| ")
}

const DECLARED: &str = "hw.module.extern @leaf(out y: i1)\n";

fn leaf(visibility: &str, value: bool) -> String {
    format!(
        "hw.module {visibility} @leaf(out y: i1) {{ %0 = hw.constant {value} hw.output %0 : i1 }}\n"
    )
}

fn parent(header: &str) -> String {
    format!("hw.module {header}() {{ hw.instance \"i\" @leaf() -> (y: i1) }}\n")
}

#[test]
fn a_definition_meets_a_declaration_in_either_order() {
    let user = parent("@top") + DECLARED;
    assert_eq!(outline(&[&user, &leaf("", true)]), "| @top @leaf | @leaf");
    assert_eq!(outline(&[&leaf("private", true), &user]), "| @leaf | @top @leaf");
}

#[test]
fn identical_definitions_merge() {
    assert_eq!(outline(&[&leaf("", true), &leaf("", true)]), "| @leaf");
    assert_eq!(outline(&[&leaf("private", true), &leaf("private", true)]), "| @leaf");
}

#[test]
fn private_units_that_differ_are_renamed_with_their_users() {
    let file = |top: &str, value| {
        format!(
            "{}{}hw.module {top}() {{ hw.instance \"i\" @mid() -> () }}",
            leaf("private", value),
            parent("private @mid")
        )
    };
    assert_eq!(
        outline(&[&file("@a", true), &file("@b", false)]),
        "| @leaf | @mid @leaf | @a @mid | @leaf_1 | @mid_1 @leaf_1 | @b @mid_1"
    );
}

#[test]
fn a_public_unit_keeps_its_name() {
    assert_eq!(
        outline(&[&(leaf("private", true) + &parent("@top")), &leaf("", false)]),
        "| @leaf_0 | @top @leaf_0 | @leaf"
    );
}

#[test]
fn other_clashes_are_errors() {
    let over = |value| leaf("private", value) + &parent("@top");
    for (texts, expected) in [
        (&[&*leaf("", true), &leaf("", false)][..], "1.mlir:1:1: `@leaf` is defined in two files"),
        (&[&over(true), &over(false)], "`@top` is defined in two files"),
        (&[&leaf("", true), &DECLARED.replace("i1", "i2")], "has other ports"),
        (
            &[DECLARED, &leaf("private", true), &leaf("private", false)],
            "several private definitions",
        ),
    ] {
        let message = link(texts).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn each_file_keeps_its_top_level_operations() {
    let cast = "%0 = builtin.unrealized_conversion_cast to i1";
    let printed = print(&link(&[cast, &cast.replace("i1", "i2")]).unwrap());
    assert_eq!(printed, format!("{cast}\n%1 = builtin.unrealized_conversion_cast to i2\n"));
}

#[test]
fn a_stub_gives_way_to_a_definition_in_another_file() {
    let stub = "hw.module private @leaf(out y: i1) {
        %s = llhd.sig : <i1>\n%0 = llhd.prb %s : i1\nhw.output %0 : i1\n}";
    let defined = leaf("", true);
    assert_eq!(print(&link(&[stub, &defined]).unwrap()), print(&link(&[&defined]).unwrap()));
}
