// What the standard library makes from the program's own values is no input.
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>
__global__ void k() {}
void log();

#define IS_ONE(value) if ((value) != 1) k<<<1, 2000>>>(); k<<<dim3(1, value), 32>>>()

void allocated() { int *p = new int(1); IS_ONE(*p); }
void cleared() { int *p = (int *)calloc(4, 4); IS_ONE(p[2] + 1); }
void filled(int *p, int n) {
  for (int i = 0; i < n; ++i) p[i] = 1;
  if (n > 2) { IS_ONE(p[2]); }
}
void sized() { std::vector<int> v(1); IS_ONE(v.size()); }
void listed() { std::vector<int> v{1, 1}; IS_ONE(v[1]); }
void grown(int n) { std::vector<int> v; v.push_back(n); IS_ONE(v.size()); }
void member() { struct { std::vector<int> v{1}; } s; IS_ONE(s.v.size()); }
void text() { std::string s = "a"; IS_ONE(s.size()); IS_ONE(s == "a"); }
void owned() { auto p = std::make_unique<int>(1); IS_ONE(*p); }
void mapped(int n) { std::map<int, int> m; m[n] = 1; IS_ONE(m[n]); }
void literal() { IS_ONE(strlen("a")); }
void copied() { int a = 1, b; memcpy(&b, &a, 4); IS_ONE(b); }
void wrapped() { std::function<int()> f = [] { return 1; }; IS_ONE(f()); }
void shared() { std::atomic<int> a{1}; IS_ONE(a.load()); }
void sorted() { int x[3] = {3, 1, 2}; std::sort(x, x + 3); IS_ONE(x[0]); }
void bits(unsigned n) { IS_ONE(__builtin_popcount(1u << n % 32)); }
struct Base { virtual int f() { return 1; } };
void dispatched() { Base b; IS_ONE(b.f()); }
void devices() { int n; cudaGetDeviceCount(&n); k<<<dim3(1, n), 32>>>(); }

struct Batch { std::vector<int> rows; };
void checked(Batch **b, const std::vector<int> &v) {
  if (v.size() > 100 || (*b)->rows.size() > 100) return;
  log();
  k<<<dim3(1, v.size(), (*b)->rows.size()), 32>>>();
}

void inputs(const std::vector<int> &v, const std::string &s, Base &b, char **argv) {
  k<<<dim3(1, v.size()), 32>>>(); // expected-warning {{'v.size()' > 65535}}
  k<<<dim3(1, s.size()), 32>>>(); // expected-warning {{'s.size()' > 65535}}
  k<<<dim3(1, v[1]), 32>>>(); // expected-warning {{'v[1]' > 65535}}
  k<<<dim3(1, b.f()), 32>>>(); // expected-warning {{'b.f()' > 65535}}
  if (!strcmp(argv[1], "wide")) k<<<1, 2001>>>(); // expected-warning {{block.x is 2001}}
  std::string choice = argv[2];
  if (choice == "wide") k<<<1, 2002>>>(); // expected-warning {{block.x is 2002}}
  int rows;
  std::ifstream("mesh") >> rows;
  k<<<dim3(1, rows), 32>>>(); // expected-warning {{'rows' > 65535}}
}

// A container is taken to hold something, and to pass the checks made of it.
void ordinary(int n, const int *device) {
  int *p = (int *)malloc(n);
  std::vector<cudaStream_t> streams(n);
  if (!p || streams.empty()) return;
  assert(streams.size() < 100);
  for (cudaStream_t s : streams) k<<<1, 2003, 0, s>>>(); // expected-warning {{block.x is 2003}}
  for (size_t i = 0; i < streams.size(); ++i) k<<<1, 1024 + 32 * i>>>();
  cudaMemcpy(p, device, n, cudaMemcpyDeviceToHost);
  if (p[1]) k<<<1, 2004>>>(); // expected-warning {{block.x is 2004}}
}
