//! Reports and schematics of the examples.

use std::path::{Path, PathBuf};

use sigweave::{Design, Error, Netlist, Options};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn example(name: &str) -> Netlist {
    let design = Design::read(&[in_project(&format!("examples/hdl/{name}.mlir"))]).unwrap();
    design.synthesize(&Options::default()).unwrap()
}

#[test]
fn the_schematic_in_the_manual_is_current() {
    let mut svg = Vec::new();
    let schematic = example("buffered_uart").schematic(Some("byte_queue"), None).unwrap();
    schematic.write_svg(&mut svg).unwrap();
    let saved = std::fs::read(in_project("docs/schematic.svg")).unwrap();
    assert!(svg == saved, "draw docs/schematic.svg again, with the command in docs/commands.md");
}

#[test]
fn a_report_counts_every_instance() {
    let report = example("packet_router").report();
    let copies: Vec<_> = report.modules.iter().map(|module| (module.name, module.copies)).collect();
    assert_eq!(copies, [("packet_router", 1), ("round_robin", 4)]);
    // Each exit has `valid`, eight bits of `payload`, and its arbiter's two bits of `last`.
    assert_eq!(report.total.register_bits, 4 * (1 + 8 + 2));
    let domains: Vec<_> = report.clock_domains.iter().map(|d| (&*d.clock, d.rising_bits)).collect();
    assert_eq!(domains, [("clk", 44)]);
}

#[test]
fn a_misspelled_module_or_signal_gets_a_suggestion() {
    let netlist = example("buffered_uart");
    for (module, cone, meant) in
        [(Some("byte_que"), None, "byte_queue"), (None, Some("shiftr"), "shifter")]
    {
        let Err(Error::Unusable { help, .. }) = netlist.schematic(module, cone) else {
            panic!("it was drawn");
        };
        assert_eq!(help, Some(format!("did you mean `{meant}`?")));
    }
}
