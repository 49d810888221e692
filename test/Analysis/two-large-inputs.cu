// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
void run(int step, int length) {
  k<<<1, 32, std::min(step, length) * 4>>>(); // expected-warning {{'length' and 'step' > 12288}}
}
void capped(int step, int length) { k<<<1, 32, std::min({step, length, 1024}) * 4>>>(); }

// A device's property is no input, however the program got it.
const cudaDeviceProp &properties();
void folded(int rows) {
  int most = properties().maxGridSize[1], layers = (rows + most - 1) / most;
  k<<<dim3(1, (rows + layers - 1) / layers, layers), 32>>>();
}
