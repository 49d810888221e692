// False advice: a capture that changes after the handover counts as an input, though it is set to a constant.
// XFAIL: *
// RUN: %check %option-enable=maybe-empty %verify %s
// expected-no-diagnostics
#include <functional>
static __global__ void k() {}
void run() { int rows = 0; std::function<void()> f = [&] { k<<<rows, 32>>>(); }; rows = 4; f(); }
