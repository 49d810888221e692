__global__ void k() {}
void launch() { k<<<dim3(1, 70000), 1>>>(); }
