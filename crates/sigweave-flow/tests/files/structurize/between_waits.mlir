// The branches after the wait become an `if`, and the wait keeps its block.
hw.module @top(in %clk: i1, in %reset: i1, in %d: i4, out q: i4) {
  %later = llhd.constant_time <0ns, 1d, 0e>
  %zero = hw.constant 0 : i4
  %q = llhd.sig %zero : i4
  llhd.process {
    cf.br ^wait
  ^wait:
    llhd.wait (%clk : i1), ^check
  ^check:
    cf.cond_br %clk, ^edge, ^wait
  ^edge:
    cf.cond_br %reset, ^store(%zero : i4), ^store(%d : i4)
  ^store(%next: i4):
    llhd.drv %q, %next after %later : i4
    cf.br ^wait
  }
  %0 = llhd.prb %q : i4
  hw.output %0 : i4
}
