// An older twin does not say whether it waits. Only a resident grid can have relied on that.
// RUN: %link --launchcheck=instrument %s -o %t
// RUN: not %run STANDIN_TRACE=1 LAUNCHCHECK_OPTIONS=mode=repair %t 2>&1 | FileCheck %s --implicit-check-not='ran '
// CHECK: not corrected: the kernel's blocks may wait for each other
// CHECK: ran olderTwinNeeds64__lc2_whole <<<(2113, 1, 1), (128, 1, 1)

struct Parameter { long long words[23]; };
extern "C" __global__ void olderTwinNeeds64() {}
extern "C" __global__ void olderTwinNeeds64__lc2_whole(Parameter) {}
int main() {
  olderTwinNeeds64<<<132 * 16, dim3(1, 1, 128)>>>();
  olderTwinNeeds64<<<132 * 16 + 1, dim3(1, 1, 128)>>>();
}
