// Asking whether the device is busy harms no capture of another thread's.
// RUN: %link --launchcheck=repair -O2 %s -L%build/test/stand-in -lcuda -o %t.built
// RUN: %nvcc %s -o %t.o && %link %t.o -L%build/test/stand-in -lcuda -o %t.plain
// RUN: %run STANDIN_RUNNING=1 launchcheck-run --mode=repair --exitcode=0 %t.plain during 2>&1 | FileCheck %s --check-prefixes=CHECK,LOAD
// RUN: not %run launchcheck-run %t.built 2>&1 | FileCheck %s --check-prefixes=CHECK,STACK
// RUN: not %run %t.built 2>&1 | FileCheck %s --check-prefixes=CHECK,UNSEEN
// LOAD: corrected:
// STACK: not corrected: the twin needs a larger stack, which
// UNSEEN: not corrected: the twin needs a larger stack, and asking
// CHECK: the capture ended with 0
#include <cstdio>
#include <cuda.h>
#include <thread>

extern "C" __global__ void deepTwinStack1032() {}

int main(int argc, char **) {
  if (argc == 1)
    cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
  std::thread other([=] { deepTwinStack1032<<<1, dim3(argc, 1, 128)>>>(); });
  if (argc > 1) {
    std::this_thread::sleep_for(std::chrono::milliseconds(700));
    cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
  }
  other.join();
  fprintf(stderr, "the capture ended with %d\n", cuStreamEndCapture(nullptr, nullptr));
}
