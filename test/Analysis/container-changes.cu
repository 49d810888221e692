// A container is taken to have items only while one is sure to be there.
// RUN: %check %option-enable=maybe-empty %verify %s
#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <vector>
static __global__ void k() {}
using Floats = std::vector<float>;
using Names = std::vector<std::string>;

void moved() { Names s; s.push_back("a"); auto t = std::move(s); if (!s.empty()) k<<<1, 2048>>>(); }
void movedSize() { Names s; s.resize(2); auto t = std::move(s); if (s.size() == 2) k<<<1, 2048>>>(); }
void movedOver() { Names s, t; s.resize(2); t = std::move(s); if (s.size() == 2) k<<<1, 2048>>>(); }
void swapped() { Names s, t; s.resize(2); t.swap(s); if (s.size() == 2) k<<<1, 2048>>>(); }
struct Roster { Names names; };
void movedWithin() { Roster r; r.names.resize(2); Roster q = std::move(r); if (r.names.size() == 2) k<<<1, 2048>>>(); }
void noText() { std::string s = "a"; s = ""; if (!s.empty()) k<<<1, 2048>>>(); }
void nothingAppended() { std::string s, t; s += t; if (!s.empty()) k<<<1, 2048>>>(); }
void noItems(Floats &v) { v = {}; if (!v.empty()) k<<<1, 2048>>>(); }
void oneMore(Floats &v) { v.resize(1); v.push_back(1); if (v.size() != 2) k<<<1, 2048>>>(); }
void byIterator(const std::string &t) { std::string s; std::copy(t.begin(), t.end(), std::back_inserter(s)); if (!t.empty() && s.empty()) k<<<1, 2048>>>(); }
void unknownText(int n) { std::string s; s += std::to_string(n); if (s.empty()) k<<<1, 2048>>>(); }
void givenText(const char *t) { std::string s; s += t; if (!s.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
void knownEmpty(Floats &v) { v = {}; if (v.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}

Floats load();
void taken(Floats &v, Floats w) { v = std::move(w); k<<<v.size(), 32>>>(); } // expected-warning {{is 0}}
void range(Floats &v, const Floats &w) { v.assign(w.begin(), w.end()); k<<<v.size(), 32>>>(); } // expected-warning {{is 0}}
void loaded(Floats &v) { v = load(); k<<<v.size(), 32>>>(); } // expected-warning {{is 0}}
void extended(Floats &v, const Floats &w) { v.insert(v.end(), w.begin(), w.end()); k<<<v.size(), 32>>>(); } // expected-warning {{is 0}}
void joined(std::string &s, const std::string &t) { s += t; k<<<s.size(), 32>>>(); } // expected-warning {{is 0}}

void stillFilled(Floats &v, const Floats &w) { v.push_back(1); v.insert(v.end(), w.begin(), w.end()); k<<<v.size(), 32>>>(); }
void copyOfFilled(Floats &v, Floats &w) { w.push_back(1); v = w; k<<<v.size(), 32>>>(); }
void counted(Floats &v, float x) { v.insert(v.end(), 3, x); k<<<v.size(), 32>>>(); }
void letter(std::string &s, char c) { s += c; k<<<s.size(), 32>>>(); }
void word(std::string &s) { s = "x"; k<<<s.size(), 32>>>(); }
void member(std::set<int> &s, int x) { s.insert(x); k<<<s.size(), 32>>>(); }
