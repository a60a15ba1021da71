// A multiplexer's sensitivity list names both data inputs but not the selector.
module {
  hw.module @signal_missing_from_sensitivity(in %select : i1, in %a : i4, in %b : i4, out y : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %select_0 = llhd.sig name "select" %false : i1
    %a_1 = llhd.sig name "a" %c0_i4 : i4
    %1 = llhd.prb %a_1 : i4
    %b_2 = llhd.sig name "b" %c0_i4 : i4
    %2 = llhd.prb %b_2 : i4
    %y = llhd.sig %c0_i4 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb3, ^bb4
      llhd.wait (%1, %2 : i4, i4), ^bb2
    ^bb2:  // pred: ^bb1
      %4 = llhd.prb %select_0 : i1
      cf.cond_br %4, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %5 = llhd.prb %a_1 : i4
      llhd.drv %y, %5 after %0 : i4
      cf.br ^bb1
    ^bb4:  // pred: ^bb2
      %6 = llhd.prb %b_2 : i4
      llhd.drv %y, %6 after %0 : i4
      cf.br ^bb1
    }
    llhd.drv %select_0, %select after %0 : i1
    llhd.drv %a_1, %a after %0 : i4
    llhd.drv %b_2, %b after %0 : i4
    %3 = llhd.prb %y : i4
    hw.output %3 : i4
  }
}
