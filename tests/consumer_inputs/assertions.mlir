// A counter that wraps after 9, so it stays below 10. With a bound of 9 the assertion is false.
hw.module @assertions(in %clk: i1, in %step: i4, out count: i4) {
  %zero = hw.constant 0 : i4
  %two = hw.constant 2 : i4
  %last = hw.constant 9 : i4
  %bound = hw.constant 10 : i4
  %clock = seq.to_clock %clk
  %wraps = comb.icmp eq %count, %last : i4
  %sum = comb.add %count, %step : i4
  %next = comb.mux %wraps, %zero, %sum : i4
  %count = seq.firreg %next clock %clock preset 0 : i4

  %small = comb.icmp ult %step, %two : i4
  verif.assume %small : i1
  %below = comb.icmp ult %count, %bound : i4
  verif.clocked_assert %below, posedge %clk label "stays below" : i1
  // A falling edge brings the macros for event simulators, which a proof must not see.
  %falling = seq.clock_inv %clock
  %toggled = comb.xor %first, %last : i4
  %first = seq.firreg %toggled clock %falling preset 0 : i4
  %flipped = comb.xor %second, %last : i4
  %second = seq.firreg %flipped clock %falling preset 9 : i4
  %alike = comb.icmp ne %first, %second : i4
  verif.assert %alike : i1
  hw.output %count : i4
}
