// Conditions without an else branch or a default item together cover every input value.
module {
  hw.module @branches_covering_every_value(in %select : i2, in %a : i4, in %b : i4, out larger : i4, out chosen : i4) {
    %false = hw.constant false
    %c-2_i2 = hw.constant -2 : i2
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %c0_i2 = hw.constant 0 : i2
    %c1_i2 = hw.constant 1 : i2
    %select_0 = llhd.sig name "select" %c0_i2 : i2
    %a_1 = llhd.sig name "a" %c0_i4 : i4
    %b_2 = llhd.sig name "b" %c0_i4 : i4
    %larger = llhd.sig %c0_i4 : i4
    %chosen = llhd.sig %c0_i4 : i4
    %1 = llhd.prb %a_1 : i4
    %2 = llhd.prb %b_2 : i4
    %3 = llhd.prb %larger : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb5
      %6 = llhd.prb %a_1 : i4
      %7 = llhd.prb %b_2 : i4
      %8 = comb.icmp ugt %6, %7 : i4
      cf.cond_br %8, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %9 = llhd.prb %a_1 : i4
      llhd.drv %larger, %9 after %0 : i4
      cf.br ^bb3
    ^bb3:  // 2 preds: ^bb1, ^bb2
      %10 = llhd.prb %a_1 : i4
      %11 = llhd.prb %b_2 : i4
      %12 = comb.icmp ule %10, %11 : i4
      cf.cond_br %12, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %13 = llhd.prb %b_2 : i4
      llhd.drv %larger, %13 after %0 : i4
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      llhd.wait (%1, %2, %3 : i4, i4, i4), ^bb1
    }
    %4 = llhd.prb %select_0 : i2
    %5 = llhd.prb %chosen : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb7
      %6 = llhd.prb %select_0 : i2
      %7 = comb.extract %6 from 1 : (i2) -> i1
      %8 = comb.concat %7, %false : i1, i1
      %9 = comb.icmp ceq %8, %c-2_i2 : i2
      cf.cond_br %9, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %10 = llhd.prb %a_1 : i4
      llhd.drv %chosen, %10 after %0 : i4
      cf.br ^bb7
    ^bb3:  // pred: ^bb1
      %11 = comb.icmp ceq %6, %c1_i2 : i2
      cf.cond_br %11, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %12 = llhd.prb %b_2 : i4
      llhd.drv %chosen, %12 after %0 : i4
      cf.br ^bb7
    ^bb5:  // pred: ^bb3
      %13 = comb.icmp ceq %6, %c0_i2 : i2
      cf.cond_br %13, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %14 = llhd.prb %a_1 : i4
      %15 = llhd.prb %b_2 : i4
      %16 = comb.and %14, %15 : i4
      llhd.drv %chosen, %16 after %0 : i4
      cf.br ^bb7
    ^bb7:  // 4 preds: ^bb2, ^bb4, ^bb5, ^bb6
      llhd.wait (%4, %1, %5, %2 : i2, i4, i4, i4), ^bb1
    }
    llhd.drv %select_0, %select after %0 : i2
    llhd.drv %a_1, %a after %0 : i4
    llhd.drv %b_2, %b after %0 : i4
    hw.output %3, %5 : i4, i4
  }
}
