// A loop clears the lowest set bit until none is left, so its bound follows from arithmetic and not from a counter.
module {
  hw.module @clear_lowest_bit_until_zero(in %a : i5, out ones : i3) {
    %c-1_i5 = hw.constant -1 : i5
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c1_i3 = hw.constant 1 : i3
    %c0_i3 = hw.constant 0 : i3
    %c0_i5 = hw.constant 0 : i5
    %a_0 = llhd.sig name "a" %c0_i5 : i5
    %ones = llhd.sig %c0_i3 : i3
    %1 = llhd.prb %a_0 : i5
    %2 = llhd.prb %ones : i3
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      %3 = llhd.prb %a_0 : i5
      llhd.drv %ones, %c0_i3 after %0 : i3
      cf.br ^bb2(%3 : i5)
    ^bb2(%4: i5):  // 2 preds: ^bb1, ^bb3
      %5 = comb.icmp ne %4, %c0_i5 : i5
      cf.cond_br %5, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %6 = comb.add %4, %c-1_i5 : i5
      %7 = comb.and %4, %6 : i5
      %8 = llhd.prb %ones : i3
      %9 = comb.add %8, %c1_i3 : i3
      llhd.drv %ones, %9 after %0 : i3
      cf.br ^bb2(%7 : i5)
    ^bb4:  // pred: ^bb2
      llhd.wait (%1, %2 : i5, i3), ^bb1
    }
    llhd.drv %a_0, %a after %0 : i5
    hw.output %2 : i3
  }
}
