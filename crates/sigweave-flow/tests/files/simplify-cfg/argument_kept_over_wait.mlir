// The argument is what the input was before the wait, so the input cannot replace it.
hw.module @top(in %a: i4, out before: i4) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %before = llhd.sig : <i4>
  llhd.process {
    cf.br ^again
  ^again:
    cf.br ^wait(%a : i4)
  ^wait(%old: i4):
    llhd.wait (%a : i4), ^resume
  ^resume:
    llhd.drv %before, %old after %now : i4
    cf.br ^again
  }
  %0 = llhd.prb %before : i4
  hw.output %0 : i4
}
