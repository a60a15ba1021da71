//! What reads each net of a module.

use cranelift_entity::SecondaryMap;
use sigweave_netlist::{Cell, InstanceId, Module, Net};

#[derive(Clone, Copy)]
pub(crate) enum User {
    /// Operand number `position` of a node.
    Node {
        net: Net,
        position: usize,
    },
    /// The cell of this leaf.
    Cell(Net),
    Output(u32),
    Instance {
        instance: InstanceId,
        input: usize,
    },
}

/// Logic that reaches no cell, port or instance is left out.
pub(crate) struct Users {
    users: SecondaryMap<Net, Vec<User>>,
    /// The leaf of each output of each instance.
    pub(crate) instance_outputs: SecondaryMap<InstanceId, Vec<Net>>,
}

impl Users {
    pub(crate) fn new(module: &Module) -> Users {
        let mut users: SecondaryMap<Net, Vec<User>> = SecondaryMap::new();
        let mut instance_outputs: SecondaryMap<InstanceId, Vec<Net>> = SecondaryMap::new();
        for (net, cell) in module.cells.values() {
            cell.for_each_input(|input| users[input].push(User::Cell(*net)));
            if let Cell::InstanceOutput { instance, .. } = *cell {
                instance_outputs[instance].push(*net);
            }
        }
        module
            .outputs()
            .zip(0..)
            .for_each(|(port, output)| users[port.net].push(User::Output(output)));
        for (instance, cell) in &module.instances {
            cell.inputs
                .iter()
                .enumerate()
                .for_each(|(input, &net)| users[net].push(User::Instance { instance, input }));
        }
        for net in module.graph.nets().rev() {
            if !users[net].is_empty() {
                let operands = module.graph.operands(net).iter().enumerate();
                operands.for_each(|(position, &operand)| {
                    users[operand].push(User::Node { net, position })
                });
            }
        }
        Users { users, instance_outputs }
    }

    pub(crate) fn of(&self, net: Net) -> &[User] {
        &self.users[net]
    }
}
