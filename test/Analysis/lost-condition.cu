// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
int measured();
void run() {
  int expected = 0;
  for (int i = 0; i < 8000; ++i) expected += i & 255;
  if (measured() != expected) return;
  k<<<1, 2048>>>(); // expected-warning {{block-dim}}
}

static int total(int from) {
  for (int i = 0; i < 8000; ++i) from += i & 255;
  return from;
}
void copied(int *result) {
  int got;
  cudaMemcpy(&got, result, sizeof got, cudaMemcpyDeviceToHost);
  if (got == total(0)) k<<<1, 2047>>>(); // expected-warning {{block.x is 2047}}
}
void tied() {
  int got = measured();
  if (got == total(got)) k<<<1, 2048>>>();
  if (got == 3 && got == total(0)) k<<<1, 2048>>>();
  if (got > total(0)) k<<<1, 2048>>>();
}

// A condition that holds however the lost one turns out.
void eitherWay(bool wanted) {
  bool large = total(0) > 100;
  if (large && !wanted) return;
  k<<<1, 2049>>>(); // expected-warning {{block.x is 2049}}
  if (large && wanted) return;
  k<<<1, 2050>>>();
}

// Only constants meet in this test of the block.
void sameSides(bool given, int side) {
  int block = 2051, rows = given ? side : 4 * block, limit = given ? 4096 : side;
  if (rows != 4 * block) return;
  k<<<1, block>>>(); // expected-warning {{block.x is 2051}}
  if (side > 0 && !given && block <= limit) k<<<1, block>>>();
}

static unsigned oddPart(unsigned n, unsigned &shifts) {
  for (shifts = 0; (n & 1) == 0; n >>= 1, shifts++) {}
  return n;
}
void powerOfTwo(unsigned n) {
  unsigned shifts;
  if (n >= 64 && oddPart(n, shifts) == 1) k<<<1, 2052>>>(); // expected-warning {{block.x is 2052}}
}

void shared(volatile int *count) {
  volatile int own = 0;
  static volatile int debugging = 0;
  if (own || debugging) k<<<1, 2053>>>();
  if (*count > 3) k<<<1, 2054>>>(); // expected-warning {{block.x is 2054}}
}
