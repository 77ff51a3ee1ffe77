module {
  func.func @f(%arg0: memref<10x10xf32>, %arg1: memref<?xf32>, %arg2: memref<1xi32>, %arg3: memref<f32>, %arg4: index, %arg5: index, %arg6: f32, %arg7: i32, %arg8: vector<4xf32>, %arg9: i1, %arg10: tensor<?xf32>) {
    %0 = arith.addi %arg7, %arg7 overflow<nsw, nuw> {a} : i32
    %1 = arith.shli %arg7, %arg7 : i32
    %2 = arith.muli %arg4, %arg4 overflow<nuw> : index
    %3 = arith.divsi %arg7, %arg7 exact {a} : i32
    %4 = arith.shrui %arg7, %arg7 exact : i32
    %5 = arith.divui %arg7, %arg7 : i32
    %6 = arith.addf %arg6, %arg6 fastmath<nnan,ninf> : f32
    %7 = arith.negf %arg6 fastmath<fast> : f32
    %8 = arith.cmpf true, %arg6, %arg6 fastmath<fast> : f32
    %9 = arith.addf %arg6, %arg6 fastmath<nsz> : f32
    %10 = arith.cmpi slt, %arg4, %arg4 : index
    %11 = arith.cmpf false, %arg8, %arg8 : vector<4xf32>
    %12 = arith.cmpf olt, %arg10, %arg10 : tensor<?xf32>
    %13 = arith.truncf %arg6 to_nearest_even fastmath<fast> : f32 to f16
    %14 = arith.truncf %arg6 downward : f32 to bf16
    %15 = arith.truncf %arg6 fastmath<contract> {a} : f32 to f16
    %16 = arith.truncf %arg6 : f32 to tf32
    %17 = arith.trunci %arg7 overflow<nsw> : i32 to i0
    %18 = arith.index_cast %arg2 : memref<1xi32> to memref<1xindex>
    %19 = arith.index_castui %arg2 : memref<1xi32> to memref<?xindex>
    %20 = arith.bitcast %arg1 : memref<?xf32> to memref<?xi32>
    %21 = arith.bitcast %arg6 : f32 to f32
    %22 = arith.scaling_extf %arg6, %arg6 fastmath<fast> : f32, f32 to f64
    %23 = arith.scaling_truncf %arg8, %arg8 upward : vector<4xf32>, vector<4xf32> to vector<4xf4E2M1FN>
    %24 = arith.scaling_extf %arg8, %arg6 : vector<4xf32>, f32 to vector<4xf64>
    %25 = arith.select %arg9, %arg8, %arg8 {a} : vector<4xf32>
    %26 = arith.select %arg9, %arg1, %arg1 : memref<?xf32>
    %27 = arith.cmpf oeq, %arg8, %arg8 : vector<4xf32>
    %28 = arith.select %27, %arg8, %arg8 : vector<4xi1>, vector<4xf32>
    %cst = arith.constant dense<1> : vector<[2]xi32>
    %c-5_i7 = arith.constant {a} -5 : i7
    %c340282366920938463463374607431768211455_i200 = arith.constant 340282366920938463463374607431768211455 : i200
    %c0_i0 = arith.constant 0 : i0
    %true = arith.constant true
    %c-1_i8 = arith.constant -1 : i8
    %c3_i64 = arith.constant 3 : i64
    %c-1 = arith.constant -1 : index
    %cst_0 = arith.constant 1.000000e+00 : f64
    %cst_1 = arith.constant sparse<0, 1> : tensor<2xi32>
    %cst_2 = arith.constant dense<"a"> : tensor<2x!x.s>
    %cst_3 = arith.constant dense<1> : memref<2xi32>
    %sum, %overflow = arith.addui_extended %arg4, %arg4 : index, i1
    %29 = math.clampf %arg6 to [%arg6, %arg6] fastmath<fast> : f32
    %30 = math.fma %arg8, %arg8, %arg8 : vector<4xf32>
    %31 = math.fpowi %arg6, %arg4 : f32, index
    %32 = math.isinf %arg8 : vector<4xf32>
    %33 = math.isnan %arg6 : f32
    %34 = index.casts %arg4 : index to si8
    %35 = index.castu %arg7 {a} : i32 to index
    %36 = index.sizeof
    %true_4 = index.bool.constant true
    %idx4 = index.constant {a} 4
    %true_5 = index.bool.constant true
    %37 = index.cmp uge(%arg4, %arg4)
    "x.y"() {a = #index<cmp_predicate eq>, b = #ub.poison, c = #arith.overflow<nsw, nuw>, d = #arith.fastmath<nnan,afn>} : () -> ()
    %38 = ub.poison {a} : vector<4xf32>
    %39 = ub.poison : i32
    return
  }
  func.func @never() {
    ub.unreachable
  }
}

