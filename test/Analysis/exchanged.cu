// RUN: %check %s 2>&1 | FileCheck %s --implicit-check-not="block exchanged"
__global__ void k() {}
__global__ void __launch_bounds__(256) bounded() {}
void run() {
  const int n = 1 << 20;
  bounded<<<1, 1024>>>();
  bounded<<<64, 1024>>>();
  k<<<1, 2048>>>();
  k<<<n / 2048, 2048>>>();
  // CHECK: :[[@LINE+1]]:{{.*}} note: the launch would be valid with grid and block exchanged
  k<<<100, n / 100>>>();
  // CHECK: :[[@LINE+1]]:{{.*}} note: the launch would be valid with grid and block exchanged
  k<<<dim3(16, 16), dim3(128, 128)>>>();
}
