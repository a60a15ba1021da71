// Case statements cover every two-state value without a default, so no latch may appear.
module {
  hw.module @complete_case_without_default(in %op : i2, in %code : i3, in %a : i5, out y : i5, out z : i5) {
    %false = hw.constant false
    %c2_i3 = hw.constant 2 : i3
    %c-4_i3 = hw.constant -4 : i3
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-1_i5 = hw.constant -1 : i5
    %c0_i5 = hw.constant 0 : i5
    %c-11_i5 = hw.constant -11 : i5
    %c0_i3 = hw.constant 0 : i3
    %c15_i5 = hw.constant 15 : i5
    %c1_i3 = hw.constant 1 : i3
    %c3_i5 = hw.constant 3 : i5
    %c-1_i2 = hw.constant -1 : i2
    %c0_i2 = hw.constant 0 : i2
    %c-2_i2 = hw.constant -2 : i2
    %op_0 = llhd.sig name "op" %c0_i2 : i2
    %code_1 = llhd.sig name "code" %c0_i3 : i3
    %a_2 = llhd.sig name "a" %c0_i5 : i5
    %y = llhd.sig %c0_i5 : i5
    %z = llhd.sig %c0_i5 : i5
    %1 = llhd.prb %op_0 : i2
    %2 = llhd.prb %a_2 : i5
    %3 = llhd.prb %y : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb8
      %6 = llhd.prb %op_0 : i2
      %7 = comb.icmp ceq %6, %c-2_i2 : i2
      cf.cond_br %7, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %a_2 : i5
      %9 = comb.extract %8 from 1 : (i5) -> i4
      %10 = comb.concat %false, %9 : i1, i4
      llhd.drv %y, %10 after %0 : i5
      cf.br ^bb8
    ^bb3:  // pred: ^bb1
      %11 = comb.icmp ceq %6, %c0_i2 : i2
      cf.cond_br %11, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %12 = llhd.prb %a_2 : i5
      llhd.drv %y, %12 after %0 : i5
      cf.br ^bb8
    ^bb5:  // pred: ^bb3
      %13 = comb.icmp ceq %6, %c-1_i2 : i2
      cf.cond_br %13, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %14 = llhd.prb %a_2 : i5
      %15 = comb.extract %14 from 0 : (i5) -> i2
      %16 = comb.extract %14 from 2 : (i5) -> i3
      %17 = comb.concat %15, %16 : i2, i3
      llhd.drv %y, %17 after %0 : i5
      cf.br ^bb8
    ^bb7:  // pred: ^bb5
      %18 = llhd.prb %a_2 : i5
      %19 = comb.sub %c0_i5, %18 : i5
      llhd.drv %y, %19 after %0 : i5
      cf.br ^bb8
    ^bb8:  // 4 preds: ^bb2, ^bb4, ^bb6, ^bb7
      llhd.wait (%1, %2, %3 : i2, i5, i5), ^bb1
    }
    %4 = llhd.prb %code_1 : i3
    %5 = llhd.prb %z : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb9
      %6 = llhd.prb %code_1 : i3
      %7 = comb.extract %6 from 2 : (i3) -> i1
      %8 = comb.concat %7, %c0_i2 : i1, i2
      %9 = comb.icmp ceq %8, %c-4_i3 : i3
      cf.cond_br %9, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %10 = llhd.prb %a_2 : i5
      %11 = comb.add %10, %c3_i5 : i5
      llhd.drv %z, %11 after %0 : i5
      cf.br ^bb9
    ^bb3:  // pred: ^bb1
      %12 = comb.extract %6 from 1 : (i3) -> i2
      %13 = comb.concat %12, %false : i2, i1
      %14 = comb.icmp ceq %13, %c2_i3 : i3
      cf.cond_br %14, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %15 = llhd.prb %a_2 : i5
      %16 = comb.xor %15, %c-1_i5 : i5
      llhd.drv %z, %16 after %0 : i5
      cf.br ^bb9
    ^bb5:  // pred: ^bb3
      %17 = comb.icmp ceq %6, %c1_i3 : i3
      cf.cond_br %17, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %18 = llhd.prb %a_2 : i5
      %19 = comb.xor %18, %c15_i5 : i5
      llhd.drv %z, %19 after %0 : i5
      cf.br ^bb9
    ^bb7:  // pred: ^bb5
      %20 = comb.icmp ceq %6, %c0_i3 : i3
      cf.cond_br %20, ^bb8, ^bb9
    ^bb8:  // pred: ^bb7
      llhd.drv %z, %c-11_i5 after %0 : i5
      cf.br ^bb9
    ^bb9:  // 5 preds: ^bb2, ^bb4, ^bb6, ^bb7, ^bb8
      llhd.wait (%4, %2, %5 : i3, i5, i5), ^bb1
    }
    llhd.drv %op_0, %op after %0 : i2
    llhd.drv %code_1, %code after %0 : i3
    llhd.drv %a_2, %a after %0 : i5
    hw.output %3, %5 : i5, i5
  }
}
