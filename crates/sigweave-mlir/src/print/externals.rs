//! The external modules that a design's state elements need: one for each shape of element.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use sigweave_ir::{Body, Design, Name, Op, Parameter, Quoted, Symbol, Type};

use super::Shared;
use super::state::seq_register;
use super::unit::parameters;
use crate::element::Element;

#[derive(PartialEq, Eq, Hash)]
struct Shape {
    family: &'static str,
    verilog_name: Name,
    parameters: Vec<Parameter>,
    inputs: Vec<(Name, Type)>,
    output: Type,
}

/// In the order of their first use.
pub(super) struct Externals(IndexSet<Shape, FxBuildHasher>);

impl Shape {
    fn new(body: &Body, op: &Op, element: &Element) -> Shape {
        let declared =
            |given: &Parameter| Parameter { name: given.name, ty: given.ty, value: None };
        let inputs = element.inputs.iter().zip(&op.operands);
        Shape {
            family: element.family,
            verilog_name: Name::from(&element.verilog_name),
            parameters: element.parameters.iter().map(declared).collect(),
            inputs: inputs.map(|(name, &value)| (Name::from(name), body.ty(value))).collect(),
            output: body.ty(op.results[0]),
        }
    }
}

fn shapes(body: &Body) -> impl Iterator<Item = Shape> {
    let ops = body.walk(Body::ROOT).map(|op| &body[op]);
    ops.filter(|op| seq_register(body, op).is_none()).filter_map(|op| {
        let element = Element::of(&op.kind, &op.operands, body.ty(*op.results.first()?).width())?;
        Some(Shape::new(body, op, &element))
    })
}

fn module_name(family: &str, index: usize) -> String {
    format!("sigweave.{family}.{index}")
}

impl Externals {
    pub(super) fn new(design: &Design) -> Externals {
        let modules: Vec<_> = design.modules().collect();
        let found: Vec<_> = modules.par_iter().flat_map_iter(|unit| shapes(&unit.body)).collect();
        Externals(found.into_iter().collect())
    }

    pub(super) fn name(&self, body: &Body, op: &Op, element: &Element) -> String {
        let index = self.0.get_index_of(&Shape::new(body, op, element));
        module_name(element.family, index.expect("every element's shape was collected"))
    }

    pub(super) fn verilog_names(&self) -> Vec<Name> {
        let names: IndexSet<_, FxBuildHasher> =
            self.0.iter().map(|shape| shape.verilog_name).collect();
        names.into_iter().collect()
    }
}

impl Shared<'_> {
    pub(super) fn external_declarations(&self) -> String {
        let mut out = String::new();
        for (index, shape) in self.externals.0.iter().enumerate() {
            let name = module_name(shape.family, index);
            put!(&mut out, "hw.module.extern {}{}(", Symbol(&name), parameters(&shape.parameters));
            shape
                .inputs
                .iter()
                .for_each(|&(port, ty)| put!(&mut out, "in %{port} : {}, ", self.shown(ty)));
            let (output, verilog_name) = (self.shown(shape.output), Quoted(&shape.verilog_name));
            put!(&mut out, "out q : {output}) attributes {{verilogName = {verilog_name}}}\n");
        }
        out
    }
}
