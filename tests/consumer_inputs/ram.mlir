// A RAM with a registered read, which is what a block RAM can hold. Its depth is no power of two.
hw.module @ram(in %clk: i1, in %write: i1, in %to: i9, in %from: i9, in %data: i8, out word: i8) {
  %clock = seq.to_clock %clk
  %words = seq.firmem 1, 1, old, port_order : <500 x 8>
  seq.firmem.write_port %words[%to] = %data, clock %clock enable %write : <500 x 8>
  %word = seq.firmem.read_port %words[%from], clock %clock : <500 x 8>
  hw.output %word : i8
}
