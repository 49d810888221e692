// A Python extension that never looks at its launch's error.

__global__ void fill() {}

extern "C" void launch(unsigned Rows) { fill<<<dim3(1, Rows), 32>>>(); }
