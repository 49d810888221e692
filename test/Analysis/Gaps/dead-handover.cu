// A false warning: a lambda in a std::function is judged even where no run makes it.
// XFAIL: *
// RUN: %check %verify %s
// expected-no-diagnostics
#include <functional>
static __global__ void k() {}
void run(int n) {
  if (n < 1 && n > 4) {
    std::function<void()> f = [&] { k<<<1, 2048>>>(); };
    f();
  }
}
