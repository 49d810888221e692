// What a smart pointer owns is followed.
// RUN: %check %verify %s
#include <memory>
static __global__ void k() {}
struct Settings { int block = 2048; };
void run() { k<<<1, std::make_unique<Settings>()->block>>>(); } // expected-warning {{block-dim}}
