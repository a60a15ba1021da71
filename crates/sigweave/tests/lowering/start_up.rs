//! Start values.

use sigweave::{Options, Simulation, Stimulus};

use crate::{module, on_edges, parse, refusals, state};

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

const SET_FIVE: &str = "llhd.process {\nllhd.drv %t, %c5 after %now : i4\nllhd.halt\n}\n";

/// What the netlist's output is in each of `steps`, which give the clock and `a`.
fn outputs(text: &str, steps: &[[u8; 2]]) -> String {
    let rows: String = steps.iter().map(|[clk, a]| format!("{clk},{a},0,0,0,0\n")).collect();
    let (table, mut trace) = (format!("clk,a,rst,s,b,at\n{rows}"), Vec::new());
    let mut simulation = Simulation::new(Stimulus::Vectors { name: "in", text: table.as_bytes() });
    simulation.netlist = true;
    simulation.trace = Some(&mut trace);
    assert!(parse(text).simulate(&Options::default(), simulation).unwrap().passed());
    let rows = String::from_utf8(trace).unwrap();
    rows.lines().skip(1).filter_map(|row| row.rsplit(',').next()).collect()
}

#[test]
fn an_initial_block_starts_the_seq_register_that_drives_its_signal() {
    let halves = "%bits = comb.extract %a from 0 : (i4) -> i2
        %high = seq.firreg %bits clock %clock : i2\n%low = seq.firreg %at clock %clock preset 2 : i2
        %r = comb.concat %high, %low : i2, i2";
    for register in ["%r = seq.firreg %a clock %clock : i4", halves] {
        let text = module(&format!(
            "{SET_FIVE}%clock = seq.to_clock %clk\n{register}\nllhd.drv %t, %r after %delta : i4
             %value = llhd.prb %t : i4\nllhd.drv %q, %value after %now : i4"
        ));
        assert_eq!((state(&text), outputs(&text, &[[0, 0], [1, 0]])), ([4, 0, 0], "50".into()));
    }
}

#[test]
fn a_reset_that_nothing_writes_is_still_a_level() {
    let tied = "%tied = llhd.sig %true : i1\n%held = llhd.prb %tied : i1\n";
    let code =
        "%next = comb.mux %held, %c5, %a : i4\nllhd.drv %q, %next after %delta : i4\ncf.br ^end";
    let text = module(&(tied.to_owned() + &on_edges(&["clk", "held"], code)));
    assert_eq!(outputs(&text, &[[0, 0], [1, 0]]), "55");
}

#[test]
fn code_before_the_first_wait_sees_what_initial_blocks_set() {
    let copy = "llhd.process {\n%five = llhd.prb %t : i4\nllhd.drv %q, %five after %now : i4";
    let process = on_edges(&["clk"], ACCUMULATE).replace("llhd.process {", copy);
    let text = module(&format!("{SET_FIVE}{process}"));
    assert_eq!((state(&text), outputs(&text, &[[0, 2], [1, 2]])), ([4, 0, 0], "57".into()));
}

#[test]
fn constant_strings_are_compared_measured_and_formatted() {
    let texts = r#"%name = sim.string.literal "m5"
        %prefix = sim.fmt.literal "m"
        %digit = sim.fmt.dec %c5 specifierWidth 0 : i4
        %pieces = sim.fmt.concat (%prefix, %digit)
        %made = sim.string.format_to_string %pieces
        %none = sim.string.literal ""
        %length = sim.string.length %made
        %two = comb.extract %length from 0 : (i64) -> i4"#;
    for (test, expected) in
        [("eq %name, %made", "2"), ("ne %name, %none", "2"), ("le %name, %none", "0")]
    {
        let choose = format!(
            "%holds = sim.string.cmp {test} : !sim.dstring\n%chosen = comb.mux %holds, %two, %c0 : i4
             llhd.drv %q, %chosen after %now : i4"
        );
        for code in [
            format!("{texts}\n{choose}"),
            format!("llhd.process {{\n{texts}\n{choose}\nllhd.halt\n}}"),
        ] {
            let text = module(&code);
            assert_eq!(
                (state(&text), outputs(&text, &[[0, 0]])),
                ([0; 3], expected.into()),
                "{code}"
            );
        }
    }
}

#[test]
fn a_variable_that_nothing_writes_is_a_constant() {
    let fixed = "%limit = llhd.sig %c5 : i4\n";
    let count = "cf.br ^test(%c0 : i4)\n^test(%i: i4):\n%bound = llhd.prb %limit : i4
        %next = comb.add %i, %c1 : i4\n%done = comb.icmp eq %i, %bound : i4
        cf.cond_br %done, ^leave, ^test(%next : i4)\n^leave:\nllhd.drv %q, %i after %delta : i4\ncf.br ^end";
    let text = module(&(fixed.to_owned() + &on_edges(&["clk"], count)));
    assert_eq!(outputs(&text, &[[0, 0], [1, 0]]), "05");
}
