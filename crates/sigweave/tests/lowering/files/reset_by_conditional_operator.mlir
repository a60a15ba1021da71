// Asynchronous resets are written with the conditional operator instead of an if statement.
module {
  hw.module @reset_by_conditional_operator(in %clk : i1, in %rst_n : i1, in %en : i1, in %d : i5, out first : i5, out second : i5) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i5 = hw.constant 0 : i5
    %c6_i5 = hw.constant 6 : i5
    %c-13_i5 = hw.constant -13 : i5
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_n_1 = llhd.sig name "rst_n" %false : i1
    %3 = llhd.prb %rst_n_1 : i1
    %en_2 = llhd.sig name "en" %false : i1
    %d_3 = llhd.sig name "d" %c0_i5 : i5
    %first = llhd.sig %c0_i5 : i5
    %second = llhd.sig %c0_i5 : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %6 = llhd.prb %clk_0 : i1
      %7 = llhd.prb %rst_n_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %6, %true : i1
      %10 = comb.and bin %9, %8 : i1
      %11 = llhd.prb %rst_n_1 : i1
      %12 = comb.xor bin %11, %true : i1
      %13 = comb.and bin %7, %12 : i1
      %14 = comb.or bin %10, %13 : i1
      cf.cond_br %14, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %15 = llhd.prb %rst_n_1 : i1
      %16 = comb.xor %15, %true : i1
      %17 = llhd.prb %first : i5
      %18 = llhd.prb %d_3 : i5
      %19 = comb.xor %17, %18 : i5
      %20 = comb.mux %16, %c-13_i5, %19 : i5
      llhd.drv %first, %20 after %1 : i5
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %6 = llhd.prb %clk_0 : i1
      %7 = llhd.prb %rst_n_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %6, %true : i1
      %10 = comb.and bin %9, %8 : i1
      %11 = llhd.prb %rst_n_1 : i1
      %12 = comb.xor bin %11, %true : i1
      %13 = comb.and bin %7, %12 : i1
      %14 = comb.or bin %10, %13 : i1
      cf.cond_br %14, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %15 = llhd.prb %rst_n_1 : i1
      %16 = llhd.prb %en_2 : i1
      %17 = llhd.prb %first : i5
      %18 = llhd.prb %second : i5
      %19 = comb.mux %16, %17, %18 : i5
      %20 = comb.mux %15, %19, %c6_i5 : i5
      llhd.drv %second, %20 after %1 : i5
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_n_1, %rst_n after %0 : i1
    llhd.drv %en_2, %en after %0 : i1
    llhd.drv %d_3, %d after %0 : i5
    %4 = llhd.prb %first : i5
    %5 = llhd.prb %second : i5
    hw.output %4, %5 : i5, i5
  }
}
