// A crossing into a child passes two registers, but the first of them also feeds an edge detector.
module {
  hw.module private @edge_counter(in %clk : i1, in %request : i1, out count : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %c1_i4 = hw.constant 1 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %request_1 = llhd.sig name "request" %false : i1
    %count = llhd.sig %c0_i4 : i4
    %first = llhd.sig %false : i1
    %second = llhd.sig %false : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %4 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %5 = llhd.prb %clk_0 : i1
      %6 = comb.xor bin %4, %true : i1
      %7 = comb.and bin %6, %5 : i1
      cf.cond_br %7, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %8 = llhd.prb %request_1 : i1
      llhd.drv %first, %8 after %1 : i1
      %9 = llhd.prb %first : i1
      llhd.drv %second, %9 after %1 : i1
      %10 = llhd.prb %first : i1
      %11 = llhd.prb %second : i1
      %12 = comb.xor %11, %true : i1
      %13 = comb.and %10, %12 : i1
      cf.cond_br %13, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %14 = llhd.prb %count : i4
      %15 = comb.add %14, %c1_i4 : i4
      llhd.drv %count, %15 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %request_1, %request after %0 : i1
    %3 = llhd.prb %count : i4
    hw.output %3 : i4
  }
  hw.module @crossing_with_one_stage(in %clk : i1, in %clk2 : i1, in %start : i1, out count : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %start_1 = llhd.sig name "start" %false : i1
    %request = llhd.sig %false : i1
    %3 = llhd.prb %request : i1
    %counter.count = hw.instance "counter" @edge_counter(clk: %clk2: i1, request: %3: i1) -> (count: i4)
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
      %8 = llhd.prb %start_1 : i1
      llhd.drv %request, %8 after %1 : i1
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %start_1, %start after %0 : i1
    hw.output %counter.count : i4
  }
}
