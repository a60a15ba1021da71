// always_ff @(posedge clk or posedge rst)
//   if (rst) count <= 0;
//   else if (step) begin
//     count <= count == 9 ? 0 : count + 1;
//     if (count != 9) assert (count < 9);
//   end
// `count` starts at 15, and the assumption asks for a reset until there has been one.
hw.module @top(in %clk: i1, in %rst: i1, in %step: i1, out y: i4) {
  %true = hw.constant true
  %zero = hw.constant 0 : i4
  %one = hw.constant 1 : i4
  %last = hw.constant 9 : i4
  %start = hw.constant 15 : i4
  %bound = hw.constant 9 : i4
  %delta = llhd.constant_time <0ns, 1d, 0e>
  %count = llhd.sig %start : i4
  %clock = seq.to_clock %clk
  %running = seq.firreg %true clock %clock preset 0 : i1
  %starts_in_reset = comb.or %running, %rst : i1
  verif.assume %starts_in_reset : i1
  llhd.process {
    cf.br ^wait(%clk, %rst : i1, i1)
  ^wait(%clk_before: i1, %rst_before: i1):
    llhd.wait (%clk, %rst : i1, i1), ^woken(%clk_before, %rst_before : i1, i1)
  ^woken(%clk_was: i1, %rst_was: i1):
    %clk_low = comb.xor %clk_was, %true : i1
    %rst_low = comb.xor %rst_was, %true : i1
    %clk_rose = comb.and %clk_low, %clk : i1
    %rst_rose = comb.and %rst_low, %rst : i1
    %fires = comb.or %clk_rose, %rst_rose : i1
    cf.cond_br %fires, ^body, ^wait(%clk, %rst : i1, i1)
  ^body:
    cf.cond_br %rst, ^clear, ^run
  ^clear:
    llhd.drv %count, %zero after %delta : i4
    cf.br ^wait(%clk, %rst : i1, i1)
  ^run:
    cf.cond_br %step, ^advance, ^wait(%clk, %rst : i1, i1)
  ^advance:
    %now = llhd.prb %count : i4
    %wraps = comb.icmp eq %now, %last : i4
    %sum = comb.add %now, %one : i4
    %next = comb.mux %wraps, %zero, %sum : i4
    llhd.drv %count, %next after %delta : i4
    cf.cond_br %wraps, ^wait(%clk, %rst : i1, i1), ^check
  ^check:
    %holds = comb.icmp ult %now, %bound : i4
    verif.assert %holds : i1
    cf.br ^wait(%clk, %rst : i1, i1)
  }
  %y = llhd.prb %count : i4
  hw.output %y : i4
}
