// A stand-in with AMReX's names, and as little behind them as the tests need.
#include <vector>

namespace amrex {
struct IntVect { int vect[3]; };
template <int Dimensions> struct BoxND { IntVect smallend, bigend; };
using Box = BoxND<3>;
namespace Gpu {
struct KernelInfo {};
} // namespace Gpu

template <int Most, class Body> __global__ __launch_bounds__(Most) void launch_global(Body) {}

// As in AMReX, a loop may take several launches.
template <int Threads = 256, class Range, class Body> void ParallelFor(Gpu::KernelInfo, const Range &, const Body &) {
  for (int blocks : std::vector<int>(sizeof(Range), 1))
    launch_global<Threads><<<blocks, Threads>>>([] __device__() {});
}
template <int Threads = 256, class Range, class Body> void ParallelFor(const Range &range, const Body &body) {
  ParallelFor<Threads>(Gpu::KernelInfo(), range, body);
}
template <int Threads = 256, class Body> void ParallelFor(const Box &box, int, const Body &body) {
  ParallelFor<Threads>(box, body);
}
template <class Body> void launch(int blocks, int threads, size_t bytes, cudaStream_t stream, const Body &) {
  launch_global<256><<<blocks, threads, bytes, stream>>>([] __device__() {});
}
} // namespace amrex
