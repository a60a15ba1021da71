// The tasks that wait are inlined, through one another. The one that does not stays a call.
llhd.coroutine private @change(%clk: !llhd.ref<i1>) -> i1 {
  %before = llhd.prb %clk : i1
  llhd.wait (%before : i1), ^resume
^resume:
  %after = llhd.prb %clk : i1
  %rose = comb.icmp ult %before, %after : i1
  llhd.return %rose : i1
}

llhd.coroutine private @rise(%clk: !llhd.ref<i1>) {
  cf.br ^again
^again:
  %rose = llhd.call_coroutine @change(%clk) : (!llhd.ref<i1>) -> i1
  cf.cond_br %rose, ^done, ^again
^done:
  llhd.return
}

llhd.coroutine private @store(%q: !llhd.ref<i4>, %d: i4) {
  %later = llhd.constant_time <0ns, 1d, 0e>
  llhd.drv %q, %d after %later : i4
  llhd.return
}

hw.module @top(in %clk: i1, in %d: i4, out q: i4) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %clock = llhd.sig : <i1>
  %q = llhd.sig : <i4>
  llhd.drv %clock, %clk after %now : i1
  llhd.process {
    cf.br ^again
  ^again:
    llhd.call_coroutine @rise(%clock) : (!llhd.ref<i1>) -> ()
    llhd.call_coroutine @store(%q, %d) : (!llhd.ref<i4>, i4) -> ()
    cf.br ^again
  }
  %0 = llhd.prb %q : i4
  hw.output %0 : i4
}
