// Each operation of hw, comb, arith and math.
!pair = !hw.struct<high: i3, "low part": i5>
!cell = !hw.union<raw: i8, part: i3 offset 2>
!state = !hw.enum<IDLE, BUSY, DONE>

hw.module @logic(in %a : i8, in %b "b b" : i8, in %s : i1, out "y y" : i8) attributes {note = [1, "two"]} {
  %k = hw.constant -3 : i8 {sv.namehint = "k"}
  %wide = hw.constant 0x1FFFFFFFFFFFFFFFF0 : i72
  %none = hw.constant 0 : i0
  %0 = comb.add bin %a, %b, %k {sv.namehint = "sum", keep} : i8
  %1 = comb.sub %a, %b : i8
  %2 = comb.mul %a, %b : i8
  %3 = comb.divu %a, %b : i8
  %4 = comb.divs %a, %b : i8
  %5 = comb.modu %a, %b : i8
  %6 = comb.mods %a, %b : i8
  %7 = comb.and %a : i8
  %8 = comb.or %a, %b : i8
  %9 = comb.xor %a, %later : i8
  %10 = comb.shl %a, %b : i8
  %11 = comb.shru bin %a, %b : i8
  %12 = comb.shrs %a, %b : i8
  %13 = comb.icmp bin weq %a, %b : i8
  %14 = comb.parity bin %a : i8
  %15 = comb.replicate %s : (i1) -> i4
  %16 = comb.reverse %a : i8
  %17 = comb.truth_table %s, %13 -> [true, false, false, false]
  %18 = comb.concat %a, %s, %none : i8, i1, i0
  %19 = comb.extract %wide from 60 : (i72) -> i8
  %later = comb.mux bin %s, %a, %b : i8
  %w = hw.wire %0 sym @w name "a wire" : i8
  hw.output %w : i8
}

hw.module private @aggregates(in %i : i2, in %x : i3, in %y : i5, in %z : i1) {
  %c = hw.aggregate_constant [[1 : i3, 2 : i5], [3 : i3, -1 : i5]] : !hw.array<2x!pair>
  %pair = hw.struct_create (%x, %y) : !pair
  %high, %low = hw.struct_explode %pair : !pair
  %0 = hw.struct_extract %pair["low part"] : !pair
  %1 = hw.struct_inject %pair["high"], %x : !pair
  %2 = hw.array_create %pair, %1 : !pair
  %3 = hw.array_concat %c, %2 : !hw.array<2x!pair>, !hw.array<2x!pair>
  %4 = hw.array_get %3[%i] : !hw.array<4x!pair>, i2
  %5 = hw.array_slice %3[%i] : (!hw.array<4x!pair>) -> !hw.array<1x!pair>
  %6 = hw.array_inject %3[%i], %4 : !hw.array<4x!pair>, i2
  %7 = hw.array_get %5[%z] : !hw.array<1x!pair>, i1
  %8 = hw.union_create "part", %x : !cell
  %9 = hw.union_extract %8["raw"] : !cell
  %10 = hw.bitcast %i : (i2) -> !state
  %11 = hw.enum.constant DONE : !state
  %12 = hw.enum.cmp %10, %11 : !state, !state
}

hw.module.extern @vendor<W: i32 = 8, MODE: none = "fast", GAIN: f64>(in %d : !hw.int<#hw.param.decl.ref<"W">>) attributes {verilogName = "VENDOR"}

hw.module @parametric<N: i32>(in %d : i4) {
  %0 = hw.param.value i32 = #hw.param.expr.clog2<#hw.param.expr.mul<#hw.param.decl.ref<"N">, 2>>
  hw.instance "an instance" sym @i @vendor<W: i32 = 4, MODE: none = "slow", GAIN: f64 = 1.5e+00>(d: %d: i4) -> () {doNotPrint}
}

func.func @arithmetic(%a: i8, %b: i8, %i: index) -> (i8, i1) {
  %k = arith.constant 7 : i8
  %n = arith.constant -1 : index
  %0 = arith.addi %a, %k overflow<nsw> : i8
  %1 = arith.shrsi %a, %b : i8
  %2 = arith.minsi %a, %b : i8
  %3 = arith.floordivsi %a, %b : i8
  %4 = arith.cmpi ult, %a, %b : i8
  %5 = arith.select %4, %a, %b : i8
  %6 = arith.extsi %a : i8 to i12
  %7 = arith.extui %a : i8 to i12
  %8 = arith.trunci %a : i8 to i2
  %9 = arith.index_cast %i : index to i8
  %10 = arith.muli %i, %n : index
  %11 = math.ipowi %a, %b : i8
  %12 = math.ctlz %a : i8
  %13 = ub.poison : i8
  return %5, %4 : i8, i1
}
