// always_comb if (a < b) begin assume (b < 10); assert (a < 9); end
hw.module @top(in %a: i4, in %b: i4) {
  %ten = hw.constant 10 : i4
  %bound = hw.constant 9 : i4
  llhd.process {
    cf.br ^run
  ^run:
    %less = comb.icmp ult %a, %b : i4
    cf.cond_br %less, ^check, ^wait
  ^check:
    %small = comb.icmp ult %b, %ten : i4
    verif.assume %small : i1
    %holds = comb.icmp ult %a, %bound : i4
    verif.assert %holds : i1
    cf.br ^wait
  ^wait:
    llhd.wait (%a, %b : i4, i4), ^run
  }
}
