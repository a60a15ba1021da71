// A register is written in full but its upper bits are never read.
module {
  hw.module @register_bits_never_read(in %clk : i1, in %d : i8, out y : i6, out parity : i1) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i8 = hw.constant 0 : i8
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %d_1 = llhd.sig name "d" %c0_i8 : i8
    %captured = llhd.sig %c0_i8 : i8
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %7 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %7, %true : i1
      %10 = comb.and bin %9, %8 : i1
      cf.cond_br %10, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %11 = llhd.prb %d_1 : i8
      llhd.drv %captured, %11 after %1 : i8
      cf.br ^bb1
    }
    %3 = llhd.prb %captured : i8
    %4 = comb.extract %3 from 0 : (i8) -> i6
    %5 = llhd.prb %d_1 : i8
    %6 = comb.parity %5 : i8
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %d_1, %d after %0 : i8
    hw.output %4, %6 : i6, i1
  }
}
