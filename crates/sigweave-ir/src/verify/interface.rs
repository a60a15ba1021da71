//! Ports and parameters, and the operations that name another unit.

use rustc_hash::FxHashSet;

use super::shapes::bounded;
use super::{Check, Checker, require};
use crate::{Instance, Name, Op, ParamExpr, ParamOp, Port, Unit, UnitKind, Value};

impl Checker<'_> {
    pub(super) fn check_ports(&self) -> Check {
        let unit = self.unit;
        unit.ports.iter().try_for_each(|port| bounded(port.ty))?;
        if unit.kind == UnitKind::GlobalSignal {
            return require(
                unit.ports.len() == 1 && unit.outputs().count() == 1,
                "a global signal has one type",
            );
        }
        let mut names = FxHashSet::default();
        match unit.parameters.iter().find(|parameter| !names.insert(parameter.name)) {
            Some(repeated) => Err(format!("two parameters are named `{}`", repeated.name)),
            None => Ok(()),
        }
    }

    fn named_unit(&self, name: Name, kinds: &[UnitKind], what: &str) -> Result<&Unit, String> {
        match self.design.units.get(&name) {
            Some(unit) if kinds.contains(&unit.kind) => Ok(unit),
            Some(_) => Err(format!("`@{name}` is not a {what}")),
            None => Err(format!("the {what} `@{name}` is not defined")),
        }
    }

    pub(super) fn check_call(&self, op: &Op, callee: Name) -> Check {
        self.check_connections(
            op,
            self.named_unit(callee, &[UnitKind::Function, UnitKind::Coroutine], "function")?,
        )
    }

    pub(super) fn check_global(&self, result: Value, name: Name) -> Check {
        let global = self.named_unit(name, &[UnitKind::GlobalSignal], "global signal")?;
        let target = self.target(result)?;
        global.ports.iter().try_for_each(|port| self.same(target, port.ty))
    }

    pub(super) fn check_instance(&self, op: &Op, instance: &Instance) -> Check {
        let module = self.named_unit(instance.module, &[UnitKind::Module], "module")?;
        let name = module.name;
        for argument in &instance.parameters {
            let declared = module.parameters.iter().find(|declared| declared.name == argument.name);
            let declared = declared
                .ok_or_else(|| format!("`@{name}` has no parameter `{}`", argument.name))?;
            self.same(argument.ty, declared.ty)?;
            argument.value.iter().try_for_each(|value| self.check_expression(value))?;
        }
        for declared in module.parameters.iter().filter(|declared| declared.value.is_none()) {
            if !instance
                .parameters
                .iter()
                .any(|given| given.name == declared.name && given.value.is_some())
            {
                return Err(format!(
                    "the parameter `{}` of `@{name}` needs a value",
                    declared.name
                ));
            }
        }
        self.check_connections(op, module)
    }

    fn check_connections(&self, op: &Op, unit: &Unit) -> Check {
        let (inputs, outputs) = (unit.inputs().count(), unit.outputs().count());
        if (inputs, outputs) != (op.operands.len(), op.results.len()) {
            return Err(format!("`@{}` takes {inputs} values and gives {outputs}", unit.name));
        }
        // The type of a parametric port is only known once the module is specialised.
        let connect = |(port, &value): (&Port, &Value)| {
            let check = if port.ty.is_parametric() { Ok(()) } else { self.is(value, port.ty) };
            check.map_err(|problem| format!("`{}` of `@{}`: {problem}", port.name, unit.name))
        };
        unit.inputs().zip(&op.operands).chain(unit.outputs().zip(&op.results)).try_for_each(connect)
    }

    pub(super) fn check_expression(&self, expression: &ParamExpr) -> Check {
        let mut pending = vec![expression];
        while let Some(expression) = pending.pop() {
            match expression {
                ParamExpr::Parameter(name)
                    if !self.unit.parameters.iter().any(|known| known.name == *name) =>
                {
                    return Err(format!("the module has no parameter `{name}`"));
                }
                ParamExpr::Apply(operator, operands) => {
                    let fits = match operator {
                        ParamOp::CeilLog2 => operands.len() == 1,
                        ParamOp::Binary(binary) if !binary.is_commutative() => operands.len() == 2,
                        _ => !operands.is_empty(),
                    };
                    require(fits, "an operator over parameters has the wrong number of operands")?;
                    pending.extend(operands);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
