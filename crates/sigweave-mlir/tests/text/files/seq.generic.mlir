// What CIRCT prints for seq.mlir in the generic form.
"builtin.module"() ({
  "hw.module"() <{module_type = !hw.modty<input clk : i1, input e : i1, input d : i8, input a : i2, input p : !hw.struct<x: i1, y: i2>>, parameters = [], sym_name = "state"}> ({
  ^bb0(%arg0: i1, %arg1: i1, %arg2: i8, %arg3: i2, %arg4: !hw.struct<x: i1, y: i2>):
    %0 = "seq.to_clock"(%arg0) : (i1) -> !seq.clock
    %1 = "hw.constant"() <{value = 5 : i8}> : () -> i8
    %2 = "seq.from_clock"(%0) : (!seq.clock) -> i1
    %3 = "seq.clock_inv"(%0) : (!seq.clock) -> !seq.clock
    %4 = "seq.clock_div"(%0) <{pow2 = 2 : i64}> : (!seq.clock) -> !seq.clock
    %5 = "seq.clock_gate"(%0, %arg1, %2) : (!seq.clock, i1, i1) -> !seq.clock
    %6 = "seq.const_clock"() <{value = #seq<clock_constant high> : !seq.clock}> : () -> !seq.clock
    %7 = "seq.clock_mux"(%arg1, %0, %6) : (i1, !seq.clock, !seq.clock) -> !seq.clock
    %8 = "seq.initial"() ({
      %19 = "hw.constant"() <{value = 1 : i8}> : () -> i8
      "seq.yield"(%19) : (i8) -> ()
    }) : () -> !seq.immutable<i8>
    %9 = "seq.from_immutable"(%8) : (!seq.immutable<i8>) -> i8
    %10 = "seq.firreg"(%arg2, %0, %arg1, %1) <{inner_sym = #hw<innerSym@s>, isAsync, name = "preset", preset = -56 : i8}> {note} : (i8, !seq.clock, i1, i8) -> i8
    %11 = "seq.firreg"(%arg2, %0, %arg1, %arg2) <{isAsync, name = "loaded"}> : (i8, !seq.clock, i1, i8) -> i8
    %12 = "seq.firreg"(%arg4, %0, %arg1, %arg4) <{name = "a pair", preset = -3 : i3}> : (!hw.struct<x: i1, y: i2>, !seq.clock, i1, !hw.struct<x: i1, y: i2>) -> !hw.struct<x: i1, y: i2>
    %13 = "seq.compreg.ce"(%arg2, %0, %arg1, %2, %1, %8) <{name = "n n", operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1>}> : (i8, !seq.clock, i1, i1, i8, !seq.immutable<i8>) -> i8
    %14 = "seq.compreg.ce"(%arg2, %0, %arg1) <{name = "enabled", operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0>}> : (i8, !seq.clock, i1) -> i8
    %15 = "seq.compreg"(%arg2, %0, %arg1, %1) <{name = "", operandSegmentSizes = array<i32: 1, 1, 1, 1, 0>}> : (i8, !seq.clock, i1, i8) -> i8
    %16 = "seq.firmem"() <{name = "m m", readLatency = 1 : i32, ruw = 2 : i32, writeLatency = 1 : i32, wuw = 1 : i32}> : () -> !seq.firmem<4 x 8, mask 2>
    %17 = "seq.firmem.read_port"(%16, %arg3, %0, %arg1) : (!seq.firmem<4 x 8, mask 2>, i2, !seq.clock, i1) -> i8
    "seq.firmem.write_port"(%16, %arg3, %0, %arg2, %arg3) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 1>}> : (!seq.firmem<4 x 8, mask 2>, i2, !seq.clock, i8, i2) -> ()
    %18 = "seq.firmem.read_write_port"(%16, %arg3, %0, %arg1, %arg2, %2, %arg3) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1>}> : (!seq.firmem<4 x 8, mask 2>, i2, !seq.clock, i1, i8, i1, i2) -> i8
    "hw.output"() : () -> ()
  }) : () -> ()
}) : () -> ()
