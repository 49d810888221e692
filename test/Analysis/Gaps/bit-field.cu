// A miss: the value of a bit-field is lost.
// XFAIL: *
// RUN: %check %verify %s
static __global__ void k() {}
struct Flags { unsigned wide : 1; };
void run(Flags flags) {
  if (flags.wide) k<<<1, 2048>>>(); // expected-warning {{block-dim}}
}
