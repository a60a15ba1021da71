//! The netlist of every random design behaves as the interpreter says that the design does.
//!
//! `SIGWEAVE_CASES` and `SIGWEAVE_SEED` choose how many designs, and which.

use proptest::prelude::*;
use sigweave::{Design, Effort, Options};
use sigweave_testing::{random_design, seeded};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_netlist_agrees_with_the_interpreter(design in random_design()) {
        let effort = Effort { cycles: 24, ..Effort::default() };
        let verification = Design::parse("random.mlir", &design.text)?.verify(&Options::default(), effort)?;
        let messages = verification.messages();
        prop_assert!(messages.list().is_empty(), "{}", messages.render(false));
    }
}
