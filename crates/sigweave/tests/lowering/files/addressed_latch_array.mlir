// An array of latches is written at a registered address while the clock is low.
module {
  hw.module @addressed_latch_array(in %clk : i1, in %write : i1, in %waddr : i2, in %wdata : i5, in %raddr : i2, out rdata : i5) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i5, 0 : i5, 0 : i5, 0 : i5] : !hw.array<4xi5>
    %c0_i5 = hw.constant 0 : i5
    %c0_i2 = hw.constant 0 : i2
    %c-1_i2 = hw.constant -1 : i2
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %write_1 = llhd.sig name "write" %false : i1
    %waddr_2 = llhd.sig name "waddr" %c0_i2 : i2
    %wdata_3 = llhd.sig name "wdata" %c0_i5 : i5
    %cells = llhd.sig %2 : !hw.array<4xi5>
    %pending = llhd.sig %false : i1
    %where = llhd.sig %c0_i2 : i2
    %what = llhd.sig %c0_i5 : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %10 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %11 = llhd.prb %clk_0 : i1
      %12 = comb.xor bin %10, %true : i1
      %13 = comb.and bin %12, %11 : i1
      cf.cond_br %13, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %14 = llhd.prb %write_1 : i1
      llhd.drv %pending, %14 after %1 : i1
      %15 = llhd.prb %waddr_2 : i2
      llhd.drv %where, %15 after %1 : i2
      %16 = llhd.prb %wdata_3 : i5
      llhd.drv %what, %16 after %1 : i5
      cf.br ^bb1
    }
    %4 = llhd.prb %pending : i1
    %5 = llhd.prb %where : i2
    %6 = llhd.prb %cells : !hw.array<4xi5>
    %7 = llhd.prb %what : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb3
      %10 = llhd.prb %clk_0 : i1
      %11 = comb.xor %10, %true : i1
      %12 = llhd.prb %pending : i1
      %13 = comb.and %11, %12 : i1
      cf.cond_br %13, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %14 = llhd.prb %where : i2
      %15 = comb.sub %c-1_i2, %14 : i2
      %16 = llhd.sig.array_get %cells[%15] : <!hw.array<4xi5>>
      %17 = llhd.prb %what : i5
      llhd.drv %16, %17 after %0 : i5
      cf.br ^bb3
    ^bb3:  // 2 preds: ^bb1, ^bb2
      llhd.wait (%3, %4, %5, %6, %7 : i1, i1, i2, !hw.array<4xi5>, i5), ^bb1
    }
    %8 = comb.sub %c-1_i2, %raddr : i2
    %9 = hw.array_get %6[%8] : !hw.array<4xi5>, i2
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %write_1, %write after %0 : i1
    llhd.drv %waddr_2, %waddr after %0 : i2
    llhd.drv %wdata_3, %wdata after %0 : i5
    hw.output %9 : i5
  }
}
