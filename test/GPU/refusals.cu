// A launch with no exact correction is left alone, and the report says why.
// BUILD: $CXX -O2 --offload-arch=$ARCH $S/refusals.cu -o refusals -lcudart
// BUILD: $CXX -O2 --offload-arch=sm_120 $S/refusals.cu -o refusals-no-image -lcudart
// TRY: ./refusals; test $? = 1
// SEE: not corrected: the block cannot be split, since the kernel has a block barrier
// SEE: not corrected: the kernel makes an indirect call
// SEE: not corrected: the kernel reads %ctaid, which shows the physical launch
// SEE: \[launchcheck-shared-memory\]
// SEE: \[launchcheck-size-overflow\]
// SEE: \[launchcheck-cooperative\]
// SEE: \[launchcheck-cluster\]
// SEE: \[launchcheck-empty-launch\]
// SEE: \[launchcheck-driver-refused\]
// SEE: the driver says: \w
// SEE: holds a corrected launch
// NOT: FAILED
// TRY: ./refusals-no-image one; test $? = 1
// SEE: refusals.cu:\d+:\d+: error: the binary has no code for NVIDIA.*\[launchcheck-kernel-image\]

#include "Inputs/Shapes.h"

__global__ void plain(Word *Out) { sign(Out); }

__global__ void meets(Word *Out) {
  __syncthreads();
  sign(Out);
}

__device__ void (*Hook)(Word *, Word) = sign;
__global__ void indirect(Word *Out) { Hook(Out, 0); }

__global__ void assembly(Word *Out) {
  unsigned Row;
  asm("{ .reg .u32 t; mov.u32 t, %%ctaid.y; add.u32 %0, t, 0; }" : "=r"(Row));
  sign(Out, Row - blockIdx.y);
}

static void editCorrectedNode() {
  cudaStream_t Stream;
  cudaGraph_t Graph;
  cudaGraphNode_t Node;
  size_t Count = 1;
  cudaKernelNodeParams Parameters;
  cudaStreamCreate(&Stream);
  cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
  plain<<<dim3(1, 70000), 1, 0, Stream>>>(nullptr);
  expect(!cudaStreamEndCapture(Stream, &Graph) &&
             !cudaGraphGetNodes(Graph, &Node, &Count),
         "capture");
  expect(cudaGraphKernelNodeGetParams(Node, &Parameters) && cudaGetLastError(),
         "the twin's node is hidden");

  cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
  plain<<<1, 1>>>(nullptr);
  expect(cudaGetLastError(), "the legacy stream during a capture");
}

int main(int Argc, char **) {
  if (Argc > 1) {
    check("no image", Untouched, 1, 1,
          [](dim3, dim3, Word *Out) { plain<<<1, 1>>>(Out); });
    return 0;
  }
  check("barrier", Untouched, 2, 2048, LAUNCH(meets));
  check("indirect", Untouched, dim3(1, 70000), 1, LAUNCH(indirect));
  check("assembly", Untouched, dim3(1, 70000), 1, LAUNCH(assembly));
  check("empty", Untouched, 0, 1, LAUNCH(plain));
  check("shared", Untouched, 1, 1,
        [](dim3 G, dim3 B, Word *Out) { plain<<<G, B, 1 << 20>>>(Out); });
  check("negative", Untouched, 1, 1,
        [&](dim3, dim3 B, Word *Out) { plain<<<-Argc, B>>>(Out); });
  check("cooperative", Untouched, 60000, 32, [](dim3 G, dim3 B, Word *Out) {
    void *Arguments[] = {&Out};
    cudaLaunchCooperativeKernel(plain, G, B, Arguments);
  });
  check("cluster", Untouched, 3, 32, [](dim3 G, dim3 B, Word *Out) {
    cudaLaunchAttribute Cluster{cudaLaunchAttributeClusterDimension};
    Cluster.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t Config{G, B, 0, nullptr, &Cluster, 1};
    cudaLaunchKernelEx(&Config, plain, Out);
  });
  editCorrectedNode();
}
