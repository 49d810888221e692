// RUN: %check %verify %s
// RUN: not launchcheck %s -- -arch=sm_90 2>&1 | grep '3 findings in'
static __global__ void k() {}
static int threads = 2048;
void run() { k<<<1, threads>>>(); } // expected-warning {{block-dim}}

static dim3 square(64, 64);
static int sizes[] = {32, 4096};
void aggregates() {
  k<<<1, square>>>(); // expected-warning {{block-threads}}
  k<<<1, sizes[0]>>>();
  k<<<1, sizes[1]>>>(); // expected-warning {{block.x is 4096}}
  k<<<1, threads < 512 ? threads : 512>>>();
  if (threads <= 1024) k<<<1, threads>>>();
}

bool fits(int);
void tune(int *);
int shared = 2048;
static int assigned = 2048, handed = 2048, bound = 2048;
static dim3 resized(64, 64);
void setUp() { assigned = 64; tune(&handed); resized.y = 1; int &r = bound; r = 32; }
void mayHaveChanged() {
  k<<<1, shared>>>();
  k<<<1, assigned>>>();
  k<<<1, handed>>>();
  k<<<1, bound>>>();
  k<<<1, resized>>>();
  if (fits(threads)) k<<<1, threads>>>();
}
