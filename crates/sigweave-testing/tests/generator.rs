//! The generator's designs are valid, and the assertion on behaviour tells designs apart.

use proptest::prelude::*;
use sigweave_ir::Design;
use sigweave_testing::{TOP, assert_same_behaviour, random_design, seeded};

fn parse(text: &str) -> Design {
    sigweave_mlir::parse_str("design.mlir", text).unwrap_or_else(|errors| panic!("{errors}"))
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn random_designs_are_valid_and_settle(design in random_design()) {
        let design = parse(&design.text);
        assert_same_behaviour(&design, &design, TOP);
    }
}

#[test]
#[should_panic(expected = "`y` differs")]
fn another_operator_is_another_behaviour() {
    let design = |operator: &str| {
        parse(&format!(
            "hw.module @top(in %a: i4, in %b: i4, out y: i4) {{
               %y = comb.{operator} %a, %b : i4
               hw.output %y : i4
             }}"
        ))
    };
    assert_same_behaviour(&design("or"), &design("xor"), TOP);
}
