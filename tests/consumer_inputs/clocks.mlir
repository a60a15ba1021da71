// Gated, divided and rippling clocks, which sample logic that changes on the edge that makes them.
hw.module @sampler(in %clk: i1, in %d: i8, out q: i8) {
  %clock = seq.to_clock %clk
  %next = comb.add %q, %d : i8
  %q = seq.firreg %next clock %clock preset 7 : i8
  hw.output %q : i8
}

hw.module @clocks(in %clk: i1, in %enable: i1, in %d: i8,
                  out divided: i8, out gated: i8, out after_gated: i8, out ripple: i3, out falling: i8) {
  %true = hw.constant true
  %clock = seq.to_clock %clk
  %not_half = comb.xor %half, %true : i1
  %half = seq.firreg %not_half clock %clock preset 0 : i1
  %fast = seq.firreg %d clock %clock preset 1 : i8

  %0 = comb.mul %fast, %fast : i8
  %1 = comb.xor %0, %fast : i8
  %2 = comb.add %1, %0 : i8
  %3 = comb.sub %2, %fast : i8
  %deep = comb.mux %half, %3, %1 : i8
  %divided = hw.instance "slow" @sampler(clk: %half: i1, d: %deep: i8) -> (q: i8)

  %gate = seq.clock_gate %clock, %enable
  %gate_bit = seq.from_clock %gate
  %gated = hw.instance "sometimes" @sampler(clk: %gate_bit: i1, d: %deep: i8) -> (q: i8)
  %after_gated = seq.firreg %gated clock %clock preset 0 : i8

  // Each stage counts the falling edges of the one before, which starts at 0 with no edge.
  %first_clock = seq.to_clock %not_half
  %not_first = comb.xor %first, %true : i1
  %first = seq.firreg %not_first clock %first_clock preset 0 : i1
  %second_clock = seq.to_clock %not_first
  %not_second = comb.xor %second, %true : i1
  %second = seq.firreg %not_second clock %second_clock preset 0 : i1
  %ripple = comb.concat %second, %first, %half : i1, i1, i1

  %inverted = seq.clock_inv %clock
  %sum = comb.add %falling, %deep : i8
  %falling = seq.firreg %sum clock %inverted preset 3 : i8
  hw.output %divided, %gated, %after_gated, %ripple, %falling : i8, i8, i8, i3, i8
}
