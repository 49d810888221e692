// A kernel and a launch for other files to use. NAME tells the copies apart.
#include "Shapes.h"

namespace NAME {
__global__ void kernel(Word *Out) { sign(Out); }
void launch(dim3 Grid, dim3 Block, Word *Out) { kernel<<<Grid, Block>>>(Out); }
} // namespace NAME
