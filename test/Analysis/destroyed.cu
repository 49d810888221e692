// An object's destructor has the same effects, however the object comes to end.
// RUN: %check %verify %s
// RUN: %check %option-remarks %s 2>&1 | not grep 'launch is proved'
#include <cstdlib>
#include <memory>
static __global__ void k() {}

struct Quit { ~Quit() { exit(0); } };
struct Outer { Quit inner; };
void scoped() { { Quit q; } k<<<1, 2048>>>(); }
void member() { { Outer o; } k<<<1, 2048>>>(); }
void owned() { { std::unique_ptr<Quit> p(new Quit); } k<<<1, 2048>>>(); }
void deleted() { delete new Quit; k<<<1, 2048>>>(); }
void replaced() { std::unique_ptr<Quit> p(new Quit); p.reset(new Quit); k<<<1, 2048>>>(); }
void emptied() { std::shared_ptr<Quit> p(new Quit); p.reset(); k<<<1, 2048>>>(); }
void nulled() { std::unique_ptr<Quit> p(new Quit); p = nullptr; k<<<1, 2048>>>(); }
void first() { std::unique_ptr<Quit> p; p.reset(new Quit); k<<<1, 2048>>>(); } // expected-warning {{block-dim}}

// To destroy a plain value runs none of the program's code.
struct Shape { int block; };
void plain(void *to) {
  Shape s{2048};
  cudaMemcpy(to, &s, sizeof s, cudaMemcpyDefault);
  auto p = std::make_shared<int>(1);
  p = std::make_shared<int>(2);
  k<<<1, s.block>>>(); // expected-warning {{block-dim}}
}

// The program may give the library's deleter another meaning.
struct Whole { int block; };
template <class T> struct Partial { int block; };
struct Member { int block; };
template <> struct std::default_delete<Whole> { void operator()(Whole *p) const { p->block = 2080 - p->block; } };
template <class T> struct std::default_delete<Partial<T>> { void operator()(Partial<T> *p) const { p->block = 2080 - p->block; } };
template <> void std::default_delete<Member>::operator()(Member *p) const { p->block = 2080 - p->block; }
template <class T, int Block> void release() { T t{Block}; { std::unique_ptr<T> p; p.reset(&t); } k<<<1, t.block>>>(); }
void whole() { Whole t{32}; { std::unique_ptr<Whole> p; p.reset(&t); } k<<<1, t.block>>>(); }
void partial() { Partial<int> t{32}; { std::unique_ptr<Partial<int>> p; p.reset(&t); } k<<<1, t.block>>>(); }
void onlyCall() { Member t{32}; { std::unique_ptr<Member> p; p.reset(&t); } k<<<1, t.block>>>(); }
void mended() { release<Whole, 2048>(), release<Partial<int>, 2048>(), release<Member, 2048>(); }
