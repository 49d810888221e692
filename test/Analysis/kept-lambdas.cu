// A lambda that a library runs has the captures that it was handed over with.
// RUN: %check %option-enable=unbounded-dim,maybe-empty %verify %s
// RUN: %check %option-remarks %s 2>&1 | not grep -E 'launch is (proved|faulty)'
#include <functional>
#include <thread>
#include <variant>
static __global__ void k() {}
using Number = std::variant<int, float>;
template <class... T> struct Overloaded : T... { using T::operator()...; };
template <class... T> Overloaded(T...) -> Overloaded<T...>;

void byReference() { dim3 g(4, 4); std::function<void()> f = [&] { k<<<g, 32>>>(); }; f(); }
void byValue() { dim3 g(4, 4); std::function<void()> f = [=] { k<<<g, 32>>>(); }; f(); }
std::function<void()> returned() { dim3 g(4, 4); return [=] { k<<<g, 32>>>(); }; }
void often() { dim3 g(4, 4); std::function<void()> f = [&] { k<<<g, 32>>>(); }; for (int i = 0; i < 1000; ++i) f(); }
void visited(Number a, Number b) { dim3 g(4, 4); std::visit([&](auto, auto) { k<<<g, 32>>>(); }, a, b); }
void overloaded(Number a, Number b) {
  dim3 g(4, 4);
  std::visit(Overloaded{[&](int, auto) { k<<<g, 32>>>(); }, [&](float, auto) { k<<<g, 64>>>(); }}, a, b);
}
void checkedBefore(int n) { if (n > 0 && n < 100) std::thread([&] { k<<<dim3(1, n), 32>>>(); }).join(); }
void checkedAfter(int n) { std::function<void()> f = [&] { k<<<dim3(1, n), 32>>>(); }; if (n > 0 && n < 100) f(); }
void given(int n) { std::function<void(int)> f = [&](int rows) { if (n > 0) k<<<dim3(n, rows), 32>>>(); }; f(5); }

void unbounded(Number a, Number b, int rows) {
  if (rows < 1) return;
  dim3 g(4, rows);
  std::visit([&](auto, auto) { k<<<g, 32>>>(); }, a, b); // expected-warning {{'rows' > 65535}}
}
void later(std::function<void()>);
void mayRun() {
  dim3 g(1, 70000);
  later([&] { k<<<g, 32>>>(); }); // expected-remark {{grid.y is 70000}}
}

// What is changed after the handover may be anything.
void changed(int n) {
  int rows = 1;
  std::function<void()> f = [&] { if (rows > 0) k<<<dim3(1, rows), 32>>>(); }; // expected-warning {{'rows' > 65535}}
  rows = n;
  f();
}
void changedByAnother(int n) {
  int rows = 1;
  later([&] { rows = n; });
  later([&] { if (rows > 0) k<<<dim3(1, rows), 32>>>(); }); // expected-warning {{'rows' > 65535}}
}
void mended() {
  bool tall = true;
  std::function<void()> f = [&] { k<<<dim3(1, tall ? 70000 : 1), 32>>>(); };
  tall = false;
  f();
}
