// One function never returns, and the other may hang or reach the unreachable.
func.func @spin(%a: i4) -> i4 {
  cf.br ^again(%a : i4)
^again(%x: i4):
  %next = comb.add %x, %a : i4
  cf.br ^again(%next : i4)
}

func.func @checked(%a: i4, %hang: i1, %fail: i1) -> i4 {
  cf.cond_br %hang, ^again, ^check
^again:
  cf.br ^again
^check:
  cf.cond_br %fail, ^never, ^done
^never:
  ub.unreachable
^done:
  return %a : i4
}

hw.module @top(in %a: i4, out y: i4) {
  %false = hw.constant false
  %y = func.call @checked(%a, %false, %false) : (i4, i1, i1) -> i4
  hw.output %y : i4
}
