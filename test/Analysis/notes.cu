// RUN: %check %s 2>&1 | FileCheck %s --strict-whitespace
__global__ void fill() {}
static void clear(int side) {
  int elements = 6 * side * side;
  fill<<<dim3(2, elements), 16>>>();
}
int main(int argc, char **) {
  clear(200);
  fill<<<256, argc == 3 ? 4096 : 32>>>();
}
// CHECK: notes.cu:5:18: warning: grid.y is 240000, above the limit of 65535 on sm_90 [launchcheck-grid-dim]
// CHECK-NEXT: |   fill<<<dim3(2, elements), 16>>>();
// CHECK-NEXT: |                  ^~~~~~~~{{$}}
// CHECK: notes.cu:4:18: note: 'elements' is 6 * side * side, which is 240000
// CHECK: notes.cu:8:9: note: 'side' is 200
// CHECK: notes.cu:8:3: note: in the call to 'clear' from 'main'
// CHECK: note: grid.x holds up to 2147483647
// CHECK: warning: block.x is 4096
// CHECK: note: this happens, for example, when 'argc' is 3
// CHECK: note: the launch would be valid with grid and block exchanged
