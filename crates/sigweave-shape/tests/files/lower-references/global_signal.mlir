// One module drives half of a global signal, and a function that another calls reads it all.
llhd.global_signal @mode : i4 init {
  %start = hw.constant 9 : i4
  llhd.yield %start : i4
}

func.func private @current() -> i4 {
  %mode = llhd.get_global_signal @mode : <i4>
  %value = llhd.prb %mode : i4
  return %value : i4
}

hw.module private @writer(in %a: i2) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %at_0 = hw.constant 0 : i2
  %mode = llhd.get_global_signal @mode : <i4>
  %low = llhd.sig.extract %mode from %at_0 : <i4> -> <i2>
  llhd.drv %low, %a after %now : i2
}

hw.module private @reader(out mode: i4) {
  %mode = llhd.combinational -> i4 {
    %0 = func.call @current() : () -> i4
    llhd.yield %0 : i4
  }
  hw.output %mode : i4
}

hw.module @top(in %a: i2, out y: i4) {
  hw.instance "writer" @writer(a: %a: i2) -> ()
  %y = hw.instance "reader" @reader() -> (mode: i4)
  hw.output %y : i4
}
