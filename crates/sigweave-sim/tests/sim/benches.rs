//! What is not hardware: time, prints and the end of a simulation.

use sigweave_ir::Bits;
use sigweave_sim::{Event, Mode, Simulator};

use crate::{check, module, on_rising, with_interpreter};

const NANOSECOND: u64 = 1_000_000;

/// A clock of 10 ns, a counter, and a print of it that ends the run once it reads 2.
fn bench() -> String {
    let count = "%next = comb.add %q, %one : i4
                 llhd.drv %count, %next after %half : i4
                 %number = sim.fmt.dec %q : i4
                 %line = sim.fmt.concat (%path, %number, %end)
                 sim.proc.print %line
                 %two = hw.constant 2 : i4
                 %last = comb.icmp eq %q, %two : i4
                 cf.cond_br %last, ^finish, ^again
               ^finish:
                 sim.terminate success, quiet
                 ub.unreachable
               ^again:";
    let body = format!(
        "%half = llhd.constant_time <5ns, 0d, 0e>
         %path = sim.fmt.hier_path
         %end = sim.fmt.literal \"\\0A\"
         %clock = llhd.sig %false : i1
         %count = llhd.sig %zero : i4
         %clk = llhd.prb %clock : i1
         %q = llhd.prb %count : i4
         llhd.process {{
           cf.br ^wait
         ^wait:
           llhd.wait delay %half, ^flip
         ^flip:
           %flipped = comb.xor %clk, %true : i1
           llhd.drv %clock, %flipped after %now : i1
           cf.br ^wait
         }}
         {}
         llhd.final {{
           %time = llhd.current_time
           %femtoseconds = llhd.time_to_int %time
           %text = sim.fmt.dec %femtoseconds specifierWidth 0 : i64
           sim.proc.print %text
           llhd.halt
         }}
         hw.output %q : i4",
        on_rising(&["clk"], count)
    );
    module("out q: i4", &body)
}

#[test]
fn a_test_bench_prints_finishes_and_runs_its_final_block() {
    let (times, events) = with_interpreter(&bench(), Mode::TestBench, |interpreter| {
        let times: Vec<u64> = std::iter::from_fn(|| interpreter.advance().unwrap()).collect();
        interpreter.finish()?;
        Ok((times, interpreter.take_events()))
    })
    .unwrap();
    assert_eq!(times, [0, 5, 10, 15, 20, 25].map(|time| time * NANOSECOND));
    let print = |text: &str| Event::Print(text.into());
    let finish = Event::Finish { success: true };
    assert_eq!(
        events,
        [print("top 0\n"), print("top 1\n"), print("top 2\n"), finish, print("25000000")]
    );
}

#[test]
fn a_step_of_a_stimulus_lasts_a_nanosecond() {
    check(&bench(), "q 0 0 0 0 0 1 1");
}

#[test]
fn a_continuous_delay_takes_time_only_in_a_test_bench() {
    let design =
        module("out y: i4", "%y = llhd.delay %one by <3ns, 0d, 0e> : i4\nhw.output %y : i4");
    check(&design, "y 1");
    let trace = with_interpreter(&design, Mode::TestBench, |interpreter| {
        let mut next = || Some((interpreter.advance().unwrap()?, interpreter.get(0).to_index()));
        Ok(std::iter::from_fn(&mut next).collect::<Vec<_>>())
    });
    assert_eq!(trace.unwrap(), [(0, 0), (3 * NANOSECOND, 1)]);
}

#[test]
fn an_assertion_that_fails_is_reported_unless_only_hardware_runs() {
    let design = module("", "verif.assert %false label \"never\" : i1\nhw.output");
    let events = |mode| {
        with_interpreter(&design, mode, |run| run.step().map(|()| run.take_events())).unwrap()
    };
    let [Event::Violation(violation)] = &events(Mode::Stimulated)[..] else {
        panic!("one violation")
    };
    assert_eq!(violation.message, "assertion `never` does not hold");
    assert_eq!(events(Mode::Hardware), []);
}

#[test]
fn a_concurrent_assertion_is_checked_on_its_edge_and_is_no_endless_loop() {
    let body = "llhd.process {
                  cf.br ^check
                ^check:
                  verif.clocked_assert %a, posedge %clk : i1
                  cf.br ^check
                }
                hw.output";
    let violations =
        with_interpreter(&module("in %clk: i1, in %a: i1", body), Mode::Stimulated, |run| {
            Ok([[1, 0], [0, 0], [1, 0], [0, 1], [1, 1], [1, 0]].map(|inputs| {
                (0..2).for_each(|input| run.set(input, &Bits::from_u64(1, inputs[input])));
                run.step().unwrap();
                run.take_events().len()
            }))
        });
    assert_eq!(violations.unwrap(), [0, 0, 1, 0, 0, 0]);
}
