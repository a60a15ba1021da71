//! References, calls and memories.

use crate::{check, module, on_rising, run_table};

#[test]
fn a_write_is_clipped_at_each_level_and_a_read_outside_is_zero() {
    let body = "%start = hw.aggregate_constant [0 : i4, 0 : i4, 0 : i4] : !hw.array<3xi4>
                %words = llhd.sig %start : !hw.array<3xi4>
                %word = llhd.sig.array_get %words[%i] : <!hw.array<3xi4>>
                %pair = llhd.sig.extract %word from %j : <i4> -> <i2>
                %ones = hw.constant 3 : i2
                llhd.drv %pair, %ones after %now : i2
                %all = llhd.prb %words : !hw.array<3xi4>
                %back = llhd.prb %pair : i2
                hw.output %all, %back : !hw.array<3xi4>, i2";
    let design = module("in %i: i2, in %j: i2, out all: !hw.array<3xi4>, out back: i2", body);
    check(&design, "i,j,all,back 0,3,0x008,1 3,0,0x008,0 2,1,0x608,3");
}

#[test]
fn a_global_signal_is_shared_and_has_its_start_value() {
    let others = "llhd.global_signal @shared : i4 init {
                    %six = hw.constant 6 : i4
                    llhd.yield %six : i4
                  }
                  hw.module @reader(out y: i4) {
                    %shared = llhd.get_global_signal @shared : !llhd.ref<i4>
                    %y = llhd.prb %shared : i4
                    hw.output %y : i4
                  }";
    let body = format!(
        "%shared = llhd.get_global_signal @shared : !llhd.ref<i4>
         {}
         %y = hw.instance \"reader\" @reader() -> (y: i4)
         hw.output %y : i4",
        on_rising(&["clk"], "llhd.drv %shared, %d after %later : i4")
    );
    let design = format!("{others}\n{}", module("in %clk: i1, in %d: i4, out y: i4", &body));
    check(&design, "clk,d,y 0,2,6 1,2,2");
}

#[test]
fn a_task_waits_for_the_process_that_calls_it() {
    let task = "llhd.coroutine @tick(%clock: !llhd.ref<i1>) {
                  cf.br ^wait
                ^wait:
                  %before = llhd.prb %clock : i1
                  llhd.wait (%before : i1), ^check
                ^check:
                  %after = llhd.prb %clock : i1
                  %rose = comb.icmp ult %before, %after : i1
                  cf.cond_br %rose, ^done, ^wait
                ^done:
                  llhd.return
                }";
    let body = "%clock = llhd.output %clk after %now : i1
                %s = llhd.sig %zero : i4
                llhd.process {
                  llhd.call_coroutine @tick(%clock) : (!llhd.ref<i1>) -> ()
                  llhd.call_coroutine @tick(%clock) : (!llhd.ref<i1>) -> ()
                  llhd.drv %s, %one after %later : i4
                  llhd.halt
                }
                %q = llhd.prb %s : i4
                hw.output %q : i4";
    check(&format!("{task}\n{}", module("in %clk: i1, out q: i4", body)), "clk,q 0,0 1,0 0,0 1,1");
}

#[test]
fn recursion_has_its_own_variables_and_a_limit() {
    let function = "func.func @sum(%n: i9) -> i9 {
                      %zero = hw.constant 0 : i9
                      %one = hw.constant 1 : i9
                      %kept = llhd.sig %n : i9
                      %done = comb.icmp eq %n, %zero : i9
                      cf.cond_br %done, ^end(%zero : i9), ^more
                    ^more:
                      %less = comb.sub %n, %one : i9
                      %rest = func.call @sum(%less) : (i9) -> i9
                      %own = llhd.prb %kept : i9
                      %total = comb.add %rest, %own : i9
                      cf.br ^end(%total : i9)
                    ^end(%result: i9):
                      return %result : i9
                    }";
    let top =
        module("in %n: i9, out y: i9", "%y = func.call @sum(%n) : (i9) -> i9\nhw.output %y : i9");
    let design = format!("{function}\n{top}");
    check(&design, "n,y 4,10 0,0 10,55");
    assert_eq!(run_table(&design, "n 300").unwrap_err().message, "calls nest more than 256 deep");
}

#[test]
fn a_registered_read_gives_the_word_from_before_a_masked_write() {
    let body = "%clock = seq.to_clock %clk
                %words = seq.firmem 1, 1, old, port_order : <2 x 4, mask 2>
                seq.firmem.write_port %words[%true] = %d, clock %clock mask %m : <2 x 4, mask 2>, i2
                %q = seq.firmem.read_port %words[%true], clock %clock : <2 x 4, mask 2>
                hw.output %q : i4";
    let design = module("in %clk: i1, in %d: i4, in %m: i2, out q: i4", body);
    check(&design, "clk,d,m,q 0,15,2,0 1,15,2,0 0,1,1,0 1,1,1,12 0,0,0,12 1,0,0,13");
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let chain: String = (0..20_000)
        .rev()
        .map(|at| format!("%v{} = comb.add %v{at}, %one : i4\n", at + 1))
        .collect();
    check(
        &module("in %v0: i4, out y: i4", &format!("{chain}hw.output %v19999 : i4")),
        "v0,y 0,15 3,2",
    );
}

#[test]
fn a_black_box_gives_what_the_stimulus_says() {
    let top = module(
        "in %a: i4, out y: i4",
        "%y = hw.instance \"u\" @cell(a: %a: i4) -> (y: i4)\nhw.output %y : i4",
    );
    let design = format!("hw.module.extern @cell(in %a: i4, out y: i4)\n{top}");
    check(&design, "a,u.y,u.a,y 3,9,3,9");
    check(&design, "a,y 3,0");
}
