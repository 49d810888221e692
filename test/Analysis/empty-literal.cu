// A string that is constructed from no characters is empty.
// RUN: %check %verify %s
#include <string>
static __global__ void k() {}
void literal() { std::string s = ""; if (!s.empty()) k<<<1, 2048>>>(); }
void size() { std::string s(""); if (s.size() > 0) k<<<1, 2048>>>(); }
void braced() { std::string s{""}; if (!s.empty()) k<<<1, 2048>>>(); }
void wide() { std::wstring s = L""; if (!s.empty()) k<<<1, 2048>>>(); }
void ended() { std::string s = "\0a"; if (!s.empty()) k<<<1, 2048>>>(); }
void noCount() { std::string s(0, 'a'), t("a", 0); if (!s.empty() || !t.empty()) k<<<1, 2048>>>(); }
void copied() { std::string s = "", t = s; if (!t.empty()) k<<<1, 2048>>>(); }
void moved() { std::string s = "", t = std::move(s); if (!t.empty()) k<<<1, 2048>>>(); }
static void named(const std::string &s = "") { if (!s.empty()) k<<<1, 2048>>>(); }
static void byValue(std::string s) { if (!s.empty()) k<<<1, 2048>>>(); }
void passed() { named(), byValue(""); }
struct Options { std::string path = ""; };
void member() { Options o; if (!o.path.empty()) k<<<1, 2048>>>(); }

void fill(std::string &);
void knownEmpty() { std::string s = ""; if (s.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
void text() { std::string s = "a"; if (!s.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
void counted() { std::string s("", 1); if (!s.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
void grown() { std::string s = ""; s += 'a'; if (!s.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
void filled() { std::string s = ""; fill(s); if (!s.empty()) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
