// What a program checks before it starts to work passes in an ordinary run.
// RUN: %check %verify %s
#include <cstdio>
#include <cstdlib>
#include <iostream>
static __global__ void k() {}

static FILE *find(const char *const *paths) {
  for (int i = 0; i < 50; ++i)
    if (FILE *found = fopen(paths[i], "r")) return found;
  return nullptr;
}
void afterSearch(const char *const *paths) {
  if (!find(paths)) exit(1);
  k<<<1, 2001>>>(); // expected-warning {{block.x is 2001}}
}

static bool load(FILE *file) {
  for (int read = 0; read < 3;) {
    char line[80];
    if (!fgets(line, sizeof line, file)) {
      std::cerr << "too short" << std::endl;
      return false;
    }
    read += line[0] != '#';
  }
  return true;
}
void afterLoad(FILE *file) {
  load(file);
  k<<<1, 2002>>>(); // expected-warning {{block.x is 2002}}
}

void afterDevices(int count) {
  int peer = -1, can = 0, seen = 0;
  for (int i = 0; i < count; ++i) {
    cudaDeviceCanAccessPeer(&can, 0, i);
    if (can) peer = i;
    seen += 2;
  }
  if (peer == -1) exit(2);
  k<<<1, 2003>>>(); // expected-warning {{block.x is 2003}}
  if (seen == 0) k<<<1, 2004>>>();
  if (seen % 2 == 0) exit(2);
  k<<<1, 2005>>>();
}

// A backward goto keeps the analysis out of these.
static int findDevice(int threads) {
  int device = 0;
again:
  if (cudaSetDevice(device) && ++device < 8) goto again;
  return threads > 1024 ? -1 : device;
}
static int countDown(int n) {
again:
  if (--n > -1) goto again;
  return n;
}
void guarded() {
  int threads = 2006;
  if (findDevice(threads) < 0) exit(1);
  k<<<1, threads>>>();
}
void neverReached() {
  if (countDown(4) < 0) exit(1);
  k<<<1, 2007>>>();
}
void notFatal() { if (findDevice(1) > 8) k<<<1, 2008>>>(); }
int main() {
  if (findDevice(1) < 0) return 1;
  k<<<1, 2009>>>(); // expected-warning {{block.x is 2009}}
  if (std::string("cpu").compare("gpu")) return 0;
  k<<<1, 2010>>>();
}
