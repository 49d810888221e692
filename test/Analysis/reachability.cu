// A finding needs a run that reaches its launch. Unseen code may return
// anything and write what it is handed, and is taken to write nothing else.
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <cassert>
__global__ void k() {}
void log();
void read(int *);
void show(const int *);
int ask();

bool ready;
static bool debugging = false;
static int width = 256, height = 256;
void resize(int rows) { height = rows; }

void globals() {
  if (ready) k<<<1, 2001>>>(); // expected-warning {{block.x is 2001}}
  ready = false;
  log();
  if (ready) k<<<1, 2002>>>();
  if (debugging) k<<<1, 2003>>>();
  k<<<dim3(1, width), 32>>>();
  k<<<dim3(1, height), 32>>>(); // expected-warning {{'height' > 65535}}
}

void escaped(bool asks) {
  int count = 0;
  show(&count);
  if (count) k<<<1, 2004>>>();
  if (asks) read(&count);
  if (count && !asks) k<<<1, 2005>>>();
  if (count) k<<<1, 2006>>>(); // expected-warning {{block.x is 2006}}
}

struct Tensor { int rows; bool sparse; };
void checkedEarlier(Tensor *t) {
  assert(t->rows <= 65535 && !t->sparse);
  log();
  k<<<dim3(1, t->rows), 32>>>();
  if (t->sparse) k<<<1, 2007>>>();
}

static int mode, scaled = 1, aliased = 1, given = 1;
static dim3 shape;
void configure(int n) { mode = 1; scaled = n % 100; shape.y = n / 65535; read(&given); }
int copy() { int &r = aliased; return r; }

void writtenGlobals() {
  if (mode == 1) k<<<1, 2017>>>(); // expected-warning {{block.x is 2017}}
  if (mode == 7) k<<<1, 2018>>>();
  if (scaled > 100) k<<<1, 2019>>>();
  k<<<dim3(1, mode + 1, scaled), 32>>>();
  k<<<shape, 32>>>();
  if (aliased == 7) k<<<1, 2020>>>();
  if (given == 7) k<<<1, 2021>>>(); // expected-warning {{block.x is 2021}}
}

struct Handle { long size(int axis) const; };
int setting(const char *name);
void askedTwice(const Handle &h) {
  assert(h.size(0) <= 65535 && setting("rows") <= 65535);
  k<<<dim3(1, h.size(0), setting("rows")), 32>>>();
  k<<<dim3(1, h.size(1)), 32>>>(); // expected-warning {{'h.size(1)' > 65535}}
  k<<<dim3(1, setting("planes")), 32>>>(); // expected-warning {{'setting("planes")' > 65535}}
}

static int depth(int n) { return n > 0 ? depth(n - 1) : 0; }
struct Reset { bool &flag; ~Reset() { flag = false; } };
template <int N> static void sized() { k<<<1, N>>>(); }

void ownCode() {
  if (depth(3)) k<<<1, 2008>>>();
  bool flag;
  { Reset reset{flag}; flag = true; }
  if (flag) k<<<1, 2009>>>();
  try { flag = true; } catch (int) { k<<<1, 2010>>>(); }
}

void tooComplex(int n) {
  if (n) goto inside;
  while (n++ < 3) { inside: log(); }
  asm goto("" : : : : inside);
  if (depth(3)) sized<2011>();
}

static bool hasFlag(int argc, char **argv) {
  for (int i = 1; i < argc; ++i)
    if (argv[i][0] == '-') return true;
  return false;
}

void loops(int argc, char **argv, int steps) {
  if (hasFlag(argc, argv)) return;
  k<<<1, 2012>>>(); // expected-warning {{block.x is 2012}}
  for (int i = 0; i < steps; ++i)
    if (i % 100 == 99) k<<<1, 2013>>>(); // expected-warning {{block.x is 2013}}
  for (int i = 0; i < 1000; i += 2)
    if (i == 501) k<<<1, 2014>>>();
  for (int i = 0; i < 1000; ++i)
    if (ask() < 0) throw 1;
  k<<<1, 2015>>>(); // expected-warning {{block.x is 2015}}
  for (int i = 0; i < 1000; ++i)
    if (i == 900) throw 1;
  k<<<1, 2016>>>();
}
