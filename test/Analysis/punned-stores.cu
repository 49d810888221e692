// Each store through a cast makes the analysis forget the one before it.
// RUN: %check %verify %s
static __global__ void k() {}
void pack() {
  int word = 0;
  char *bytes = (char *)&word;
  bytes[1] = 1;
  bytes[2] = 2;
  k<<<1, 2048>>>(); // expected-warning {{block-dim}}
}
