// A fault in a kept lambda is a warning only if one run reaches both the handover and the call.
// RUN: %check %verify %s
#include <functional>
#include <thread>
static __global__ void k() {}
using Task = std::function<void()>;
void later(Task), log();
static void bad() { k<<<1, 2048>>>(); }

void neverMade(int n) { if (n < 1 && n > 4) { Task f = [&] { k<<<1, 2048>>>(); }; f(); } }
void neverHanded(int n) { if (n < 1 && n > 4) later([] { k<<<1, 2048>>>(); }); }
void neverStarted(int n) { if (n < 1 && n > 4) std::thread([] { k<<<1, 2048>>>(); }).join(); }
void throughHelper(int n) { if (n < 1 && n > 4) { Task f = [] { bad(); }; f(); } }
void turnedOff() { bool on = false; Task f = [&] { if (on) k<<<1, 2048>>>(); }; f(); }

void neverCalled(int n) { Task f = [] { k<<<1, 2048>>>(); }; if (n < 1 && n > 4) f(); } // expected-remark {{block-dim}}
void mayRun() { later([] { k<<<1, 2048>>>(); }); } // expected-remark {{block-dim}}
void lostTrack() { Task f = [] { k<<<1, 2048>>>(); }; log(); f(); } // expected-remark {{block-dim}}
void started() { std::thread([] { k<<<1, 2048>>>(); }).join(); } // expected-remark {{block-dim}}

void called(int n) { if (n > 4) { Task f = [&] { k<<<1, 2048>>>(); }; f(); } } // expected-warning {{block-dim}}
