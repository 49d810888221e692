// Each faulty size of a launch is reported, and a size that is sure to fail gets no advice besides.
// RUN: %check %option-enable=unbounded-dim %verify %s
// RUN: %check %option-enable=unbounded-dim %s 2>&1 | FileCheck %s
static __global__ void k() {}
void unbounded(int rows) { k<<<dim3(1, rows), 256>>>(); } // expected-warning {{unbounded-dim}}
void faulty(int rows) { k<<<dim3(1, rows), 2048>>>(); }   // expected-warning {{block-dim}} expected-warning {{grid.y}}
void sameSize(int rows) { k<<<1, dim3(rows, 1, 128)>>>(); } // expected-warning {{block-dim}}
void run(int batch, int length) {
  k<<<dim3(1, batch), 32, length * 4>>>(); // expected-warning {{grid.y}} expected-warning {{shared size}}
}
void oneGrid(int height, int depth) { k<<<dim3(1, (height + 3) / 4, depth), 32>>>(); } // expected-warning {{grid.z}}
// CHECK: note: also, nothing bounds grid.y: the launch fails when 'height' > 262140
