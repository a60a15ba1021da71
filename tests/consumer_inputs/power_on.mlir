// A reset and a case that depend only on start values, which are no events in SystemVerilog.
hw.module @power_on(in %clk: i1, in %d: i4, out q: i4, out state: i2) {
  %clock = seq.to_clock %clk
  %c0 = hw.constant 0 : i2
  %c1 = hw.constant 1 : i2
  %c2 = hw.constant 2 : i2
  %c3 = hw.constant 3 : i2
  %is0 = comb.icmp eq %state, %c0 : i2
  %is1 = comb.icmp eq %state, %c1 : i2
  %is2 = comb.icmp eq %state, %c2 : i2
  %0 = comb.mux %is2, %c1, %c0 : i2
  %1 = comb.mux %is1, %c3, %0 : i2
  %next = comb.mux %is0, %c2, %1 : i2
  %state = seq.firreg %next clock %clock preset 0 : i2

  %false = hw.constant false
  %five = hw.constant 5 : i4
  %starting = seq.firreg %false clock %clock preset 1 : i1
  %sum = comb.add %q, %d : i4
  %q = seq.firreg %sum clock %clock reset async %starting, %five : i4
  hw.output %q, %state : i4, i2
}
