// RUN: %check -I%S/Inputs/include %option-enable=unbounded-dim,maybe-empty %verify %s
// RUN: %check -isystem %S/Inputs/include %option-enable=unbounded-dim,maybe-empty %verify %s
// RUN: %check -I%S/Inputs/include %s 2>&1 | FileCheck %s
#include <RAJA/RAJA.hpp>
#include <vector>
using namespace RAJA;
template <int Most = 0> using OnGpu = LaunchPolicy<cuda_launch_t<false, Most>>;
using Either = LaunchPolicy<seq_launch_t, cuda_launch_t<false>>;
struct Body {};
long count();

void policies(int n) {
  forall<cuda_exec<1024>>(RangeSegment(0, n), Body());
  forall<cuda_exec<2048>>(RangeSegment(0, n), Body()); // expected-warning {{block.x is 2048}}
  // CHECK: raja.cu:[[@LINE-1]]:3: note: give the policy a block size of at most 1024
  forall<cuda_exec<1536>>(RangeSegment(0, count()), Body()); // expected-warning {{block.x is 1536}}
  forall<cuda_exec<2048>>(RangeSegment(4, 4), Body());
  forall<cuda_exec_grid<2048, 1>>(RangeSegment(0, 4096), Body()); // expected-warning {{block.x is 2048}}
  forall<cuda_exec_explicit<IndexGlobal<named_dim::x, 2048, 1>>>(RangeSegment(0, 4096), Body());
}

void sizes(int n) {
  launch<OnGpu<>>(LaunchParams(Teams(4), Threads(32, 32), 49152), Body());
  launch<OnGpu<>>(LaunchParams(Teams(4), Threads(64, 32)), Body()); // expected-warning {{block (64, 32, 1)}}
  // CHECK: raja.cu:[[@LINE-1]]:3: note: use at most 1024 Threads, and more Teams
  launch<OnGpu<>>(LaunchParams(Teams(4, 70000), Threads(32)), Body()); // expected-warning {{grid.y is 70000}}
  // CHECK: raja.cu:[[@LINE-1]]:3: note: the first size of Teams holds
  launch<OnGpu<64>>(LaunchParams(Teams(4), Threads(128)), Body()); // expected-warning {{of 64 on 'RAJA::launch<Body>'}}
  // CHECK: raja.cu:[[@LINE-1]]:3: note: {{.*}}, or give cuda_launch_t a thread count of 128
  launch<OnGpu<>>(LaunchParams(Teams(4), Threads(32), 60000), [] {}); // expected-warning {{shared-opt-in}}
  // CHECK: raja.cu:[[@LINE-1]]:3: note: give LaunchParams at most 49152 bytes
  launch<OnGpu<>>(LaunchParams(Teams(4, n), Threads(32)), Body()); // expected-warning {{fails when 'n' > 65535}}
}

void optIn(const void *kernel);
void optedIn() {
  auto here = [] {};
  cudaFuncSetAttribute(launch_global_fcn<decltype(here)>, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  launch<OnGpu<>>(LaunchParams(Teams(4), Threads(32), 60000), here);
  auto elsewhere = [] {};
  optIn((void *)launch_global_fcn<decltype(elsewhere)>);
  launch<OnGpu<>>(LaunchParams(Teams(4), Threads(32), 60000), elsewhere);
}

void places(ExecPlace place, resources::Resource any) {
  launch<Either>(LaunchParams(Teams(4), Threads(2048)), Body());
  launch<Either>(ExecPlace::HOST, LaunchParams(Teams(4), Threads(2048)), Body());
  launch<Either>(ExecPlace::DEVICE, LaunchParams(Teams(4), Threads(2048)), Body()); // expected-warning {{block-dim}}
  launch<Either>(place, LaunchParams(Teams(4), Threads(2048)), Body());             // expected-warning {{block-dim}}
  launch<Either>(resources::Cuda(), LaunchParams(Teams(4), Threads(2048)), Body()); // expected-warning {{block-dim}}
  launch<Either>(any, LaunchParams(Teams(4), Threads(2048)), Body());
}

// RAJA skips a launch with no teams or threads.
void empty(bool idle, int n, const std::vector<int> &items) {
  launch<OnGpu<>>(LaunchParams(Teams(4, 0), Threads(2048)), Body());
  launch<OnGpu<>>(LaunchParams(Teams(idle ? 0 : 4), Threads(32)), Body());
  launch<OnGpu<>>(LaunchParams(Teams((n + 31) / 32), Threads(32)), Body());
  launch<OnGpu<>>(LaunchParams(Teams((items.size() + 31) / 32), Threads(32)), Body());
}

// A loop on the host is followed like any other code.
static __global__ void k() {}
void onHost() {
  forall<seq_exec>(RangeSegment(0, 1), [](long) { k<<<1, 2048>>>(); }); // expected-warning {{block-dim}}
}

namespace own {
template <class Policy> void forall(RangeSegment, int) { k<<<1, 32>>>(); }
void namesake() { own::forall<cuda_exec<2048>>(RangeSegment(0, 4), 0); }
} // namespace own
