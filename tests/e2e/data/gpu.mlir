module attributes {gpu.container_module} {
  gpu.module @empty<#gpu.select_object<1 : i64>> [#nvvm.target] attributes {note} {
  }
  gpu.module @kernels {
    gpu.func @kernel(%arg0: f32 {a.b}, %arg1: memref<?xf32>) workgroup(%arg2 : memref<32xf32, #gpu.address_space<workgroup>> {a.c}, %arg3 : memref<f32, 3>) private(%arg4 : memref<1xf32, #gpu.address_space<private>> {a.d}) kernel attributes {known_block_size = array<i32: 1, 2, 3>} {
      %thread_id_x = gpu.thread_id  x
      %block_dim_y = gpu.block_dim  y upper_bound 64
      %cluster_dim_blocks_z = gpu.cluster_dim_blocks  z
      %global_id_x = gpu.global_id  x {note}
      %0 = gpu.lane_id upper_bound 32
      %1 = gpu.subgroup_id : index
      %2 = gpu.num_subgroups upper_bound 4 : index
      %3 = gpu.subgroup_size : index
      gpu.barrier
      gpu.printf "%f\0A", %arg0 : f32
      %4 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.return
    }
    gpu.func @reduce(%arg0: f32, %arg1: i32, %arg2: index, %arg3: vector<4xf32>) -> f32 attributes {sym_visibility = "private"} {
      %0 = gpu.all_reduce  add %arg0 uniform {
      } : (f32) -> f32
      %1 = gpu.all_reduce  %arg0 {
      ^bb0(%arg4: f32, %arg5: f32):
        gpu.yield %arg4 : f32
      } : (f32) -> f32
      %2 = gpu.subgroup_reduce  xor %arg1 : (i32) -> i32
      %3 = gpu.subgroup_reduce  minnumf %arg3 uniform cluster(size = 4, stride = 2) : (vector<4xf32>) -> vector<4xf32>
      %4 = gpu.subgroup_reduce  mul %arg1 cluster(size = 4) : (i32) -> i32
      %shuffleResult, %valid = gpu.shuffle  down %arg0, %arg1, %arg1 : f32
      %rotateResult, %valid_0 = gpu.rotate %arg0, 1, 16 : f32
      %5 = gpu.subgroup_broadcast %arg0,  specific_lane %arg1 : f32
      %6 = gpu.subgroup_broadcast %arg0,  first_active_lane : f32
      %7 = gpu.warp_execute_on_lane_0(%arg2)[32] args(%arg3 : vector<4xf32>) -> (vector<4xf32>) {
      ^bb0(%arg4: vector<128xf32>):
        gpu.yield %arg4 : vector<128xf32>
      } {note}
      gpu.warp_execute_on_lane_0(%arg2)[32] {
      }
      gpu.return %shuffleResult : f32
    }
  }
  func.func @host(%arg0: index, %arg1: i32, %arg2: f32, %arg3: memref<*xf32>) {
    %0 = gpu.wait async
    %memref, %asyncToken = gpu.alloc async [%0] (%arg0) : memref<?xf32>
    %memref_0 = gpu.alloc  host_shared (%arg0) : memref<?xf32>
    %1 = gpu.memcpy async [%0, %asyncToken] %memref, %memref_0 : memref<?xf32>, memref<?xf32>
    gpu.memset  %memref, %arg2 : memref<?xf32>, f32
    gpu.launch blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg0, %arg11 = %arg0, %arg12 = %arg0) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg0, %arg14 = %arg0, %arg15 = %arg0) {
      gpu.terminator
    }
    %2 = gpu.launch async [%1] clusters(%arg16, %arg17, %arg18) in (%arg19 = %arg0, %arg20 = %arg0, %arg21 = %arg0) blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg0, %arg11 = %arg0, %arg12 = %arg0) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg0, %arg14 = %arg0, %arg15 = %arg0) dynamic_shared_memory_size %arg1 module(@outer) function(@inner) workgroup(%arg22 : memref<4xf32, 3>) private(%arg23 : memref<4xf32, 5>, %arg24 : memref<f32>) {
      gpu.terminator
    } {note}
    %3 = gpu.launch async blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg0, %arg11 = %arg0, %arg12 = %arg0) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg0, %arg14 = %arg0, %arg15 = %arg0) {
      gpu.terminator
    }
    gpu.launch_func  @kernels::@kernel blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg2 : f32, %memref : memref<?xf32>)
    %4 = gpu.launch_func async [%2] @kernels::@kernel clusters in (%arg1, %arg1, %arg1) blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i32 dynamic_shared_memory_size %arg1 args(%arg2 : f32, %memref : memref<?xf32>) {note}
    gpu.launch_func <%arg2 : f32> @kernels::@kernel blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg2 : f32, %memref : memref<?xf32>)
    gpu.wait [%3, %4]
    gpu.wait 
    gpu.dealloc  %memref : memref<?xf32>
    gpu.host_register %arg3 : memref<*xf32>
    gpu.host_unregister %arg3 : memref<*xf32>
    gpu.set_default_device %arg1
    return
  }
}

