// A remark names the axis that is most likely at fault, once for each launch.
// RUN: %clang -fplugin=%plugin -fsyntax-only --offload-arch=sm_80,sm_90 %option-remarks %s 2>&1 | FileCheck %s --implicit-check-not=remark:
static __global__ void k() {}
template <int N> void each(int n) { k<<<dim3(n, 1, n), N>>>(); }
void run(int n, int m) {
  each<32>(n), each<64>(n);
  k<<<dim3(n, m), 32>>>();
  k<<<n, dim3(1, m)>>>();
  k<<<n, 32>>>();
}
// CHECK-DAG: :4:{{.*}} remark: launch is dynamic: grid.z may be too large
// CHECK-DAG: :7:{{.*}} remark: launch is dynamic: grid.y may be too large
// CHECK-DAG: :8:{{.*}} remark: launch is dynamic: block.y may be too large
// CHECK-DAG: :9:{{.*}} remark: launch is dynamic: grid.x may be too large
