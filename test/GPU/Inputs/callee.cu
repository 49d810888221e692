// Another file of unmodified.cu, and a module that it loads.
#include "Shapes.h"

__device__ Word Bias = 9;
__device__ __noinline__ Word rowPlusBias() { return blockIdx.y + Bias; }

extern "C" __global__ void signs(char Step, Word *Out) { sign(Out, Step - 7); }
