// Each bit of an input is read in only one place: a loop, a child, a branch condition or an index.
module {
  hw.module private @pair_parity(in %pair : i2, out odd : i1) {
    %0 = comb.parity %pair : i2
    hw.output %0 : i1
  }
  hw.module @bits_read_in_different_ways(in %clk : i1, in %command : i8, in %options : i4, out reversed : i3, out odd : i1, out picked : i1) {
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i2 = hw.constant 0 : i2
    %true = hw.constant true
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %c-1_i8 = hw.constant -1 : i8
    %c0_i24 = hw.constant 0 : i24
    %c-1_i2 = hw.constant -1 : i2
    %c0_i30 = hw.constant 0 : i30
    %c0_i3 = hw.constant 0 : i3
    %c0_i4 = hw.constant 0 : i4
    %c0_i8 = hw.constant 0 : i8
    %c1_i32 = hw.constant 1 : i32
    %c2_i32 = hw.constant 2 : i32
    %c3_i32 = hw.constant 3 : i32
    %c0_i32 = hw.constant 0 : i32
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %command_1 = llhd.sig name "command" %c0_i8 : i8
    %options_2 = llhd.sig name "options" %c0_i4 : i4
    %reversed = llhd.sig %c0_i3 : i3
    %picked = llhd.sig %false : i1
    %3 = llhd.prb %command_1 : i8
    %4 = comb.extract %3 from 3 : (i8) -> i2
    %child.odd = hw.instance "child" @pair_parity(pair: %4: i2) -> (odd: i1)
    %5 = llhd.prb %reversed : i3
    llhd.process {
      cf.br ^bb2(%c0_i32 : i32)
    ^bb1:  // pred: ^bb4
      cf.br ^bb2(%c0_i32 : i32)
    ^bb2(%7: i32 loc("design.sv":14:22 to :23)):  // 3 preds: ^bb0, ^bb1, ^bb3
      %8 = comb.icmp slt %7, %c3_i32 : i32
      cf.cond_br %8, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %9 = comb.extract %7 from 2 : (i32) -> i30
      %10 = comb.icmp eq %9, %c0_i30 : i30
      %11 = comb.extract %7 from 0 : (i32) -> i2
      %12 = comb.mux %10, %11, %c-1_i2 : i2
      %13 = llhd.sig.extract %reversed from %12 : <i3> -> <i1>
      %14 = llhd.prb %command_1 : i8
      %15 = comb.sub %c2_i32, %7 : i32
      %16 = comb.extract %15 from 8 : (i32) -> i24
      %17 = comb.icmp eq %16, %c0_i24 : i24
      %18 = comb.extract %15 from 0 : (i32) -> i8
      %19 = comb.mux %17, %18, %c-1_i8 : i8
      %20 = comb.shru %14, %19 : i8
      %21 = comb.extract %20 from 0 : (i8) -> i1
      llhd.drv %13, %21 after %1 : i1
      %22 = comb.add %7, %c1_i32 : i32
      cf.br ^bb2(%22 : i32)
    ^bb4:  // pred: ^bb2
      llhd.wait (%5, %3 : i3, i8), ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %7 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %7, %true : i1
      %10 = comb.and bin %9, %8 : i1
      cf.cond_br %10, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %11 = llhd.prb %command_1 : i8
      %12 = comb.extract %11 from 5 : (i8) -> i1
      cf.cond_br %12, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %13 = llhd.prb %options_2 : i4
      %14 = llhd.prb %command_1 : i8
      %15 = comb.extract %14 from 6 : (i8) -> i2
      %16 = comb.concat %c0_i2, %15 : i2, i2
      %17 = comb.shru %13, %16 : i4
      %18 = comb.extract %17 from 0 : (i4) -> i1
      llhd.drv %picked, %18 after %0 : i1
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %1 : i1
    llhd.drv %command_1, %command after %1 : i8
    llhd.drv %options_2, %options after %1 : i4
    %6 = llhd.prb %picked : i1
    hw.output %5, %child.odd, %6 : i3, i1, i1
  }
}
