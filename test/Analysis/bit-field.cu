// RUN: %check -Wno-bitfield-constant-conversion %verify %s
static __global__ void k() {}
struct Flags { unsigned wide : 1; };
void run(Flags flags) {
  if (flags.wide) k<<<1, 2048>>>(); // expected-warning {{block-dim}}
}

struct Narrow { unsigned low : 6; int high : 4; };
void cut() {
  Narrow bits{};
  bits.low = 2048 + 33;
  k<<<1, bits.low * 64>>>(); // expected-warning {{block.x is 2112}}
  bits.high = 15;
  if (bits.high > 0) k<<<1, 2048>>>();
  if (++bits.high) k<<<1, 2048>>>();
}
