// Two combinational blocks each read a result of the other, yet no value depends on itself.
module {
  hw.module @blocks_exchanging_values(in %a : i4, in %b : i4, out y : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c1_i4 = hw.constant 1 : i4
    %c0_i4 = hw.constant 0 : i4
    %a_0 = llhd.sig name "a" %c0_i4 : i4
    %b_1 = llhd.sig name "b" %c0_i4 : i4
    %request = llhd.sig %c0_i4 : i4
    %reply = llhd.sig %c0_i4 : i4
    %outcome = llhd.sig %c0_i4 : i4
    %1 = llhd.prb %a_0 : i4
    %2 = llhd.prb %request : i4
    %3 = llhd.prb %reply : i4
    %4 = llhd.prb %outcome : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb1
      %6 = llhd.prb %a_0 : i4
      %7 = comb.add %6, %c1_i4 : i4
      llhd.drv %request, %7 after %0 : i4
      %8 = llhd.prb %reply : i4
      %9 = llhd.prb %a_0 : i4
      %10 = comb.xor %8, %9 : i4
      llhd.drv %outcome, %10 after %0 : i4
      llhd.wait (%1, %2, %3, %4 : i4, i4, i4, i4), ^bb1
    }
    %5 = llhd.prb %b_1 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb3
      %6 = llhd.prb %b_1 : i4
      llhd.drv %reply, %6 after %0 : i4
      %7 = llhd.prb %request : i4
      %8 = comb.extract %7 from 0 : (i4) -> i1
      cf.cond_br %8, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %9 = llhd.prb %reply : i4
      %10 = llhd.prb %request : i4
      %11 = comb.add %9, %10 : i4
      llhd.drv %reply, %11 after %0 : i4
      cf.br ^bb3
    ^bb3:  // 2 preds: ^bb1, ^bb2
      llhd.wait (%5, %3, %2 : i4, i4, i4), ^bb1
    }
    llhd.drv %a_0, %a after %0 : i4
    llhd.drv %b_1, %b after %0 : i4
    hw.output %4 : i4
  }
}
