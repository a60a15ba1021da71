// Each enable's drives combine apart. A field that is covered combines although its struct does not.
!pair = !hw.struct<high: i2, low: i2>
hw.module @top(in %a: i1, in %b: i1, in %enable: i1, out y: !pair) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %at_0 = hw.constant false
  %at_1 = hw.constant true
  %pair = llhd.sig : <!pair>
  %high = llhd.sig.struct_extract %pair["high"] : <!pair>
  %low = llhd.sig.struct_extract %pair["low"] : <!pair>
  %0 = llhd.sig.extract %low from %at_0 : <i2> -> <i1>
  %1 = llhd.sig.extract %low from %at_1 : <i2> -> <i1>
  %2 = llhd.sig.extract %high from %at_0 : <i2> -> <i1>
  llhd.drv %0, %a after %now if %enable : i1
  llhd.drv %1, %b after %now if %enable : i1
  llhd.drv %2, %a after %now : i1
  %y = llhd.prb %pair : !pair
  hw.output %y : !pair
}
