// What CIRCT prints for foreign.mlir in the generic form.
"builtin.module"() ({
  "hw.type_scope"() <{sym_name = "types"}> ({
    "hw.typedecl"() <{sym_name = "byte", type = i8}> : () -> ()
  }) : () -> ()
  "hw.module"() <{module_type = !hw.modty<input e : i1, input clk : i1, input f : i1, input i : i32, input m : !hw.array<8xi8>>, parameters = [], sym_name = "reports"}> ({
  ^bb0(%arg0: i1, %arg1: i1, %arg2: i1, %arg3: i32, %arg4: !hw.array<8xi8>):
    %0 = "ltl.delay"(%arg0) <{delay = 1 : i64, length = 0 : i64}> : (i1) -> !ltl.sequence
    %1 = "ltl.implication"(%arg0, %0) : (i1, !ltl.sequence) -> !ltl.property
    "verif.clocked_assert"(%1, %arg1, %arg2) <{edge = 1 : i32, label = "if } \22"}> : (!ltl.property, i1, i1) -> ()
    "verif.cover"(%arg0) : (i1) -> ()
    "dbg.variable"(%arg3) <{name = "i"}> : (i32) -> ()
    %2 = "builtin.unrealized_conversion_cast"(%arg3) : (i32) -> i4
    "llhd.process"() ({
      %3 = "sim.string.literal"() <{literal = "a.mem"}> : () -> !sim.dstring
      %4 = "sim.sv.readmem"(%3, %arg4, %arg3, %arg3, %arg3) <{dimDescending = array<i1: true>, dimLows = array<i64: -2>, isBinary = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 1>}> : (!sim.dstring, !hw.array<8xi8>, i32, i32, i32) -> !hw.array<8xi8>
      %5 = "sim.fmt.hex"(%arg3) <{isHexUppercase = true, isLeftAligned = false, paddingChar = 48 : i8, specifierWidth = 4 : i32}> : (i32) -> !sim.fstring
      %6 = "sim.fmt.dec"(%arg3) <{isLeftAligned = true, isSigned, paddingChar = 32 : i8}> : (i32) -> !sim.fstring
      %7 = "sim.fmt.literal"() <{literal = "%d\0A"}> : () -> !sim.fstring
      %8 = "arith.constant"() <{value = 5.000000e-01 : f64}> : () -> f64
      %9 = "arith.uitofp"(%arg3) : (i32) -> f64
      %10 = "arith.mulf"(%9, %8) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
      %11 = "sim.fmt.flt"(%10) <{fracDigits = 1 : i32, isLeftAligned = false}> : (f64) -> !sim.fstring
      %12 = "sim.fmt.concat"(%5, %6, %7, %11) : (!sim.fstring, !sim.fstring, !sim.fstring, !sim.fstring) -> !sim.fstring
      "sim.proc.print"(%12) : (!sim.fstring) -> ()
      "sim.terminate"() <{success = false, verbose = false}> : () -> ()
      "llhd.halt"() : () -> ()
    }) : () -> ()
    "hw.output"() : () -> ()
  }) : () -> ()
}) : () -> ()
