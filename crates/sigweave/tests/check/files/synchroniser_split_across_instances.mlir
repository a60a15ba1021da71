// The launching register and each of the two synchroniser stages are separate instances of one module.
module {
  hw.module private @stage(in %clk : i1, in %d : i1, out q : i1) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %d_1 = llhd.sig name "d" %false : i1
    %q = llhd.sig %false : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %4 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %5 = llhd.prb %clk_0 : i1
      %6 = comb.xor bin %4, %true : i1
      %7 = comb.and bin %6, %5 : i1
      cf.cond_br %7, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %8 = llhd.prb %d_1 : i1
      llhd.drv %q, %8 after %1 : i1
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %d_1, %d after %0 : i1
    %3 = llhd.prb %q : i1
    hw.output %3 : i1
  }
  hw.module @synchroniser_split_across_instances(in %clk : i1, in %clk2 : i1, in %start : i1, out count : i4) {
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %c1_i4 = hw.constant 1 : i4
    %false = hw.constant false
    %clk2_0 = llhd.sig name "clk2" %false : i1
    %2 = llhd.prb %clk2_0 : i1
    %count = llhd.sig %c0_i4 : i4
    %settled = llhd.sig %false : i1
    %launch.q = hw.instance "launch" @stage(clk: %clk: i1, d: %start: i1) -> (q: i1) {sv.namehint = "request"}
    %first.q = hw.instance "first" @stage(clk: %2: i1, d: %launch.q: i1) -> (q: i1) {sv.namehint = "unsettled"}
    %second.q = hw.instance "second" @stage(clk: %2: i1, d: %first.q: i1) -> (q: i1)
    llhd.drv %settled, %second.q after %1 : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %4 = llhd.prb %clk2_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %5 = llhd.prb %clk2_0 : i1
      %6 = comb.xor bin %4, %true : i1
      %7 = comb.and bin %6, %5 : i1
      cf.cond_br %7, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %8 = llhd.prb %settled : i1
      cf.cond_br %8, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %9 = llhd.prb %count : i4
      %10 = comb.add %9, %c1_i4 : i4
      llhd.drv %count, %10 after %0 : i4
      cf.br ^bb1
    }
    llhd.drv %clk2_0, %clk2 after %1 : i1
    %3 = llhd.prb %count : i4
    hw.output %3 : i4
  }
}
