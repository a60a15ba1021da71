// Loops run until a shifted value becomes zero, so only the value's width bounds them.
module {
  hw.module @shift_until_zero(in %a : i9, in %b : i5, in %drop : i3, out length : i4, out product : i14) {
    %false = hw.constant false
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i6 = hw.constant 0 : i6
    %c0_i3 = hw.constant 0 : i3
    %c0_i5 = hw.constant 0 : i5
    %c0_i14 = hw.constant 0 : i14
    %c1_i4 = hw.constant 1 : i4
    %c0_i4 = hw.constant 0 : i4
    %c0_i9 = hw.constant 0 : i9
    %a_0 = llhd.sig name "a" %c0_i9 : i9
    %b_1 = llhd.sig name "b" %c0_i5 : i5
    %drop_2 = llhd.sig name "drop" %c0_i3 : i3
    %length = llhd.sig %c0_i4 : i4
    %product = llhd.sig %c0_i14 : i14
    %1 = llhd.prb %a_0 : i9
    %2 = llhd.prb %drop_2 : i3
    %3 = llhd.prb %length : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      %6 = llhd.prb %a_0 : i9
      %7 = llhd.prb %drop_2 : i3
      %8 = comb.concat %c0_i6, %7 : i6, i3
      %9 = comb.shru %6, %8 : i9
      llhd.drv %length, %c0_i4 after %0 : i4
      cf.br ^bb2(%9 : i9)
    ^bb2(%10: i9):  // 2 preds: ^bb1, ^bb3
      %11 = comb.icmp ne %10, %c0_i9 : i9
      cf.cond_br %11, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %12 = comb.extract %10 from 1 : (i9) -> i8
      %13 = comb.concat %false, %12 : i1, i8
      %14 = llhd.prb %length : i4
      %15 = comb.add %14, %c1_i4 : i4
      llhd.drv %length, %15 after %0 : i4
      cf.br ^bb2(%13 : i9)
    ^bb4:  // pred: ^bb2
      llhd.wait (%1, %2, %3 : i9, i3, i4), ^bb1
    }
    %4 = llhd.prb %product : i14
    %5 = llhd.prb %b_1 : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb6
      %6 = llhd.prb %a_0 : i9
      %7 = comb.concat %c0_i5, %6 : i5, i9
      llhd.drv %product, %c0_i14 after %0 : i14
      %8 = llhd.prb %b_1 : i5
      cf.br ^bb2(%7, %8 : i14, i5)
    ^bb2(%9: i14, %10: i5):  // 2 preds: ^bb1, ^bb5
      %11 = comb.icmp ne %10, %c0_i5 : i5
      cf.cond_br %11, ^bb3, ^bb6
    ^bb3:  // pred: ^bb2
      %12 = comb.extract %10 from 0 : (i5) -> i1
      cf.cond_br %12, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %13 = llhd.prb %product : i14
      %14 = comb.add %13, %9 : i14
      llhd.drv %product, %14 after %0 : i14
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %15 = comb.extract %9 from 0 : (i14) -> i13
      %16 = comb.concat %15, %false : i13, i1
      %17 = comb.extract %10 from 1 : (i5) -> i4
      %18 = comb.concat %false, %17 : i1, i4
      cf.br ^bb2(%16, %18 : i14, i5)
    ^bb6:  // pred: ^bb2
      llhd.wait (%1, %4, %5 : i9, i14, i5), ^bb1
    }
    llhd.drv %a_0, %a after %0 : i9
    llhd.drv %b_1, %b after %0 : i5
    llhd.drv %drop_2, %drop after %0 : i3
    hw.output %3, %4 : i4, i14
  }
}
