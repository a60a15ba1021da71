//! The flags that raise limits. `tests/limits.py` tries the defaults under caps on time and memory.

use crate::Folder;

#[test]
fn a_refusal_names_the_flag_that_lifts_it() {
    let folder = Folder::new()
        .with("shift.mlir", include_str!("../lowering/files/shift_until_zero.mlir"))
        .with(
            "recursion.mlir",
            include_str!("../lowering/files/recursion_with_constant_depth.mlir"),
        );
    for (arguments, flag) in [
        ("synth shift.mlir", "--unroll-limit"),
        ("synth shift.mlir", "--step-limit"),
        ("synth recursion.mlir", "--recursion-limit"),
        ("synth uart.mlir --flatten", "--flatten-limit"),
    ] {
        let refused = folder.run(&format!("{arguments} {flag} 1"));
        assert!(refused.status != 0 && refused.err.contains(flag), "{}", refused.err);
        folder.output(&format!("{arguments} {flag} 100000"));
    }
}
