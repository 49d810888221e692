// A pool's workers leave by _exit or are killed, and the profile has all their launches.
// RUN: rm -rf %t && mkdir %t && cd %t && %link %s -o pool
// RUN: %run launchcheck-run --profile=all.json ./pool
// RUN: launchcheck report all.json | grep -E '^grid.y +45%.* 90003 +0 +sm_90 +work$'
// RUN: %run launchcheck-run --profile=each.%%p.json ./pool
// RUN: ls each.*.json | count 3
// RUN: launchcheck report each.*.json | grep -E ' 90003 +0 +sm_90 +work$'
#include <csignal>
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

extern "C" __global__ void work() {}

int main() {
  for (int worker = 0; worker < 3; ++worker) {
    if (fork()) continue;
    // More shapes than one journal holds.
    for (int rows = 1; rows <= 30000; ++rows) work<<<dim3(1, rows), 1>>>();
    work<<<dim3(1, 30000), 1>>>();
    worker == 0 ? _exit(0) : worker == 1 ? void(raise(SIGTERM)) : exit(0);
  }
  while (wait(nullptr) > 0) {}
}
