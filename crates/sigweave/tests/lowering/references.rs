//! Processes that reach the signals of other modules, and tasks.

use crate::{module, on_edges, refusals, state};

/// A module whose `code` has the references `%first` and `%second`, and a top that gives it `signals`.
fn with_child(code: &str, signals: [&str; 2]) -> String {
    let ports = "@child(in %first: !llhd.ref<i4>, in %second: !llhd.ref<i4>, ";
    let instance = format!(
        r#"%other = llhd.sig %c1 : i4
        %inner = hw.instance "u" @child(first: {}: !llhd.ref<i4>, second: {}: !llhd.ref<i4>, clk: %clk: i1,
            rst: %rst: i1, s: %s: i1, a: %a: i4, b: %b: i4, at: %at: i2) -> (y: i4)
        %own = llhd.prb %t : i4
        %sum = comb.add %inner, %own : i4
        llhd.drv %q, %sum after %now : i4"#,
        signals[0], signals[1]
    );
    format!("{}\n{}", module(code).replace("@m(", ports), module(&instance))
}

#[test]
fn a_read_after_a_write_is_refused_if_two_references_are_one_signal() {
    let code = "llhd.drv %first, %a after %now : i4\n%seen = llhd.prb %second : i4
        llhd.drv %q, %seen after %delta : i4\ncf.br ^end";
    let process = on_edges(&["clk"], code);
    assert_eq!(state(&with_child(&process, ["%t", "%other"])), [8, 0, 0]);
    assert_eq!(
        refusals(&with_child(&process, ["%t", "%t"])),
        [
            "unsynthesizable: this reads a signal that was just assigned through another reference to it"
        ]
    );
}

#[test]
fn a_start_value_reaches_a_signal_that_the_module_only_holds() {
    let initial = "llhd.process {\nllhd.drv %first, %c5 after %now : i4\nllhd.halt\n}\n";
    let hold = "%old = llhd.prb %first : i4\nllhd.drv %first, %old after %delta : i4\ncf.br ^end";
    let code = initial.to_owned() + &on_edges(&["clk"], hold);
    assert_eq!(state(&with_child(&code, ["%t", "%other"])), [0, 0, 0]);
}

#[test]
fn the_only_wait_may_be_in_a_task() {
    let task = "llhd.coroutine private @tick(%clock: !llhd.ref<i1>) {
        %observed = llhd.prb %clock : i1\n%true = hw.constant true\ncf.br ^wait
        ^wait:\n%past = llhd.prb %clock : i1\nllhd.wait (%observed : i1), ^check
        ^check:\n%present = llhd.prb %clock : i1\n%low = comb.xor %past, %true : i1
        %rose = comb.and %low, %present : i1\ncf.cond_br %rose, ^done, ^wait
        ^done:\nllhd.return\n}\n";
    let body = "%clock = llhd.sig : <i1>\nllhd.drv %clock, %clk after %now : i1
        llhd.process {\ncf.br ^run\n^run:\nllhd.call_coroutine @tick(%clock) : (!llhd.ref<i1>) -> ()
        llhd.drv %q, %a after %delta : i4\ncf.br ^run\n}";
    assert_eq!(state(&(task.to_owned() + &module(body))), [4, 0, 0]);
}

#[test]
fn a_task_may_test_the_asynchronous_reset() {
    let task = "llhd.coroutine private @step(%reset: !llhd.ref<i1>, %q: !llhd.ref<i4>, %d: i4) {
        %active = llhd.prb %reset : i1\n%five = hw.constant 5 : i4\n%next = comb.mux %active, %five, %d : i4
        %delta = llhd.constant_time <0ns, 1d, 0e>\nllhd.drv %q, %next after %delta : i4\nllhd.return\n}\n";
    let call = "llhd.call_coroutine @step(%reset, %q, %a) : (!llhd.ref<i1>, !llhd.ref<i4>, i4) -> ()\ncf.br ^end";
    let copy = "%reset = llhd.sig : <i1>\nllhd.drv %reset, %rst after %now : i1\n%held = llhd.prb %reset : i1\n";
    let body = copy.to_owned() + &on_edges(&["clk", "held"], call);
    assert_eq!(state(&(task.to_owned() + &module(&body))), [4, 0, 0]);
}
