//! Start values.

use crate::{module, on_edges, refusals, state};

const ACCUMULATE: &str = "%old = llhd.prb %q : i4\n%sum = comb.add %old, %a : i4\nllhd.drv %q, %sum after %delta : i4\ncf.br ^end";

#[test]
fn an_initial_block_sees_what_earlier_ones_set() {
    let first = "llhd.process {\nllhd.drv %t, %c5 after %now : i4\nllhd.halt\n}\n";
    let second = "llhd.process {\n%five = llhd.prb %t : i4\n%six = comb.add %five, %c1 : i4\nllhd.drv %q, %six after %now : i4\nllhd.halt\n}\n";
    assert_eq!(
        state(&module(&format!("{first}{second}{}", on_edges(&["clk"], ACCUMULATE)))),
        [4, 0, 0]
    );
}

#[test]
fn a_start_value_may_come_from_a_function() {
    let function =
        "func.func private @twice(%x: i4) -> i4 {\n%y = comb.add %x, %x : i4\nreturn %y : i4\n}\n";
    let body = "%ten = func.call @twice(%c5) : (i4) -> i4\n%fixed = llhd.sig %ten : i4
        %value = llhd.prb %fixed : i4\nllhd.drv %q, %value after %now : i4";
    assert_eq!(state(&(function.to_owned() + &module(body))), [0, 0, 0]);
}

#[test]
fn a_start_value_from_an_input_is_refused() {
    let initial = "llhd.process {\nllhd.drv %q, %b after %now : i4\nllhd.halt\n}\n";
    assert_eq!(
        refusals(&module(&(initial.to_owned() + &on_edges(&["clk"], ACCUMULATE)))),
        ["unsynthesizable: `q` has a start value that is not a constant"]
    );
}
