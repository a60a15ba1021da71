//! The tables of a graph, and the sharing of equal nodes.

use std::hash::BuildHasher;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use sigweave_ir::{BinaryOp, Bits, Loc};

use crate::{ConstantId, Leaf, Operator};

/// A vector of bits in a [`Graph`]. A net is always greater than its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Net(u32);
entity_impl!(Net, "n");

impl Net {
    /// The constant with no bits.
    pub const EMPTY: Net = Net(0);
    pub const FALSE: Net = Net(1);
    pub const TRUE: Net = Net(2);
}

impl Default for Net {
    fn default() -> Net {
        Net::EMPTY
    }
}

impl From<bool> for Net {
    fn from(value: bool) -> Net {
        if value { Net::TRUE } else { Net::FALSE }
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    operator: Operator,
    width: u32,
    first_operand: u32,
    operand_count: u32,
    loc: Loc,
    /// The first node that has this one as its greatest operand, or [`Net::EMPTY`].
    first_user: Net,
}

#[derive(Clone, Debug)]
pub struct Graph {
    nodes: PrimaryMap<Net, Node>,
    operands: Vec<Net>,
    /// Beside each operand, the sum of the widths of the node's operands before it.
    lows: Vec<u32>,
    constants: Vec<Bits>,
    /// Each node that is no `first_user`, with its hash, so that the table grows without looking at
    /// the nodes.
    shared: HashTable<(u32, Net)>,
    work: u64,
    loc: Loc,
}

/// What a new node of logic counts for as work, by the memory that it keeps.
const WORK_PER_NODE: u64 = 8;

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Default for Graph {
    fn default() -> Graph {
        Graph::with_capacity(0)
    }
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Graph {
        let mut graph = Graph {
            nodes: PrimaryMap::with_capacity(nodes),
            operands: Vec::with_capacity(2 * nodes),
            lows: Vec::with_capacity(2 * nodes),
            constants: Vec::new(),
            shared: HashTable::with_capacity(nodes / 2),
            work: 0,
            loc: Loc::NONE,
        };
        for bits in [Bits::zero(0), Bits::zero(1), Bits::ones(1)] {
            graph.add_constant(bits);
        }
        graph
    }

    /// Every net, operands first.
    pub fn nets(&self) -> impl DoubleEndedIterator<Item = Net> + ExactSizeIterator + use<> {
        self.nodes.keys()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Grows with the time and the memory that building has taken: by operands, by words of constants,
    /// and by new logic.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Gives the nodes that are made from now on this place in the source.
    #[inline]
    pub fn locate(&mut self, loc: Loc) {
        self.loc = loc;
    }

    #[inline]
    pub fn loc(&self, net: Net) -> Loc {
        self.nodes[net].loc
    }

    #[inline]
    pub fn width(&self, net: Net) -> u32 {
        self.nodes[net].width
    }

    #[inline]
    pub fn operator(&self, net: Net) -> Operator {
        self.nodes[net].operator
    }

    #[inline]
    pub fn operands(&self, net: Net) -> &[Net] {
        let node = &self.nodes[net];
        &self.operands[node.first_operand as usize..][..node.operand_count as usize]
    }

    #[inline]
    pub fn view(&self, net: Net) -> (Operator, &[Net]) {
        (self.operator(net), self.operands(net))
    }

    /// The lowest bit of each part of a concatenation.
    #[inline]
    pub fn part_offsets(&self, net: Net) -> &[u32] {
        let node = &self.nodes[net];
        &self.lows[node.first_operand as usize..][..node.operand_count as usize]
    }

    #[inline]
    pub fn as_constant(&self, net: Net) -> Option<&Bits> {
        match self.operator(net) {
            Operator::Constant(id) => Some(&self.constants[id.0 as usize]),
            _ => None,
        }
    }

    #[inline]
    pub fn as_leaf(&self, net: Net) -> Option<Leaf> {
        match self.operator(net) {
            Operator::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    #[inline]
    pub fn is_constant(&self, net: Net) -> bool {
        matches!(self.operator(net), Operator::Constant(_))
    }

    pub fn is_zero(&self, net: Net) -> bool {
        self.as_constant(net).is_some_and(Bits::is_zero)
    }

    pub fn is_ones(&self, net: Net) -> bool {
        self.as_constant(net).is_some_and(Bits::is_ones)
    }

    pub fn constant(&mut self, bits: Bits) -> Net {
        match bits.width() {
            0 => Net::EMPTY,
            1 => bits.bit(0).into(),
            _ => self.add_constant(bits),
        }
    }

    pub fn zero(&mut self, width: u32) -> Net {
        self.constant(Bits::zero(width))
    }

    pub fn ones(&mut self, width: u32) -> Net {
        self.constant(Bits::ones(width))
    }

    /// The low `width` bits of `value`.
    pub fn number(&mut self, width: u32, value: u64) -> Net {
        self.constant(Bits::from_u64(width, value))
    }

    pub fn leaf(&mut self, leaf: Leaf, width: u32) -> Net {
        if width == 0 { Net::EMPTY } else { self.intern(Operator::Leaf(leaf), width, &[]) }
    }

    /// Builds a node like another, of `width` bits, over new operands. Constants and leaves have no
    /// operands, so they are only valid in the graph that they came from.
    pub fn apply(&mut self, operator: Operator, width: u32, operands: &[Net]) -> Net {
        match (operator, operands) {
            (Operator::Slice { low }, &[whole]) => self.slice(whole, low, width),
            (Operator::Concat, parts) => self.concat(parts.iter().copied()),
            (Operator::Not, &[a]) => self.not(a),
            (Operator::Binary(op), &[a, b]) => self.binary(op, a, b),
            (Operator::Compare(comparison), &[a, b]) => self.compare(comparison, a, b),
            (Operator::Parity, &[a]) => self.parity(a),
            (Operator::Mux, &[select, yes, no]) => self.mux(select, yes, no),
            (Operator::OneHot, &[default, ref arms @ ..]) => {
                self.one_hot(default, arms.as_chunks().0)
            }
            (Operator::Index, &[array, index]) => self.index(array, index, width),
            (Operator::Constant(id), _) => self.constant(self.constants[id.0 as usize].clone()),
            _ => self.intern(operator, width, operands),
        }
    }

    /// The nets that `roots` depend on, themselves included, operands first. The walk does not go on
    /// to a net that `within` turns down.
    pub fn cone(
        &self,
        roots: impl IntoIterator<Item = Net>,
        mut within: impl FnMut(Net) -> bool,
    ) -> Vec<Net> {
        let mut seen = FxHashSet::default();
        let mut admit = |net: &Net| within(*net) && seen.insert(*net);
        let mut cone: Vec<Net> = roots.into_iter().filter(&mut admit).collect();
        let mut next = 0;
        while let Some(&net) = cone.get(next) {
            cone.extend(self.operands(net).iter().copied().filter(&mut admit));
            next += 1;
        }
        cone.sort_unstable();
        cone
    }

    /// Keeps the nets that `keep` accepts, which must include their operands, and renames the leaves.
    /// Gives each old net's new number, at the old one's index.
    pub fn retain(
        &mut self,
        keep: impl Fn(Net) -> bool,
        mut rename: impl FnMut(Leaf) -> Leaf,
    ) -> Vec<Net> {
        let mut kept = Graph::with_capacity(self.nets().filter(|&net| keep(net)).count() + 3);
        let mut moved = vec![Net::EMPTY; self.size()];
        let mut operands = Vec::new();
        for net in self.nets().filter(|&net| net <= Net::TRUE || keep(net)) {
            let Node { operator, width, loc, .. } = self.nodes[net];
            kept.locate(loc);
            operands.clear();
            operands.extend(self.operands(net).iter().map(|operand| moved[operand.index()]));
            moved[net.index()] = match operator {
                Operator::Constant(id) => {
                    kept.add_constant(std::mem::take(&mut self.constants[id.0 as usize]))
                }
                Operator::Leaf(leaf) => kept.leaf(rename(leaf), width),
                _ => kept.intern(operator, width, &operands),
            };
        }
        *self = kept;
        moved
    }

    /// The folded constant, if the one or two operands are constants.
    pub(crate) fn fold(&mut self, operator: Operator, width: u32, operands: &[Net]) -> Option<Net> {
        let (&first, rest) = operands.split_first()?;
        let (a, b) = (self.as_constant(first)?, self.as_constant(*rest.first().unwrap_or(&first))?);
        let bits = operator.evaluate(width, &[a, b][..operands.len()])?;
        if matches!(operator, Operator::Binary(op) if !op.is_bitwise() && !op.is_shift() && op != BinaryOp::Add)
        {
            self.work += (bits.words().len() as u64).pow(2) / 64;
        }
        Some(self.constant(bits))
    }

    /// The node exactly as given, shared with an equal one.
    ///
    /// Most nodes are the first to use a net that was just made. They are found through that net,
    /// which is still in the cache, while a look into the table of a large graph is a miss.
    pub(crate) fn intern(&mut self, operator: Operator, width: u32, operands: &[Net]) -> Net {
        self.work += operands.len() as u64;
        let same = |graph: &Graph, net| {
            let (node, own) = (&graph.nodes[net], graph.operands(net));
            (node.operator, node.width) == (operator, width) && own.iter().eq(operands)
        };
        if let Some(&newest) = operands.iter().max() {
            let first_user = self.nodes[newest].first_user;
            if first_user == Net::EMPTY {
                self.nodes[newest].first_user = self.nodes.next_key();
                return self.add(operator, width, operands);
            } else if same(self, first_user) {
                return first_user;
            }
        }
        let hash = FxBuildHasher.hash_one((operator, width, operands)) as u32;
        let known = self.find(hash, |net| same(self, net));
        known.unwrap_or_else(|| self.add_to_table(hash, operator, width, operands))
    }

    fn add_constant(&mut self, bits: Bits) -> Net {
        self.work += bits.words().len() as u64;
        let hash = FxBuildHasher.hash_one(&bits) as u32;
        self.find(hash, |net| self.as_constant(net) == Some(&bits)).unwrap_or_else(|| {
            let (id, width) = (ConstantId(self.constants.len() as u32), bits.width());
            self.constants.push(bits);
            self.add_to_table(hash, Operator::Constant(id), width, &[])
        })
    }

    fn find(&self, hash: u32, same: impl Fn(Net) -> bool) -> Option<Net> {
        let found = self.shared.find(spread(hash), |&(other, net)| other == hash && same(net));
        found.map(|&(_, net)| net)
    }

    fn add_to_table(&mut self, hash: u32, operator: Operator, width: u32, operands: &[Net]) -> Net {
        let net = self.add(operator, width, operands);
        self.shared.insert_unique(spread(hash), (hash, net), |&(hash, _)| spread(hash));
        net
    }

    fn add(&mut self, operator: Operator, width: u32, operands: &[Net]) -> Net {
        self.work += if operands.is_empty() { 0 } else { WORK_PER_NODE };
        let first_operand = self.operands.len() as u32;
        let mut low = 0u32;
        for &operand in operands {
            debug_assert!(operand.index() < self.nodes.len());
            self.operands.push(operand);
            self.lows.push(low);
            low = low.wrapping_add(self.width(operand));
        }
        let (operand_count, loc, first_user) = (operands.len() as u32, self.loc, Net::EMPTY);
        self.nodes.push(Node { operator, width, first_operand, operand_count, loc, first_user })
    }
}
