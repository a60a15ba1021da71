// Operations that are not logic.
hw.type_scope @types {
  hw.typedecl @byte : i8 // a comment with a } in it
}

hw.module @reports(in %e : i1, in %clk : i1, in %f : i1, in %i : i32, in %m : !hw.array<8xi8>) {
  %0 = ltl.delay %e, 1, 0 : i1
  %1 = ltl.implication %e, %0 : i1, !ltl.sequence
  verif.clocked_assert %1 if %f, negedge %clk label "if } \22" : !ltl.property
  verif.cover %e : i1
  dbg.variable "i", %i : i32
  %opaque = builtin.unrealized_conversion_cast %i : i32 to i4
  llhd.process {
    %name = sim.string.literal "a.mem"
    %2 = sim.sv.readmem %name, %m start = %i slice[%i, %i] {dimDescending = array<i1: true>, dimLows = array<i64: -2>, isBinary = true} : !hw.array<8xi8>
    %3 = sim.fmt.hex %i, isUpper true specifierWidth 4 : i32
    %4 = sim.fmt.dec %i isLeftAligned true signed : i32
    %5 = sim.fmt.literal "%d\0A"
    %half = arith.constant 5.000000e-01 : f64
    %6 = arith.uitofp %i : i32 to f64
    %7 = arith.mulf %6, %half : f64
    %8 = sim.fmt.flt %7 fracDigits 1 : f64
    %9 = sim.fmt.concat (%3, %4, %5, %8)
    sim.proc.print %9
    sim.terminate failure, quiet
    llhd.halt
  }
}
