// What a smart pointer owns is followed, and so is each way to another pointer to it.
// RUN: %check %option-remarks %s 2> %t
// RUN: %check %verify %s
// RUN: grep 'launch is proved' %t | count 1
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
static __global__ void k() {}
struct Settings { int block = 2048; };
struct Small { int block = 128; void grow() { block = 2048; } };
using Shared = std::shared_ptr<Small>;

void run() { k<<<1, std::make_unique<Settings>()->block>>>(); } // expected-warning {{block-dim}}
void fine() { k<<<1, std::make_shared<Small>()->block>>>(); }
void copied() { auto p = std::make_shared<Small>(), q = p; q->grow(); k<<<1, p->block>>>(); } // expected-warning {{block-dim}}
void reset() { std::unique_ptr<Settings> p; p.reset(new Settings); k<<<1, p->block>>>(); } // expected-warning {{block-dim}}
void resetShared() { std::shared_ptr<int> p; p.reset(new int(2048)); k<<<1, *p>>>(); } // expected-warning {{block-dim}}
void replaced() { auto p = std::make_unique<int>(32); p.reset(new int(2048)); k<<<1, *p>>>(); } // expected-warning {{block-dim}}
void adopted() { std::shared_ptr<Settings> p(new Settings); k<<<1, p->block>>>(); } // expected-warning {{block-dim}}
void assigned() { std::unique_ptr<Settings> p; p = std::make_unique<Settings>(); k<<<1, p->block>>>(); } // expected-warning {{block-dim}}
void aliased() { Shared p; Small *s = new Small; p.reset(s); s->grow(); k<<<1, p->block>>>(); } // expected-warning {{block-dim}}

// Each of these may be wrong in the way that the first was, and none may be proved.
struct Tuner { Tuner(Shared); };
void watch(std::weak_ptr<Small>);
void maybe(Small *);
void built() { auto p = std::make_shared<Small>(); std::make_unique<Tuner>(p); k<<<1, p->block>>>(); }
void watched() { auto p = std::make_shared<Small>(); watch(p); k<<<1, p->block>>>(); }
void locked() { auto p = std::make_shared<Small>(); maybe(std::weak_ptr<Small>(p).lock().get()); k<<<1, p->block>>>(); }
void paired() { auto p = std::make_shared<Small>(); maybe(std::make_pair(1, p).second.get()); k<<<1, p->block>>>(); }
void tupled() { auto p = std::make_shared<Small>(); maybe(std::get<0>(std::make_tuple(p)).get()); k<<<1, p->block>>>(); }
void wrapped() { auto p = std::make_shared<Small>(); maybe(std::optional<Shared>(p)->get()); k<<<1, p->block>>>(); }
void bound() { auto p = std::make_shared<Small>(); std::bind(&Small::grow, p)(); k<<<1, p->block>>>(); }
void stored(std::map<int, Shared> &all) { auto p = std::make_shared<Small>(); all.insert({1, p}); maybe(nullptr); k<<<1, p->block>>>(); }
void chosen(bool same) {
  auto p = std::make_shared<Small>(), q = same ? p : std::make_shared<Small>();
  maybe(q.get());
  k<<<1, p->block>>>();
}
struct Parting { int *block; ~Parting() { *block = 2048; } };
void parted() { int block = 32; std::unique_ptr<Parting> p; p.reset(new Parting{&block}); p.reset(new Parting{nullptr}); k<<<1, block>>>(); }
void deleted() { int block = 32; Shared p(new Small, [&](Small *) { block = 2048; }); p.reset(new Small); k<<<1, block>>>(); }
void resetAndWatched() { Shared p; p.reset(new Small); watch(p); k<<<1, p->block>>>(); }
void handedOut(void (*keep)(Shared *), void (*run)()) { Shared p; keep(&p); p.reset(new Small); run(); k<<<1, p->block>>>(); }

// And each of these is right.
void mended() { auto p = std::make_unique<int>(2048); p.reset(new int(512)); k<<<1, *p>>>(); }
void movedAway() { auto p = std::make_unique<int>(512), q = std::make_unique<int>(2048); q = std::move(p); k<<<1, p ? 2048 : *q>>>(); }
struct Fixer { Fixer(std::shared_ptr<Settings> s) { s->block = 256; } };
void fixed() { auto p = std::make_shared<Settings>(); std::make_unique<Fixer>(p); k<<<1, 2 * p->block>>>(); }
void erased() { auto p = std::make_shared<int>(2048); std::shared_ptr<void> q = p; *(int *)q.get() = 512; k<<<1, *p>>>(); }
void either(bool first) {
  auto p = std::make_unique<int>(2048), q = std::make_unique<int>(2048);
  *(first ? p : q) = 512;
  if (first) k<<<1, *p>>>();
}
