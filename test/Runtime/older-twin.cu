// Objects outlive the release that built them, so their twins are still found.
// RUN: %link --launchcheck=instrument %s -o %t
// RUN: %run STANDIN_TRACE=1 LAUNCHCHECK_OPTIONS=mode=repair %t 2>&1 | FileCheck %s
// CHECK: ran older__lc1_whole <<<(70000, 1, 1), (32, 1, 1)

struct FirstParameter { long long words[18]; };
extern "C" __global__ void older() {}
extern "C" __global__ void older__lc1_whole(FirstParameter) {}
int main() { older<<<dim3(1, 70000), 32>>>(); }
