// RUN: %check %verify %s
static __global__ void k() {}
void run(unsigned char n) { k<<<1, 2048 + n>>>(); } // expected-warning {{block-dim}}

bool fits(int);
void others(unsigned n, unsigned limit) {
  k<<<1, dim3(64, 32 + n % 8)>>>(); // expected-warning {{even at its smallest, block (64, 32, 1) has 2048 threads}}
  k<<<1, dim3(64, 16 + n % 8)>>>();
  k<<<1, 2048 + n>>>();
  if (n > 70000) k<<<dim3(1, n), 32>>>(); // expected-warning {{grid.y is 70001}}
  unsigned block = 2048 + n % 8;
  if (fits(block)) k<<<1, block>>>();
  if (block <= limit) k<<<1, block>>>();
}

extern const int Configured;
void deadBranch() { if (Configured > 65535) k<<<1, Configured>>>(); }
