//! Bounds that keep time, memory and stack finite on any input.

/// The limits that a user can raise. The associated constants are the fixed ones.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Iterations of one loop whose end depends on data.
    pub unroll: u32,
    /// The work of one process: of unrolling its loops and calls, or of simulating it up to a wait.
    pub steps: u64,
    /// Calls in progress at once.
    pub recursion: u32,
    /// Specialisations of parametric modules.
    pub specialisations: u32,
    /// Cells and instances in a flattened design.
    pub flattened_cells: u64,
}

impl Limits {
    /// Regions, types, attributes or locations inside one another.
    pub const NESTING: u32 = 256;
    /// Bits in an integer. MLIR has the same limit.
    pub const INTEGER_WIDTH: u32 = (1 << 24) - 1;
    /// Bits in an array, a struct or a union.
    pub const AGGREGATE_WIDTH: u32 = 1 << 28;
    /// Types in one type, once its aliases are spelled out.
    pub const TYPE_SIZE: u64 = 1 << 16;
    /// Bytes that a file's constants and aliases may take when spelled out, beyond 16 times its size.
    pub const EXPANSION: u64 = 1 << 28;
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            unroll: 4096,
            steps: 40_000_000,
            recursion: 256,
            specialisations: 10_000,
            flattened_cells: 10_000_000,
        }
    }
}
