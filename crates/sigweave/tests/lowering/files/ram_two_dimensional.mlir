// A RAM of three banks is addressed by bank and row, with a registered read and a combinational read.
module {
  hw.module @ram_two_dimensional(in %clk : i1, in %write : i1, in %write_bank : i2, in %write_row : i2, in %read_bank : i2, in %read_row : i2, in %write_data : i5, out read_data : i5, out last_bank_data : i5) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %2 = hw.aggregate_constant [[0 : i5, 0 : i5, 0 : i5, 0 : i5], [0 : i5, 0 : i5, 0 : i5, 0 : i5], [0 : i5, 0 : i5, 0 : i5, 0 : i5]] : !hw.array<3xarray<4xi5>>
    %c0_i5 = hw.constant 0 : i5
    %c0_i2 = hw.constant 0 : i2
    %c-2_i2 = hw.constant -2 : i2
    %c-1_i2 = hw.constant -1 : i2
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %write_1 = llhd.sig name "write" %false : i1
    %write_bank_2 = llhd.sig name "write_bank" %c0_i2 : i2
    %write_row_3 = llhd.sig name "write_row" %c0_i2 : i2
    %read_bank_4 = llhd.sig name "read_bank" %c0_i2 : i2
    %read_row_5 = llhd.sig name "read_row" %c0_i2 : i2
    %write_data_6 = llhd.sig name "write_data" %c0_i5 : i5
    %read_data = llhd.sig %c0_i5 : i5
    %memory = llhd.sig %2 : !hw.array<3xarray<4xi5>>
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb5, ^bb6
      %10 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %11 = llhd.prb %clk_0 : i1
      %12 = comb.xor bin %10, %true : i1
      %13 = comb.and bin %12, %11 : i1
      cf.cond_br %13, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %14 = llhd.prb %write_1 : i1
      %15 = llhd.prb %write_bank_2 : i2
      %16 = comb.icmp ne %15, %c-1_i2 : i2
      %17 = comb.and %14, %16 : i1
      cf.cond_br %17, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %18 = llhd.prb %write_bank_2 : i2
      %19 = comb.sub %c-2_i2, %18 : i2
      %20 = llhd.sig.array_get %memory[%19] : <!hw.array<3xarray<4xi5>>>
      %21 = llhd.prb %write_row_3 : i2
      %22 = comb.sub %c-1_i2, %21 : i2
      %23 = llhd.sig.array_get %20[%22] : <!hw.array<4xi5>>
      %24 = llhd.prb %write_data_6 : i5
      llhd.drv %23, %24 after %1 : i5
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %25 = llhd.prb %read_bank_4 : i2
      %26 = comb.icmp ne %25, %c-1_i2 : i2
      cf.cond_br %26, ^bb6, ^bb1
    ^bb6:  // pred: ^bb5
      %27 = llhd.prb %memory : !hw.array<3xarray<4xi5>>
      %28 = llhd.prb %read_bank_4 : i2
      %29 = comb.sub %c-2_i2, %28 : i2
      %30 = hw.array_get %27[%29] : !hw.array<3xarray<4xi5>>, i2
      %31 = llhd.prb %read_row_5 : i2
      %32 = comb.sub %c-1_i2, %31 : i2
      %33 = hw.array_get %30[%32] : !hw.array<4xi5>, i2
      llhd.drv %read_data, %33 after %1 : i5
      cf.br ^bb1
    }
    %4 = llhd.prb %memory : !hw.array<3xarray<4xi5>>
    %5 = hw.array_get %4[%c0_i2] : !hw.array<3xarray<4xi5>>, i2
    %6 = llhd.prb %read_row_5 : i2
    %7 = comb.sub %c-1_i2, %6 : i2
    %8 = hw.array_get %5[%7] : !hw.array<4xi5>, i2
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %write_1, %write after %0 : i1
    llhd.drv %write_bank_2, %write_bank after %0 : i2
    llhd.drv %write_row_3, %write_row after %0 : i2
    llhd.drv %read_bank_4, %read_bank after %0 : i2
    llhd.drv %read_row_5, %read_row after %0 : i2
    llhd.drv %write_data_6, %write_data after %0 : i5
    %9 = llhd.prb %read_data : i5
    hw.output %9, %8 : i5, i5
  }
}
