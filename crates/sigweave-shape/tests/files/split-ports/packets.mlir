// Ports split down to their leaves, and a name that is taken gets a number.
!packet = !hw.struct<valid: i1, payload: i4>
hw.module private @last(in %arriving: !hw.array<2x!packet>, in %arriving_0_valid: i1, out chosen: !packet) {
  %chosen = hw.array_get %arriving[%arriving_0_valid] : !hw.array<2x!packet>, i1
  hw.output %chosen : !packet
}

hw.module @top(in %a: i10, in %select: i1, out y: i5) {
  %packets = hw.bitcast %a : (i10) -> !hw.array<2x!packet>
  %chosen = hw.instance "last" @last(arriving: %packets: !hw.array<2x!packet>, arriving_0_valid: %select: i1) -> (chosen: !packet)
  %y = hw.bitcast %chosen : (!packet) -> i5
  hw.output %y : i5
}
