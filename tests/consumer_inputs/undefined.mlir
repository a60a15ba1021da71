// Everything that Verilog or a Yosys cell leaves undefined, or that some simulator gets wrong.
hw.module @divide32(in %a: i32, in %b: i32, out all: i128) {
  %0 = comb.divu %a, %b : i32
  %1 = comb.modu %a, %b : i32
  %2 = comb.divs %a, %b : i32
  %3 = comb.mods %a, %b : i32
  %all = comb.concat %0, %1, %2, %3 : i32, i32, i32, i32
  hw.output %all : i128
}

hw.module @divide64(in %a: i64, in %b: i64, out all: i128) {
  %0 = comb.divs %a, %b : i64
  %1 = comb.mods %a, %b : i64
  %all = comb.concat %0, %1 : i64, i64
  hw.output %all : i128
}

hw.module @divide72(in %a: i72, in %b: i72, out all: i288) {
  %0 = comb.divu %a, %b : i72
  %1 = comb.modu %a, %b : i72
  %2 = comb.divs %a, %b : i72
  %3 = comb.mods %a, %b : i72
  %all = comb.concat %0, %1, %2, %3 : i72, i72, i72, i72
  hw.output %all : i288
}

hw.module @undefined(
    in %clk: i1, in %a32: i32, in %b32: i32, in %a64: i64, in %b64: i64, in %a72: i72, in %b72: i72,
    in %items: !hw.array<5xi3>, in %at: i3, in %other: i3, in %data: i8, in %lanes: i2, in %also: i1,
    out divided32: i128, out divided64: i128, out divided72: i288, out shifted: i216,
    out signed_sum: i32, out item: i3, out looked_up: i8, out word: i8) {
  %divided32 = hw.instance "d32" @divide32(a: %a32: i32, b: %b32: i32) -> (all: i128)
  %divided64 = hw.instance "d64" @divide64(a: %a64: i64, b: %b64: i64) -> (all: i128)
  %divided72 = hw.instance "d72" @divide72(a: %a72: i72, b: %b72: i72) -> (all: i288)

  %left = comb.shl %a72, %b72 : i72
  %right = comb.shru %a72, %b72 : i72
  %arithmetic = comb.shrs %a72, %b72 : i72
  %shifted = comb.concat %left, %right, %arithmetic : i72, i72, i72

  // A signed operator inside an unsigned expression.
  %halved = comb.shrs %a32, %b32 : i32
  %signed_sum = comb.add %halved, %b32 : i32

  %item = hw.array_get %items[%at] : !hw.array<5xi3>, i3
  %table = hw.aggregate_constant [11 : i8, 22 : i8, 33 : i8, 44 : i8, 55 : i8, 66 : i8] : !hw.array<6xi8>
  %looked_up = hw.array_get %table[%other] : !hw.array<6xi8>, i3

  %clock = seq.to_clock %clk
  %ones = hw.constant -1 : i8
  %inverse = comb.xor %data, %ones : i8
  %words = seq.firmem 0, 1, undefined, port_order : <6 x 8, mask 2>
  seq.firmem.write_port %words[%at] = %data, clock %clock mask %lanes : <6 x 8, mask 2>, i2
  seq.firmem.write_port %words[%other] = %inverse, clock %clock enable %also : <6 x 8, mask 2>
  %word = seq.firmem.read_port %words[%other], clock %clock : <6 x 8, mask 2>
  hw.output %divided32, %divided64, %divided72, %shifted, %signed_sum, %item, %looked_up, %word
      : i128, i128, i288, i216, i32, i3, i8, i8
}
