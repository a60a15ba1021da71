// Two blocks on different clocks read and write one RAM, and never write the same word together.
module {
  hw.module @ram_written_from_two_clocks(in %clk : i1, in %clk2 : i1, in %write : i2, in %left_addr : i3, in %right_addr : i3, in %left_in : i6, in %right_in : i6, out left_out : i6, out right_out : i6) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6] : !hw.array<8xi6>
    %c0_i6 = hw.constant 0 : i6
    %c0_i3 = hw.constant 0 : i3
    %c0_i2 = hw.constant 0 : i2
    %c-1_i3 = hw.constant -1 : i3
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %clk2_1 = llhd.sig name "clk2" %false : i1
    %4 = llhd.prb %clk2_1 : i1
    %write_2 = llhd.sig name "write" %c0_i2 : i2
    %left_addr_3 = llhd.sig name "left_addr" %c0_i3 : i3
    %right_addr_4 = llhd.sig name "right_addr" %c0_i3 : i3
    %left_in_5 = llhd.sig name "left_in" %c0_i6 : i6
    %right_in_6 = llhd.sig name "right_in" %c0_i6 : i6
    %words = llhd.sig %2 : !hw.array<8xi6>
    %left_seen = llhd.sig %c0_i6 : i6
    %right_seen = llhd.sig %c0_i6 : i6
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %7 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %7, %true : i1
      %10 = comb.and bin %9, %8 : i1
      cf.cond_br %10, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %11 = llhd.prb %words : !hw.array<8xi6>
      %12 = llhd.prb %left_addr_3 : i3
      %13 = comb.sub %c-1_i3, %12 : i3
      %14 = hw.array_get %11[%13] : !hw.array<8xi6>, i3
      llhd.drv %left_seen, %14 after %1 : i6
      %15 = llhd.prb %write_2 : i2
      %16 = comb.extract %15 from 0 : (i2) -> i1
      cf.cond_br %16, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %17 = llhd.prb %left_addr_3 : i3
      %18 = comb.sub %c-1_i3, %17 : i3
      %19 = llhd.sig.array_get %words[%18] : <!hw.array<8xi6>>
      %20 = llhd.prb %left_in_5 : i6
      llhd.drv %19, %20 after %1 : i6
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %7 = llhd.prb %clk2_1 : i1
      llhd.wait (%4 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk2_1 : i1
      %9 = comb.xor bin %7, %true : i1
      %10 = comb.and bin %9, %8 : i1
      cf.cond_br %10, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %11 = llhd.prb %words : !hw.array<8xi6>
      %12 = llhd.prb %right_addr_4 : i3
      %13 = comb.sub %c-1_i3, %12 : i3
      %14 = hw.array_get %11[%13] : !hw.array<8xi6>, i3
      llhd.drv %right_seen, %14 after %1 : i6
      %15 = llhd.prb %write_2 : i2
      %16 = comb.extract %15 from 1 : (i2) -> i1
      %17 = llhd.prb %right_addr_4 : i3
      %18 = llhd.prb %left_addr_3 : i3
      %19 = comb.icmp ne %17, %18 : i3
      %20 = comb.and %16, %19 : i1
      cf.cond_br %20, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %21 = llhd.prb %right_addr_4 : i3
      %22 = comb.sub %c-1_i3, %21 : i3
      %23 = llhd.sig.array_get %words[%22] : <!hw.array<8xi6>>
      %24 = llhd.prb %right_in_6 : i6
      llhd.drv %23, %24 after %1 : i6
      cf.br ^bb1
    }
    %5 = llhd.prb %left_seen : i6
    %6 = llhd.prb %right_seen : i6
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %clk2_1, %clk2 after %0 : i1
    llhd.drv %write_2, %write after %0 : i2
    llhd.drv %left_addr_3, %left_addr after %0 : i3
    llhd.drv %right_addr_4, %right_addr after %0 : i3
    llhd.drv %left_in_5, %left_in after %0 : i6
    llhd.drv %right_in_6, %right_in after %0 : i6
    hw.output %5, %6 : i6, i6
  }
}
