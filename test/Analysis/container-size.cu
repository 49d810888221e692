// RUN: %check %verify %s
#include <vector>
static __global__ void k() {}
void run() {
  std::vector<float> values(2048);
  k<<<1, values.size()>>>(); // expected-warning {{block-dim}}
}

void fill(std::vector<float> &);
void changed(bool more, int n) {
  std::vector<float> v(1024, 1.f), other(8);
  v[0] = *v.data();
  k<<<1, v.size()>>>();
  v.push_back(1);
  k<<<1, v.size()>>>(); // expected-warning {{block.x is 1025}}
  v.pop_back();
  k<<<1, v.size()>>>();
  std::vector<float> a(2048), b(2048), c(2048), d(2048), e, f{1, 2, 3};
  a.swap(other);
  k<<<1, a.size()>>>();
  fill(b);
  k<<<1, b.size()>>>();
  c = std::vector<float>(4);
  k<<<1, c.size()>>>();
  std::vector<float> moved(std::move(d));
  k<<<1, d.size() + 1>>>();
  e.resize(more ? 4096 : 32);
  k<<<1, e.size()>>>(); // expected-warning {{block.x is 4096}}
  k<<<1, f.size() * 512>>>(); // expected-warning {{block.x is 1536}}
  std::vector<int> grown;
  for (int i = 0; i < n; ++i) grown.push_back(i);
  k<<<grown.size(), 32>>>();
}

static void each(const std::vector<int> &v) { for (int x : v) k<<<v.size(), 32>>>(); }
void none() { std::vector<int> empty; each(empty); }
