// launchcheck-run fits Clang's twin for 1024 threads to a smaller block.
// BUILD: $CXX -O2 --offload-arch=$ARCH --cuda-include-ptx=all $S/refitted.cu -o refitted -lcudart
// TRY: ./refitted
// SEE: compiled for 64 registers
// TRY: bin/launchcheck-run ./refitted
// SEE: compiled for (8|9)\d registers

#include "Inputs/Shapes.h"

__global__ void meets(Word *Out, int Rounds) {
  unsigned Extra = churn<150>(Rounds);
  __syncthreads();
  sign(Out, Extra);
}

int main(int Argc, char **) {
  check("registers", Right, dim3(2, 3), dim3(32, 20 * Argc), LAUNCH(meets, 0));
}
