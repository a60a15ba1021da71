use serde_json::{Value, json};
use sigweave_ir::{BinaryOp, Bits, Control, Loc, ParamExpr, Parameter, Predicate, Type};
use sigweave_netlist::{Cell, Module, ModuleId, Net, Netlist, Register, Reset, ResetOrder};

use crate::{Build, module, netlist, plain, text};

fn modules(netlist: &Netlist) -> Value {
    let json = text(|out| sigweave_export::write_json(netlist, out));
    serde_json::from_str::<Value>(&json).unwrap()["modules"].take()
}

fn written(module: Module) -> Value {
    modules(&netlist([module]))["top"].take()
}

fn cells(module: &Value) -> Vec<&Value> {
    module["cells"].as_object().unwrap().values().collect()
}

fn types(module: &Value) -> Vec<&str> {
    cells(module).into_iter().map(|cell| cell["type"].as_str().unwrap()).collect()
}

/// The cells of a register on inverted controls, after `change` has given it some of them.
fn register_cells(change: impl FnOnce(&mut Register, [Net; 3], Net)) -> String {
    let mut top = module("top");
    let (clock, data) = (top.input("clk", 1), top.input("d", 4));
    let controls = ["a", "b", "c"].map(|name| top.input(name, 1)).map(|net| top.graph.not(net));
    let mut register = plain(top.graph.not(clock), data);
    change(&mut register, controls, top.graph.zero(4));
    let q = top.register(register);
    top.output("q", q);
    let top = written(top);
    let parameters = cells(&top).last().unwrap()["parameters"].as_object().unwrap();
    for (name, value) in parameters.iter().filter(|(name, _)| name.ends_with("POLARITY")) {
        assert_eq!(value, &json!(u8::from(name == "SET_POLARITY")), "{name}");
    }
    types(&top).join(" ")
}

#[test]
fn a_register_takes_the_cell_of_its_controls_and_no_inverter() {
    let reset = |active, order| Some(Reset { active, value: Bits::zero(4), order });
    let (over, under) = (ResetOrder::OverEnable, ResetOrder::UnderEnable);
    let load = |active, value| Control { active, value };
    assert_eq!(register_cells(|_, _, _| {}), "$dff");
    assert_eq!(register_cells(|r, [a, ..], _| r.enable = a), "$dffe");
    assert_eq!(register_cells(|r, [a, ..], _| r.reset = reset(a, under)), "$sdff");
    assert_eq!(
        register_cells(|r, [a, b, _], _| (r.enable, r.reset) = (a, reset(b, over))),
        "$sdffe"
    );
    assert_eq!(
        register_cells(|r, [a, b, _], _| (r.enable, r.reset) = (a, reset(b, under))),
        "$sdffce"
    );
    assert_eq!(register_cells(|r, [a, ..], zero| r.asynchronous.push(load(a, zero))), "$adff");
    assert_eq!(register_cells(|r, [a, ..], _| r.asynchronous.push(load(a, r.data))), "$aldff");
    let both = register_cells(|r, [a, b, c], zero| {
        (r.enable, r.reset, r.asynchronous) = (a, reset(b, over), vec![load(c, zero)]);
    });
    assert_eq!(both, "$mux $mux $adffe");
    let two =
        register_cells(|r, [a, b, _], zero| r.asynchronous = vec![load(a, zero), load(b, r.data)]);
    assert_eq!(two, "$mux $mux $mux $mux $dffsr $dffsr $dffsr $dffsr");
}

#[test]
fn each_start_bit_is_on_the_first_port_that_holds_it_or_on_the_last_name() {
    let mut top = module("top");
    let (clock, data) = (top.input("clk", 1), top.input("d", 4));
    let q = top.register(plain(clock, data));
    let (high, top_two) = (top.graph.bit(q, 3), top.graph.slice(q, 2, 2));
    let twice = top.graph.concat([high, clock, high]);
    top.output("twice", twice);
    top.output("top_two", top_two);
    top.signal("q", q);
    top.signal("alias", q);
    let json = text(|out| sigweave_export::write_json(&netlist([top.clone()]), out));
    assert!(json.find("\"alias\"") < json.find("\"q\""));
    let names = &written(top)["netnames"];
    let starts =
        ["twice", "top_two", "q", "alias"].map(|name| names[name]["attributes"]["init"].as_str());
    assert_eq!(starts, [Some("xx1"), Some("x1"), Some("xx00"), None]);
}

#[test]
fn an_inversion_joins_a_comparison_only_if_that_saves_a_cell() {
    let mut top = module("top");
    let (a, b) = (top.input("a", 4), top.input("b", 4));
    let unequal = top.graph.predicate(Predicate::Ne, a, b);
    top.output("unequal", unequal);
    assert_eq!(types(&written(top.clone())), ["$ne"]);
    let equal = top.graph.equal(a, b);
    top.output("equal", equal);
    assert_eq!(types(&written(top)), ["$eq", "$not"]);
}

#[test]
fn operands_lose_their_padding_and_only_a_divisor_that_can_be_zero_is_guarded() {
    let mut top = module("top");
    let [a, b] = [("a", 3), ("b", 5)].map(|(name, width)| top.input(name, width));
    let [a, b] = [a, b].map(|net| top.graph.resize(net, 16, true));
    let (product, seven) = (top.graph.binary(BinaryOp::Mul, a, b), top.graph.number(16, 7));
    let quotient = top.graph.binary(BinaryOp::DivU, product, seven);
    top.output("y", quotient);
    let unguarded = written(top.clone());
    assert_eq!(types(&unguarded), ["$mul", "$div"]);
    let parameters =
        json!({"A_SIGNED": 1, "B_SIGNED": 1, "A_WIDTH": 3, "B_WIDTH": 5, "Y_WIDTH": 16});
    assert_eq!(cells(&unguarded)[0]["parameters"], parameters);
    top.ports.last_mut().unwrap().net = top.graph.binary(BinaryOp::ModU, seven, b);
    assert_eq!(types(&written(top)), ["$ne", "$mux", "$mod"]);
}

#[test]
fn legal_ports_keep_their_names_and_dropped_bits_are_unknown() {
    let mut top = module("top");
    let [first, ..] = ["a b", "a_b", "$c", "ö"].map(|name| top.input(name, 1));
    let dropped = top.add_cell(Cell::Dropped, 2, Loc::NONE).1;
    let partly = top.graph.concat([first, dropped]);
    top.signal("a_b", partly);
    top.signal("gone", dropped);
    let top = written(top);
    let names: Vec<&String> = top["netnames"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["\\$c", "a_b", "a_b_1", "a_b_2", "u00f6"]);
    assert_eq!(top["ports"]["a_b"]["bits"], json!([3]));
    assert_eq!(top["netnames"]["a_b_2"]["bits"], json!([2, "x", "x"]));
}

#[test]
fn a_black_box_is_defined_unless_it_gets_parameters() {
    let boxes = ["plain", "tuned"].map(|name| Module { black_box: true, ..module(name) });
    let mut top = module("top");
    top.instance(ModuleId::from_u32(0), &[]);
    let values = [
        ("A", ParamExpr::Integer(Bits::from_u64(3, 6))),
        ("B", ParamExpr::Text("10".into())),
        ("C", ParamExpr::Opaque("1.500000e+00 : f64".into())),
    ];
    let parameter = |(name, value): (&str, _)| Parameter {
        name: name.into(),
        ty: Type::int(3),
        value: Some(value),
    };
    top.instance(ModuleId::from_u32(1), &[]).parameters = values.map(parameter).to_vec();
    let netlist = netlist(boxes.into_iter().chain([top]));
    let modules = modules(&netlist);
    assert_eq!(
        (&modules["plain"]["attributes"], &modules["tuned"]),
        (&json!({"blackbox": 1}), &Value::Null)
    );
    assert_eq!(
        modules["top"]["cells"]["child_1"]["parameters"],
        json!({"A": "110", "B": "10 ", "C": "1.5"})
    );
    let verilog = text(|out| sigweave_export::write_verilog(&netlist, out));
    assert!(verilog.contains(r#"tuned #(.A(3'd6), .B("10"), .C(1.5)) child_1 ("#), "{verilog}");
    assert!(verilog.contains("`ifdef SIGWEAVE_STUBS\n(* blackbox *)\nmodule tuned"), "{verilog}");
}

#[test]
fn black_boxes_of_one_name_keep_it_and_a_defined_module_gives_way() {
    let mut all =
        [false, true, true].map(|black_box| Module { black_box, ..module("cell") }).to_vec();
    let mut top = module("top");
    (0..3).for_each(|id| _ = top.instance(ModuleId::from_u32(id), &[]));
    all.push(top);
    let netlist = netlist(all);
    let modules = modules(&netlist);
    assert_eq!(types(&modules["top"]), ["cell_1", "cell", "cell"]);
    assert_eq!(modules.as_object().unwrap().keys().collect::<Vec<_>>(), ["cell_1", "top"]);
    let core = sigweave_export::to_core(&netlist).unwrap();
    let outside = core.modules().map(|unit| unit.external_name.unwrap_or(unit.name).as_str());
    assert_eq!(outside.collect::<Vec<_>>(), ["cell_1", "cell", "cell", "top"]);
}
