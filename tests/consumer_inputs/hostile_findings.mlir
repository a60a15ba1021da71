// An undriven signal whose name, module and file would each break out of some format.
hw.module @"</testcase>&\22"(out y: i2) {
  %true = hw.constant true
  %false = hw.constant false
  %now = llhd.constant_time <0ns, 0d, 1e>
  %0 = llhd.sig name "]]><x {0} [a](b)\1B[31m\0A::error::%0A\22" : <i2> loc("a,b:<c>%.sv":3:5)
  %low = llhd.sig.extract %0 from %false : <i2> -> <i1>
  llhd.drv %low, %true after %now : i1
  %y = llhd.prb %0 : i2
  hw.output %y : i2
}
