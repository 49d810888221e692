// What a kept lambda finds when it is called, and which calls it may get.
// RUN: %check %option-enable=unbounded-dim,maybe-empty %verify %s
#include <functional>
static __global__ void k() {}
using Task = std::function<void()>;
using Job = std::function<void(int)>;
void log(), keep(Job), watch(const Job &), later(Task), track(bool *);

// Memory that is no local may change after the handover too.
struct Table { bool isTall; int rows; Job job; void mended(), changed(int n), stored(); };
void Table::mended() { isTall = true; Task f = [this] { k<<<dim3(1, isTall ? 70000 : 1), 32>>>(); }; isTall = false; f(); }
void Table::changed(int n) { rows = 1; Task f = [this] { if (rows > 0) k<<<dim3(1, rows), 32>>>(); }; rows = n; f(); } // expected-warning {{> 65535}}
static bool isTall;
void global() { isTall = true; Task f = [] { k<<<dim3(1, isTall ? 70000 : 1), 32>>>(); }; isTall = false; f(); }
void tracked() { bool tall; track(&tall); tall = true; Task f = [&] { k<<<dim3(1, tall ? 70000 : 1), 32>>>(); }; tall = false; f(); }

// A call in sight does not stand for the others.
void copiedOut() { Job f = [](int r) { if (r > 0) k<<<dim3(1, r), 32>>>(); }; f(5); keep(f); } // expected-warning {{'r' > 65535}}
void shown() { Job f = [](int r) { if (r > 0) k<<<dim3(1, r), 32>>>(); }; f(5); watch(f); } // expected-warning {{'r' > 65535}}
Job returned() { Job f = [](int r) { if (r > 0) k<<<dim3(1, r), 32>>>(); }; f(5); return f; } // expected-warning {{'r' > 65535}}
void Table::stored() { job = [](int r) { if (r > 0) k<<<dim3(1, r), 32>>>(); }; job(5); } // expected-warning {{'r' > 65535}}
void again(int n) { Job f = [](int r) { if (r > 0) k<<<dim3(1, r), 32>>>(); }; f(5); log(); f(n); } // expected-warning {{> 65535}}
void allInSight() { Job f = [](int r) { k<<<dim3(1, r), 32>>>(); }; f(5); log(); f(6); }
static void withFive(Job job) { job(5); }
void copiedInSight() { Job f = [](int r) { k<<<dim3(1, r), 32>>>(); }; withFive(f); }
void once() { int r = 1; Task f = [&] { k<<<r, 32>>>(); r = 0; }; f(); }

// One that launches may change what another has captured.
void changedByCall(int n) {
  int r = 1;
  Task f = [&] { if (r > 0) k<<<dim3(1, r), 32>>>(); }; // expected-warning {{'r' > 65535}}
  Task g = [&] { r = n; k<<<1, 32>>>(); };
  g(), f();
}
void changedAtAnyTime(int n) {
  int r = 1;
  later([&] { if (r > 0) k<<<dim3(1, r), 32>>>(); }); // expected-warning {{'r' > 65535}}
  later([&] { r = n; k<<<1, 32>>>(); });
}
void mendedByCall() {
  bool tall = true;
  Task f = [&] { k<<<dim3(1, tall ? 70000 : 1), 32>>>(); };
  Task g = [&] { tall = false; k<<<1, 32>>>(); };
  g(), f();
}
void changedTooLate(int n) {
  int r = 1;
  Task f = [&] { k<<<dim3(1, r), 32>>>(); };
  Task g = [&] { r = n; k<<<1, 32>>>(); };
  f(), g();
}

// It has the opt-ins that come before its call.
template <int> static __global__ void big() {}
constexpr auto Bytes = cudaFuncAttributeMaxDynamicSharedMemorySize;
void allowed(int n) {
  if (n < 0 || n > 100000) return;
  Task f = [&] { big<0><<<1, 32, n>>>(); };
  cudaFuncSetAttribute(big<0>, Bytes, n);
  log(), f();
  cudaFuncSetAttribute(big<0>, Bytes, 0);
}
