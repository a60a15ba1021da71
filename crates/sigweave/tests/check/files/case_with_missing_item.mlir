// A combinational case statement leaves its result unassigned for one selector value.
module {
  hw.module @case_with_missing_item(in %select : i2, in %a : i4, in %b : i4, out y : i4) {
    %c-1_i4 = hw.constant -1 : i4
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %c-1_i2 = hw.constant -1 : i2
    %c1_i2 = hw.constant 1 : i2
    %c0_i2 = hw.constant 0 : i2
    %select_0 = llhd.sig name "select" %c0_i2 : i2
    %a_1 = llhd.sig name "a" %c0_i4 : i4
    %b_2 = llhd.sig name "b" %c0_i4 : i4
    %held = llhd.sig %c0_i4 : i4
    %1 = llhd.prb %select_0 : i2
    %2 = llhd.prb %a_1 : i4
    %3 = llhd.prb %held : i4
    %4 = llhd.prb %b_2 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb7
      %6 = llhd.prb %select_0 : i2
      %7 = comb.icmp ceq %6, %c0_i2 : i2
      cf.cond_br %7, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %a_1 : i4
      llhd.drv %held, %8 after %0 : i4
      cf.br ^bb7
    ^bb3:  // pred: ^bb1
      %9 = comb.icmp ceq %6, %c1_i2 : i2
      cf.cond_br %9, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %10 = llhd.prb %b_2 : i4
      llhd.drv %held, %10 after %0 : i4
      cf.br ^bb7
    ^bb5:  // pred: ^bb3
      %11 = comb.icmp ceq %6, %c-1_i2 : i2
      cf.cond_br %11, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %12 = llhd.prb %a_1 : i4
      %13 = llhd.prb %b_2 : i4
      %14 = comb.xor %12, %13 : i4
      llhd.drv %held, %14 after %0 : i4
      cf.br ^bb7
    ^bb7:  // 4 preds: ^bb2, ^bb4, ^bb5, ^bb6
      llhd.wait (%1, %2, %3, %4 : i2, i4, i4, i4), ^bb1
    }
    %5 = comb.xor %3, %c-1_i4 : i4
    llhd.drv %select_0, %select after %0 : i2
    llhd.drv %a_1, %a after %0 : i4
    llhd.drv %b_2, %b after %0 : i4
    hw.output %5 : i4
  }
}
