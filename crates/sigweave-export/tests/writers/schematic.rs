use sigweave_export::{Schematic, SchematicError};
use sigweave_netlist::Netlist;

use crate::{Build, chain, netlist, plain, text};

/// A long chain that feeds the register `<"&>`, which feeds the output `inverse`.
fn design() -> Netlist {
    let mut top = chain("<top>", 300);
    let (clock, long) = (top.input("clk", 1), top.ports[1].net);
    let data = top.graph.slice(long, 0, 4);
    let held = top.register(plain(clock, data));
    top.signal("<\"&>", held);
    let inverse = top.graph.not(held);
    top.output("inverse", inverse);
    netlist([top])
}

#[test]
fn a_cone_ends_at_registers_and_its_text_is_escaped() {
    let netlist = design();
    let schematic = Schematic::new(&netlist, netlist.tops[0], Some("inverse")).unwrap();
    for picture in [text(|out| schematic.write_svg(out)), text(|out| schematic.write_dot(out))] {
        assert!(
            picture.contains("&lt;&quot;&amp;&gt;") && picture.contains("inverse in &lt;top&gt;")
        );
        assert!(!picture.contains("<top>") && !picture.contains("clk"), "{picture}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let netlist = design();
    let refusal = |cone| Schematic::new(&netlist, netlist.tops[0], cone).unwrap_err();
    assert!(matches!(refusal(None), SchematicError::TooBig));
    assert!(matches!(refusal(Some("<\"&>")), SchematicError::TooBig));
    assert!(matches!(refusal(Some("absent")), SchematicError::NoSuchSignal { .. }));
}
