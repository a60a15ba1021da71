//! Faults that are put into a netlist on purpose, each of which must be found.

use sigweave_ir::{Bits, Edge};
use sigweave_netlist::{Cell, Graph, Module, Net};

use super::*;

/// The top ties `probe` low, so only the child on its own shows what `rare` does.
const DESIGN: &str = r#"
hw.module @child(in %clk: i1, in %rst: i1, in %en: i1, in %probe: i1, in %a: i2, in %b: i2, in %d: i4,
                 out count: i4, out held: i4, out word: i4, out rare: i4) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %zero = hw.constant 0 : i4
  %nine = hw.constant 9 : i4
  %clock = seq.to_clock %clk
  %sum = comb.add %count, %d : i4
  %next = comb.mux %en, %sum, %count : i4
  %count = seq.firreg %next clock %clock reset async %rst, %nine : i4
  %latch = llhd.sig %zero : i4
  llhd.drv %latch, %d after %now if %en : i4
  %held = llhd.prb %latch : i4
  %words = seq.firmem 0, 1, undefined, port_order : <4 x 4>
  seq.firmem.write_port %words[%a] = %d, clock %clock : <4 x 4>
  seq.firmem.write_port %words[%b] = %count, clock %clock enable %en : <4 x 4>
  %word = seq.firmem.read_port %words[%b], clock %clock : <4 x 4>
  %hidden = seq.firreg %sum clock %clock preset 5 : i4
  %rare = comb.mux %probe, %hidden, %zero : i4
  hw.output %count, %held, %word, %rare : i4, i4, i4, i4
}
hw.module @top(in %clk: i1, in %rst: i1, in %en: i1, in %a: i2, in %d: i4, out y: i4, out z: i4) {
  %false = hw.constant false
  %out:4 = hw.instance "u" @child(clk: %clk: i1, rst: %rst: i1, en: %en: i1, probe: %false: i1, a: %a: i2,
                                  b: %a: i2, d: %d: i4) -> (count: i4, held: i4, word: i4, rare: i4)
  hw.output %out#0, %out#3 : i4, i4
}"#;

fn verify_with(module: &str, fault: impl FnOnce(&mut Module)) -> Verification {
    let (mut design, options) = (Design::parse("design.mlir", DESIGN).unwrap(), Options::default());
    let tops = design.elaborate(&options).unwrap();
    let mut netlist = design.clone().synthesize_elaborated(&tops, &options).unwrap();
    fault(netlist.inner.modules.values_mut().find(|found| found.name == module).unwrap());
    design.compare_with(&netlist, &options, Effort::default()).unwrap()
}

fn in_cells(fault: fn(&mut Cell, &mut Graph)) -> Verification {
    verify_with("child", |module| {
        module.cells.values_mut().for_each(|(_, cell)| fault(cell, &mut module.graph))
    })
}

#[test]
fn a_sound_netlist_passes_and_tells_what_changed() {
    let verification = verify_with("top", |_| {});
    assert!(verification.passed());
    assert!(
        verification
            .to_string()
            .contains("saw 12 of 12 register bits and 16 of 16 memory bits change")
    );
}

#[test]
fn each_fault_in_a_cell_is_found() {
    let faults: [fn(&mut Cell, &mut Graph); 9] = [
        |cell, _| {
            if let Cell::Register(register) = cell {
                register.edge = Edge::Falling
            }
        },
        |cell, _| {
            if let Cell::Register(register) = cell {
                register.enable = Net::TRUE
            }
        },
        |cell, _| {
            if let Cell::Register(register) = cell {
                register.asynchronous.clear()
            }
        },
        |cell, _| {
            if let Cell::Register(register) = cell {
                register.start = Some(Bits::zero(4))
            }
        },
        |cell, graph| {
            if let Cell::Register(register) = cell {
                register.data = graph.not(register.data)
            }
        },
        |cell, _| {
            if let Cell::Latch(latch) = cell {
                latch.enable = Net::TRUE
            }
        },
        |cell, _| {
            if let Cell::Memory(memory) = cell {
                memory.writes.reverse()
            }
        },
        |cell, graph| {
            if let Cell::Memory(memory) = cell {
                memory.writes[0].mask = graph.number(4, 7)
            }
        },
        |cell, _| {
            if let Cell::Memory(memory) = cell {
                memory.writes[1].edge = Edge::Falling
            }
        },
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        assert_eq!(in_cells(fault).differing_module(), Some("child"), "fault {number}");
    }
}

#[test]
fn a_fault_in_the_wiring_is_found() {
    let crossed = verify_with("top", |top| {
        top.instances.values_mut().for_each(|child| child.inputs.swap(1, 2))
    });
    assert_eq!(crossed.differing_module(), Some("top"));
    let lost = verify_with("top", |top| top.ports.retain(|port| port.name != "z"));
    assert!(!lost.passed() && lost.messages().list()[0].message.contains("no output `z`"));
}

#[test]
fn a_fault_that_the_top_hides_is_found_in_its_module() {
    let verification = verify_with("child", |child| {
        let zero = child.graph.zero(4);
        child.ports.iter_mut().filter(|port| port.name == "rare").for_each(|port| port.net = zero);
    });
    assert!(verification.to_string().starts_with("1 of 2 modules agree"));
    assert!(verification.messages().list()[0].message.contains("`rare` is"));
}

#[test]
fn a_difference_names_its_register_and_its_vectors_replay() {
    let verification = in_cells(|cell, _| {
        if let Cell::Register(register) = cell {
            register.start = Some(Bits::zero(4))
        }
    });
    let expected = "the netlist of `child` differs in step 1: `hidden` is 5 in the source, and 0 in the netlist";
    assert_eq!(verification.messages().list()[0].message, expected);
    let mut text = Vec::new();
    verification.write_vectors(&mut text).unwrap();
    let options = Options { top: Some("child".into()), ..Options::default() };
    let simulation =
        crate::Simulation::new(crate::Stimulus::Vectors { name: "saved", text: &text });
    let report =
        Design::parse("design.mlir", DESIGN).unwrap().simulate(&options, simulation).unwrap();
    assert!(report.passed() && report.steps == 1);
}
