//! Looking at a netlist: its size, and pictures of it.

use sigweave_export::{Report, Schematic, SchematicError};
use sigweave_netlist::ModuleId;

use crate::{Error, Netlist};

impl Netlist {
    /// Cells, state and logic depth by module, totals through the hierarchy, and the clock domains.
    pub fn report(&self) -> Report {
        Report::new(&self.inner)
    }

    /// A picture of `module`, or else of the top. With a `cone`, it has only the logic that feeds
    /// that signal, back to the registers.
    pub fn schematic(&self, module: Option<&str>, cone: Option<&str>) -> Result<Schematic, Error> {
        let id = self.find_module(module)?;
        let name = self.inner.modules[id].name;
        if self.inner.modules[id].black_box {
            return Err(Error::unusable(format!(
                "`{name}` is a black box, so there is nothing to draw"
            )));
        }
        Schematic::new(&self.inner, id, cone).map_err(|error| match (&error, cone) {
            (SchematicError::NoSuchSignal { known }, Some(signal)) => {
                Error::unknown_name("signal", signal, known.iter().map(String::as_str))
            }
            (_, Some(signal)) => Error::Unusable {
                message: format!("cannot draw the cone of `{signal}`: {error}"),
                help: Some("give --cone a signal that is nearer to the registers".to_owned()),
            },
            (_, None) => Error::Unusable {
                message: format!("cannot draw `{name}`: {error}"),
                help: Some("draw the logic behind one signal with --cone SIGNAL".to_owned()),
            },
        })
    }

    fn find_module(&self, name: Option<&str>) -> Result<ModuleId, Error> {
        let modules = &self.inner.modules;
        match (name, &self.inner.tops[..]) {
            (None, &[top]) => Ok(top),
            (None, _) => Err(Error::Unusable {
                message: "the design has several tops".to_owned(),
                help: Some("pick a module with --module".to_owned()),
            }),
            (Some(name), _) => {
                (modules.keys().find(|&id| modules[id].name == name)).ok_or_else(|| {
                    Error::unknown_name(
                        "module",
                        name,
                        modules.values().map(|module| module.name.as_str()),
                    )
                })
            }
        }
    }
}
