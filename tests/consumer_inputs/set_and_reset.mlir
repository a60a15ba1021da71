// Asynchronous controls are levels: a set shows once the reset over it lets go. The register is a part of a port.
hw.module @set_and_reset(in %clk: i1, in %rst: i1, in %set: i1, in %d: i4, out both: i8) {
  %true = hw.constant true
  %zero = hw.constant 0 : i4
  %three = hw.constant 3 : i4
  %five = hw.constant 5 : i4
  %later = llhd.constant_time <0ns, 1d, 0e>
  %now = llhd.constant_time <0ns, 0d, 1e>
  %false = hw.constant false
  %clk_signal = llhd.sig %false : i1
  %rst_signal = llhd.sig %false : i1
  %set_signal = llhd.sig %false : i1
  llhd.drv %clk_signal, %clk after %now : i1
  llhd.drv %rst_signal, %rst after %now : i1
  llhd.drv %set_signal, %set after %now : i1
  %watch_clk = llhd.prb %clk_signal : i1
  %watch_rst = llhd.prb %rst_signal : i1
  %watch_set = llhd.prb %set_signal : i1
  %state = llhd.sig %zero : i4
  llhd.process {
    cf.br ^wait
  ^wait:
    %clk_was = llhd.prb %clk_signal : i1
    %rst_was = llhd.prb %rst_signal : i1
    %set_was = llhd.prb %set_signal : i1
    llhd.wait (%watch_clk, %watch_rst, %watch_set : i1, i1, i1), ^woken
  ^woken:
    %clk_is = llhd.prb %clk_signal : i1
    %rst_is = llhd.prb %rst_signal : i1
    %set_is = llhd.prb %set_signal : i1
    %clk_low = comb.xor %clk_was, %true : i1
    %rst_low = comb.xor %rst_was, %true : i1
    %set_low = comb.xor %set_was, %true : i1
    %clk_rose = comb.and %clk_low, %clk_is : i1
    %rst_rose = comb.and %rst_low, %rst_is : i1
    %set_rose = comb.and %set_low, %set_is : i1
    %any = comb.or %clk_rose, %rst_rose, %set_rose : i1
    cf.cond_br %any, ^run, ^wait
  ^run:
    %old = llhd.prb %state : i4
    %sum = comb.add %old, %d : i4
    %unless_reset = comb.mux %set_is, %five, %sum : i4
    %next = comb.mux %rst_is, %three, %unless_reset : i4
    llhd.drv %state, %next after %later : i4
    cf.br ^wait
  }
  %q = llhd.prb %state : i4

  %clock = seq.to_clock %clk
  %last = seq.firreg %d clock %clock : i4
  %both = comb.concat %last, %q : i4, i4
  hw.output %both : i8
}
