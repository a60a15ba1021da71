// A child asserts on the falling edge, when enabled, what its parent assumes of the value before.
hw.module @watch(in %clk: i1, in %valid: i1, in %value: i4) {
  %bound = hw.constant 9 : i4
  %holds = comb.icmp ult %value, %bound : i4
  verif.clocked_assert %holds if %valid, negedge %clk label "in range" : i1
}
hw.module @top(in %clk: i1, in %load: i1, in %d: i4) {
  %nine = hw.constant 9 : i4
  %clock = seq.to_clock %clk
  %value = seq.firreg %d clock %clock preset 15 : i4
  %valid = seq.firreg %load clock %clock preset 0 : i1
  %small = comb.icmp ult %d, %nine : i4
  verif.clocked_assume %small if %load, posedge %clk : i1
  hw.instance "watch" @watch(clk: %clk: i1, valid: %valid: i1, value: %value: i4) -> ()
}
