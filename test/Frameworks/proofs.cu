// A model's sizes are for findings alone, so its launch stays checked at run time.
// RUN: %clang -fplugin=%plugin --cuda-host-only --offload-arch=sm_90 -I%S/Inputs/include %option-instrument -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @_ZN4RAJA4cuda6launch
// CHECK-NOT:   call {{.*}} @cudaLaunchKernel(
// CHECK:       call {{.*}} @__launchcheck_launch({{.*}} ptr @cudaLaunchKernel
#include <RAJA/RAJA.hpp>
using namespace RAJA;

void valid() { launch<LaunchPolicy<cuda_launch_t<false>>>(LaunchParams(Teams(4), Threads(32)), [] {}); }
