// A false warning: a string that is constructed from a literal is taken not to be empty.
// XFAIL: *
// RUN: %check %verify %s
// expected-no-diagnostics
#include <string>
static __global__ void k() {}
void run() { std::string s = ""; if (!s.empty()) k<<<1, 2048>>>(); }
