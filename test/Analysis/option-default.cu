// A global that only an option replaces keeps its default in some run.
// RUN: %check %option-enable=unbounded-dim %verify %s
// RUN: not launchcheck %s -- -arch=sm_90 2>&1 | grep '1 finding and 1 remark in'
#include <cstdlib>
static __global__ void k() {}
static int threads = 2001, rows = 16, unset, required = 2002, either = 2003, used = 2004, tuned = 2005;
void byDefault() { k<<<1, threads>>>(); } // expected-warning {{block.x is 2001}}
void byOption() { k<<<dim3(1, rows), 32>>>(); } // expected-warning {{'rows' > 65535}}
void sentinel() { k<<<unset, 32>>>(); }
void replaced() { k<<<1, required>>>(); k<<<1, either>>>(); k<<<1, used>>>(); k<<<1, tuned>>>(); }
static int wide = 16, high = 16, across = 4, down = 4, positional = 2006;
void together() { k<<<1, dim3(wide, high)>>>(); k<<<1, dim3(across, down)>>>(); }
void mandatory() { k<<<1, positional>>>(); }
void tune() { tuned = 64; }
int main(int argc, char **argv) {
  if (argc > 1) threads = atoi(argv[1]);
  if (argc > 2) { rows = atoi(argv[2]); }
  if (argc > 2) unset = 4;
  if (argc > 2) tuned = 32;
  if (argc > 3) { wide = 256; high = 4; }
  if (argc > 4 && *argv[4] == 'w') across = 256; else if (argc > 4 && *argv[4] == 'h') down = 256;
  if (argc < 7) return 1;
  if (argc > 6) positional = atoi(argv[6]);
  if (argc > 0) required = 64; else return 1;
  if (argc > 3) either = 64; else if (argc > 4) either = 32; else either = 128;
  if (argc > 5) { used = 64; replaced(); }
}
