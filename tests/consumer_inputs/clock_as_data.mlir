// A clock that also feeds what it loads, through logic that takes an event simulator some time.
hw.module @clock_as_data(in %clk: i1, in %d: i8, out q: i8) {
  %clock = seq.to_clock %clk
  %high = comb.replicate %clk : (i1) -> i8
  %masked = comb.and %high, %d : i8
  %square = comb.mul %masked, %masked : i8
  %next = comb.add %square, %masked : i8
  %q = seq.firreg %next clock %clock preset 0 : i8
  hw.output %q : i8
}
