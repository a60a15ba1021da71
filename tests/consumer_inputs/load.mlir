// An asynchronous load is a level: the register follows the value for as long as the load lasts.
hw.module @load(in %clk: i1, in %load: i1, in %d: i4, out q: i4) {
  %three = hw.constant 3 : i4
  %clock = seq.to_clock %clk
  %next = comb.add %q, %three : i4
  %q = seq.firreg %next clock %clock reset async %load, %d : i4
  hw.output %q : i4
}
