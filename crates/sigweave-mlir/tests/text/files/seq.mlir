// Clocks, registers and memories.
hw.module @state(in %clk : i1, in %e : i1, in %d : i8, in %a : i2, in %p : !hw.struct<x: i1, y: i2>) {
  %c = seq.to_clock %clk
  %k = hw.constant 5 : i8
  %0 = seq.from_clock %c
  %1 = seq.clock_inv %c
  %2 = seq.clock_div %c by 2
  %3 = seq.clock_gate %c, %e, %0
  %4 = seq.const_clock high
  %5 = seq.clock_mux %e, %c, %4
  %start = seq.initial() {
    %one = hw.constant 1 : i8
    seq.yield %one : i8
  } : () -> !seq.immutable<i8>
  %6 = seq.from_immutable %start : (!seq.immutable<i8>) -> i8
  %preset = seq.firreg %d clock %c sym @s reset async %e, %k preset 200 {note} : i8
  %loaded = seq.firreg %d clock %c reset async %e, %d : i8
  %7 = seq.firreg %p clock %c reset sync %e, %p preset 5 {name = "a pair"} : !hw.struct<x: i1, y: i2>
  %8 = seq.compreg.ce name "n n" %d, %c, %e reset %0, %k initial %start : i8
  %enabled = seq.compreg.ce %d, %c, %e : i8
  %9 = seq.compreg %d, %c reset %e, %k : i8
  %mem = seq.firmem name "m m" 1, 1, new, port_order : <4 x 8, mask 2>
  %10 = seq.firmem.read_port %mem[%a], clock %c enable %e : <4 x 8, mask 2>
  seq.firmem.write_port %mem[%a] = %d, clock %c mask %a : <4 x 8, mask 2>, i2
  %11 = seq.firmem.read_write_port %mem[%a] = %d if %0, clock %c enable %e mask %a : <4 x 8, mask 2>, i2
}
