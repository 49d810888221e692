// A call could cast const away only from what the object held at that time.
// RUN: %check %verify %s
#include <cstdio>
static __global__ void k() {}
struct Shape { int grid, block; };
void show(const Shape &);

void rewritten() { Shape s{1, 32}; show(s); s.block = 2048; puts(""); k<<<1, s.block>>>(); } // expected-warning {{block-dim}}
void replaced() { Shape s{1, 32}; show(s); s = {1, 2048}; puts(""); k<<<1, s.block>>>(); } // expected-warning {{block-dim}}
void after(void *to) { Shape s{1, 2048}; cudaMemcpy(to, &s, 8, cudaMemcpyDefault); k<<<1, s.block>>>(); show(s); } // expected-warning {{block-dim}}
void otherArm(void *to, bool b) { Shape s{1, 2048}; cudaMemcpy(to, &s, 8, cudaMemcpyDefault); if (b) show(s); else k<<<1, s.block>>>(); } // expected-warning {{block-dim}}

void otherField() { Shape s{1, 2048}; show(s); s.grid = 2; puts(""); k<<<1, s.block>>>(); } // expected-remark {{block-dim}}
void atOnce() { Shape s{1, 2048}; show(s); s.grid = 2; k<<<1, s.block>>>(); } // expected-remark {{block-dim}}
void again() { Shape s{1, 32}; show(s); s.block = 2048; show(s); k<<<1, s.block>>>(); } // expected-remark {{block-dim}}
void doubled() { Shape s{1, 1024}; show(s); s.block *= 2; puts(""); k<<<1, s.block>>>(); } // expected-remark {{block-dim}}
void copied() { Shape s{1, 2048}; show(s); Shape t = s; s.block = 32; k<<<1, t.block>>>(); } // expected-remark {{block-dim}}
void inLoop(int n) { Shape s{1, 2048}; for (int i = 0; i < n; ++i) show(s); if (n > 500) k<<<1, s.block>>>(); } // expected-remark 0-1 {{block-dim}}
