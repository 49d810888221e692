#define LIBRARY_ROW (blockIdx.y)
