// A single-port RAM has one write enable per lane and reads through a registered address.
module {
  hw.module @ram_with_lane_enables(in %clk : i1, in %write : i1, in %lanes : i3, in %addr : i3, in %wdata : i24, out rdata : i24) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-16_i5 = hw.constant -16 : i5
    %c8_i5 = hw.constant 8 : i5
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i5 = hw.constant 0 : i5
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i24, 0 : i24, 0 : i24, 0 : i24, 0 : i24, 0 : i24, 0 : i24, 0 : i24] : !hw.array<8xi24>
    %c0_i24 = hw.constant 0 : i24
    %c0_i3 = hw.constant 0 : i3
    %c-1_i3 = hw.constant -1 : i3
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %write_1 = llhd.sig name "write" %false : i1
    %lanes_2 = llhd.sig name "lanes" %c0_i3 : i3
    %addr_3 = llhd.sig name "addr" %c0_i3 : i3
    %wdata_4 = llhd.sig name "wdata" %c0_i24 : i24
    %store = llhd.sig %2 : !hw.array<8xi24>
    %held = llhd.sig %c0_i3 : i3
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb9, ^bb10
      %8 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %9 = llhd.prb %clk_0 : i1
      %10 = comb.xor bin %8, %true : i1
      %11 = comb.and bin %10, %9 : i1
      cf.cond_br %11, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %12 = llhd.prb %write_1 : i1
      %13 = llhd.prb %lanes_2 : i3
      %14 = comb.extract %13 from 0 : (i3) -> i1
      %15 = comb.and %12, %14 : i1
      cf.cond_br %15, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %16 = llhd.prb %addr_3 : i3
      %17 = comb.sub %c-1_i3, %16 : i3
      %18 = llhd.sig.array_get %store[%17] : <!hw.array<8xi24>>
      %19 = llhd.sig.extract %18 from %c0_i5 : <i24> -> <i8>
      %20 = llhd.prb %wdata_4 : i24
      %21 = comb.extract %20 from 0 : (i24) -> i8
      llhd.drv %19, %21 after %1 : i8
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %22 = llhd.prb %write_1 : i1
      %23 = llhd.prb %lanes_2 : i3
      %24 = comb.extract %23 from 1 : (i3) -> i1
      %25 = comb.and %22, %24 : i1
      cf.cond_br %25, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %26 = llhd.prb %addr_3 : i3
      %27 = comb.sub %c-1_i3, %26 : i3
      %28 = llhd.sig.array_get %store[%27] : <!hw.array<8xi24>>
      %29 = llhd.sig.extract %28 from %c8_i5 : <i24> -> <i8>
      %30 = llhd.prb %wdata_4 : i24
      %31 = comb.extract %30 from 8 : (i24) -> i8
      llhd.drv %29, %31 after %1 : i8
      cf.br ^bb7
    ^bb7:  // 2 preds: ^bb5, ^bb6
      %32 = llhd.prb %write_1 : i1
      %33 = llhd.prb %lanes_2 : i3
      %34 = comb.extract %33 from 2 : (i3) -> i1
      %35 = comb.and %32, %34 : i1
      cf.cond_br %35, ^bb8, ^bb9
    ^bb8:  // pred: ^bb7
      %36 = llhd.prb %addr_3 : i3
      %37 = comb.sub %c-1_i3, %36 : i3
      %38 = llhd.sig.array_get %store[%37] : <!hw.array<8xi24>>
      %39 = llhd.sig.extract %38 from %c-16_i5 : <i24> -> <i8>
      %40 = llhd.prb %wdata_4 : i24
      %41 = comb.extract %40 from 16 : (i24) -> i8
      llhd.drv %39, %41 after %1 : i8
      cf.br ^bb9
    ^bb9:  // 2 preds: ^bb7, ^bb8
      %42 = llhd.prb %write_1 : i1
      %43 = comb.xor %42, %true : i1
      cf.cond_br %43, ^bb10, ^bb1
    ^bb10:  // pred: ^bb9
      %44 = llhd.prb %addr_3 : i3
      llhd.drv %held, %44 after %1 : i3
      cf.br ^bb1
    }
    %4 = llhd.prb %store : !hw.array<8xi24>
    %5 = llhd.prb %held : i3
    %6 = comb.sub %c-1_i3, %5 : i3
    %7 = hw.array_get %4[%6] : !hw.array<8xi24>, i3
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %write_1, %write after %0 : i1
    llhd.drv %lanes_2, %lanes after %0 : i3
    llhd.drv %addr_3, %addr after %0 : i3
    llhd.drv %wdata_4, %wdata after %0 : i24
    hw.output %7 : i24
  }
}
