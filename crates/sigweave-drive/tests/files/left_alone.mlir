// No gap is filled where a process or a dynamic drive may write it, or where the start value changes.
hw.module @top(in %a: i1, in %index: i1, in %start: i2, out x: i2, out y: i2, out z: i2) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %at_0 = hw.constant false
  %at_1 = hw.constant true
  %shared = llhd.sig : <i2>
  %0 = llhd.sig.extract %shared from %at_0 : <i2> -> <i1>
  llhd.drv %0, %a after %now : i1
  llhd.process {
    %1 = llhd.sig.extract %shared from %at_1 : <i2> -> <i1>
    llhd.drv %1, %at_1 after %now : i1
    llhd.halt
  }
  %indexed = llhd.sig : <i2>
  %2 = llhd.sig.extract %indexed from %index : <i2> -> <i1>
  llhd.drv %2, %a after %now : i1
  %sampled = llhd.sig %start : i2
  %3 = llhd.sig.extract %sampled from %at_0 : <i2> -> <i1>
  llhd.drv %3, %a after %now : i1
  %x = llhd.prb %shared : i2
  %y = llhd.prb %indexed : i2
  %z = llhd.prb %sampled : i2
  hw.output %x, %y, %z : i2, i2, i2
}
