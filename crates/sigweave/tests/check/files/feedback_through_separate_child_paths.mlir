// A child's outputs return to its inputs, through a register or on bits that do not depend on each other.
module {
  hw.module private @lanes(in %clk : i1, in %direct_in : i2, in %stored_in : i1, out direct_out : i2, out stored_out : i1) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c-1_i2 = hw.constant -1 : i2
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %stored_in_1 = llhd.sig name "stored_in" %false : i1
    %stored_out = llhd.sig %false : i1
    %3 = comb.xor %direct_in, %c-1_i2 : i2
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %stored_in_1 : i1
      llhd.drv %stored_out, %9 after %1 : i1
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %stored_in_1, %stored_in after %0 : i1
    %4 = llhd.prb %stored_out : i1
    hw.output %3, %4 : i2, i1
  }
  hw.module @feedback_through_separate_child_paths(in %clk : i1, in %a : i1, out y : i1) {
    %0 = comb.extract %child.direct_out from 0 : (i2) -> i1
    %1 = comb.xor %a, %child.stored_out : i1
    %2 = comb.concat %0, %1 : i1, i1
    %3 = comb.extract %child.direct_out from 1 : (i2) -> i1
    %child.direct_out, %child.stored_out = hw.instance "child" @lanes(clk: %clk: i1, direct_in: %2: i2, stored_in: %3: i1) -> (direct_out: i2, stored_out: i1) {sv.namehint = "stored"}
    hw.output %3 : i1
  }
}
