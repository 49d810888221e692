// A caller's container is no longer any size once the program has filled it.
// RUN: %check %option-enable=maybe-empty %verify %s
// RUN: %check %option-remarks %s 2>&1 | not grep -E 'launch is (proved|faulty)'
#include <deque>
#include <map>
#include <string>
#include <vector>
static __global__ void k() {}
using Floats = std::vector<float>;

void resized(Floats &v) { v.resize(100); k<<<v.size(), 32>>>(); }
void pushed(Floats &v) { v.push_back(1); k<<<v.size(), 32>>>(); }
void copied(Floats v) { v.emplace_back(); k<<<v.size(), 32>>>(); }
void inserted(Floats *v) { v->insert(v->end(), 1.f); k<<<v->size(), 32>>>(); }
void assigned(Floats &v) { v = {1, 2}; k<<<v.size(), 32>>>(); }
void padded(Floats &v) { if (v.size() == 0) v.push_back(1); k<<<v.size(), 32>>>(); }
void paddedIfEmpty(Floats &v) { if (v.empty()) v.push_back(1); k<<<v.size(), 32>>>(); }
void checked(Floats &v, int n) { v.resize(n); if (!v.empty()) k<<<v.size(), 32>>>(); }
void growing(Floats &v, int n) { for (int i = 0; i < n; ++i) v.push_back(i), k<<<v.size(), 32>>>(); }
void queued(std::deque<float> &v) { v.push_front(1); k<<<v.size(), 32>>>(); }
void spelled(std::string &s) { s += "x"; k<<<s.length(), 32>>>(); }
void mapped(std::map<int, int> &m) { m[1] = 2; k<<<m.size(), 32>>>(); }
// No warning rests on it, since other code may have the container too.
void log();
void shared(Floats &v) { v.resize(2048); log(); k<<<1, v.size()>>>(); }

struct Mesh { Floats cells; void refill(), draw(), redraw(); };
void Mesh::draw() { cells.resize(7); log(); k<<<cells.size(), 32>>>(); }
void Mesh::redraw() { cells.resize(7); refill(); k<<<cells.size(), 32>>>(); } // expected-warning {{'cells.size()' is 0}}
void byInput(Floats &v, int n) { v.resize(n); k<<<v.size(), 32>>>(); } // expected-warning {{'n' is 0}}
void sometimes(Floats &v, bool more) { if (more) v.push_back(1); if (!more) k<<<v.size(), 32>>>(); } // expected-warning {{'v.size()' is 0}}
void other(Floats &v, Floats &w) { w.push_back(1); k<<<v.size(), 32>>>(); } // expected-warning {{'v.size()' is 0}}
void same(Floats &v, Floats &w) { v.resize(9); v = w; k<<<v.size(), 32>>>(); } // expected-warning {{'v.size()' is 0}}
void erased(Floats &v, int n) { v.resize(9); v.erase(v.begin() + n, v.end()); k<<<v.size(), 32>>>(); } // expected-warning {{'v.size()' is 0}}

// RUN: %check %option-enable=unbounded-dim %s 2>&1 | FileCheck %s
// CHECK: :[[#@LINE+1]]:{{.*}} fails when 'v.size()' > 65535
void tall(Floats &v) { v.push_back(1); k<<<dim3(1, v.size()), 32>>>(); }
