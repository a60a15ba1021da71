// A loop resets every word of a register file asynchronously to its own value, and word zero is never written.
module {
  hw.module @register_file_asynchronous_reset(in %clk : i1, in %rst_n : i1, in %write : i1, in %target : i3, in %left : i3, in %right : i3, in %data : i7, out left_data : i7, out right_data : i7) {
    %c9_i7 = hw.constant 9 : i7
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i29 = hw.constant 0 : i29
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i7, 0 : i7, 0 : i7, 0 : i7, 0 : i7, 0 : i7, 0 : i7, 0 : i7] : !hw.array<8xi7>
    %c0_i7 = hw.constant 0 : i7
    %c0_i3 = hw.constant 0 : i3
    %c-1_i3 = hw.constant -1 : i3
    %c0_i32 = hw.constant 0 : i32
    %c1_i32 = hw.constant 1 : i32
    %c7_i32 = hw.constant 7 : i32
    %c8_i32 = hw.constant 8 : i32
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %rst_n_1 = llhd.sig name "rst_n" %false : i1
    %4 = llhd.prb %rst_n_1 : i1
    %write_2 = llhd.sig name "write" %false : i1
    %target_3 = llhd.sig name "target" %c0_i3 : i3
    %data_4 = llhd.sig name "data" %c0_i7 : i7
    %registers = llhd.sig %2 : !hw.array<8xi7>
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 5 preds: ^bb0, ^bb2, ^bb4, ^bb6, ^bb7
      %10 = llhd.prb %clk_0 : i1
      %11 = llhd.prb %rst_n_1 : i1
      llhd.wait (%3, %4 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %12 = llhd.prb %clk_0 : i1
      %13 = comb.xor bin %10, %true : i1
      %14 = comb.and bin %13, %12 : i1
      %15 = llhd.prb %rst_n_1 : i1
      %16 = comb.xor bin %15, %true : i1
      %17 = comb.and bin %11, %16 : i1
      %18 = comb.or bin %14, %17 : i1
      cf.cond_br %18, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %19 = llhd.prb %rst_n_1 : i1
      %20 = comb.xor %19, %true : i1
      cf.cond_br %20, ^bb4(%c0_i32 : i32), ^bb6
    ^bb4(%21: i32):  // 2 preds: ^bb3, ^bb5
      %22 = comb.icmp slt %21, %c8_i32 : i32
      cf.cond_br %22, ^bb5, ^bb1
    ^bb5:  // pred: ^bb4
      %23 = comb.sub %c7_i32, %21 : i32
      %24 = comb.extract %23 from 3 : (i32) -> i29
      %25 = comb.icmp eq %24, %c0_i29 : i29
      %26 = comb.extract %23 from 0 : (i32) -> i3
      %27 = comb.mux %25, %26, %c-1_i3 : i3
      %28 = llhd.sig.array_get %registers[%27] : <!hw.array<8xi7>>
      %29 = comb.extract %21 from 0 : (i32) -> i7
      %30 = comb.mul %29, %c9_i7 : i7
      llhd.drv %28, %30 after %1 : i7
      %31 = comb.add %21, %c1_i32 : i32
      cf.br ^bb4(%31 : i32)
    ^bb6:  // pred: ^bb3
      %32 = llhd.prb %write_2 : i1
      %33 = llhd.prb %target_3 : i3
      %34 = comb.icmp ne %33, %c0_i3 : i3
      %35 = comb.and %32, %34 : i1
      cf.cond_br %35, ^bb7, ^bb1
    ^bb7:  // pred: ^bb6
      %36 = llhd.prb %target_3 : i3
      %37 = comb.sub %c-1_i3, %36 : i3
      %38 = llhd.sig.array_get %registers[%37] : <!hw.array<8xi7>>
      %39 = llhd.prb %data_4 : i7
      llhd.drv %38, %39 after %1 : i7
      cf.br ^bb1
    }
    %5 = llhd.prb %registers : !hw.array<8xi7>
    %6 = comb.sub %c-1_i3, %left : i3
    %7 = hw.array_get %5[%6] : !hw.array<8xi7>, i3
    %8 = comb.sub %c-1_i3, %right : i3
    %9 = hw.array_get %5[%8] : !hw.array<8xi7>, i3
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_n_1, %rst_n after %0 : i1
    llhd.drv %write_2, %write after %0 : i1
    llhd.drv %target_3, %target after %0 : i3
    llhd.drv %data_4, %data after %0 : i7
    hw.output %7, %9 : i7, i7
  }
}
