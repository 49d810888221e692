#pragma GCC system_header
template <int Threads, class Body> __global__ void __launch_bounds__(Threads) forEach(Body) {}
template <int Threads, class Body> void dispatch(int rows, Body body) { forEach<Threads><<<dim3(1, rows), Threads>>>(body); }
template <int Threads = 256, class Body> void parallelFor(int rows, Body body) { dispatch<Threads>(rows, body); }
inline void ownFault() { forEach<32><<<1, 4096>>>(0); }
