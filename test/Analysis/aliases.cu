// An alias calls a function by its symbol.
// RUN: %check %option-remarks %verify %s
static __global__ void k() {}
static void launch(int n) { k<<<1, n>>>(); } // expected-remark {{dynamic}}
void other(int) __attribute__((alias("_ZL6launchi")));
void small() { launch(64); }
