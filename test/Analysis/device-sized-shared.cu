// Shared memory for each thread is too much once the block is the device's largest.
// RUN: %check %option-enable=unbounded-dim %verify %s
static __global__ void k() {}
const cudaDeviceProp *properties();
void run(int items) {
  int most = properties()->maxThreadsPerBlock, block = items < most ? items : most;
  k<<<1, block, block * 64>>>(); // expected-warning {{unbounded-dim}}
}
