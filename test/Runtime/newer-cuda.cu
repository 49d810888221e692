// What CUDA 13.2 added. The stand-in knows neither attribute, and refuses as an older driver would.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -xc++ -w -g1 -isystem %cuda/include %s -L%build/test/stand-in -lcuda -o program
// RUN: not %run launchcheck-run --mode=repair ./program 2>&1 | FileCheck %s --implicit-check-not='{{error:|raised}}'
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <string>
extern "C" CUresult cuGraphNodeGetParams(CUgraphNode, CUgraphNodeParams *);

// It starts as nvcc 13.2 does in a fat binary.
static CUfunction load(std::string name) {
  std::string text = "\n\n\n\n\n\n\n\n.version 9.2\n.target sm_90\n.address_size 64\n.visible .entry " + name + "()\n{\nret;\n}\n";
  CUmodule module;
  CUfunction function;
  cuModuleLoadData(&module, text.c_str());
  cuModuleGetFunction(&function, module, name.c_str());
  return function;
}

#define LAUNCH(Id, Mode, Rows, Bytes) { \
  CUlaunchAttribute attribute = {CUlaunchAttributeID(Id)}; attribute.value.priority = Mode; \
  CUlaunchConfig config = {1, Rows, 1, 1, 1, 1, Bytes, nullptr, &attribute, 1}; cuLaunchKernelEx(&config, k, nullptr, nullptr); }

static int readNodeOf(CUfunction function) {
  CUgraph graph;
  CUgraphNode node;
  CUDA_KERNEL_NODE_PARAMS parameters = {function, 1, 1, 1, 1, 1, 1};
  CUgraphNodeParams read;
  cuGraphCreate(&graph, 0);
  cuGraphAddKernelNode(&node, graph, nullptr, 0, &parameters);
  return cuGraphNodeGetParams(node, &read);
}

int main() {
  CUfunction k = load("k");
  // CHECK: error: {{.*}} [launchcheck-driver-refused]
  LAUNCH(18, 2, 1, 100000)
  // CHECK: error: {{.*}} [launchcheck-driver-refused]
  LAUNCH(19, 0, 1, 300000)
  // CHECK: error: {{.*}} the launch's attributes allow 49152 dynamic bytes [launchcheck-shared-opt-in]
  // CHECK: not corrected: the launch itself rules out an opt-in
  LAUNCH(18, 1, 1, 100000)
  // CHECK: corrected: launched a twin
  LAUNCH(18, 1, 70000, 0)
  // CHECK: the kernel's node gave 0
  fprintf(stderr, "the kernel's node gave %d\n", readNodeOf(k));
  // CHECK: error: this graph node holds a corrected launch
  // CHECK: the twin's node gave 1
  fprintf(stderr, "the twin's node gave %d\n", readNodeOf(load("k__lc3_from_ptx")));
}
