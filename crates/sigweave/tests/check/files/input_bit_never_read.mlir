// One bit in the middle of an input is never read.
module {
  hw.module @input_bit_never_read(in %command : i8, out operand : i4, out valid : i1) {
    %c0_i3 = hw.constant 0 : i3
    %0 = comb.extract %command from 0 : (i8) -> i4
    %1 = comb.extract %command from 5 : (i8) -> i3
    %2 = comb.icmp ne %1, %c0_i3 : i3
    hw.output %0, %2 : i4, i1
  }
}
