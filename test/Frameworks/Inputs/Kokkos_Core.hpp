// A stand-in with Kokkos's names, and as little behind them as the tests need.
#include <cstdlib>
#include <string>

#ifndef KOKKOS_VERSION
#define KOKKOS_VERSION 40300
#endif
#define KOKKOS_LAMBDA [=] __host__ __device__

namespace Kokkos {
struct Serial {};
struct Cuda {
  Cuda();
  Cuda(const Cuda &);
  ~Cuda();
  int sharedBytes() const;
};
enum class Iterate { Default, Left, Right };
template <unsigned N, Iterate Outer = Iterate::Left, Iterate Inner = Iterate::Left> struct Rank {
  static constexpr unsigned rank = N;
  static constexpr Iterate inner = Inner;
};
template <unsigned Most = 0> struct LaunchBounds { static constexpr unsigned most = Most; };
template <class T, size_t N> struct Array { T items[N]; };
template <class T> struct Sum { using value_type = T; };

template <class R, class Bounds = LaunchBounds<>, class Space = Cuda> struct MDRangePolicy {
  static constexpr Iterate inner_direction = R::inner;
  using Point = Array<long, R::rank>;
  using bounds = Bounds;
  Space m_space;
  Point m_tile = {};

  template <class T = long, size_t N = R::rank>
  MDRangePolicy(const int (&)[R::rank], const int (&)[R::rank], const T (&tile)[N] = {}) {
    for (size_t i = 0; i < N; ++i)
      m_tile.items[i] = tile[i];
    if (long &innermost = m_tile.items[inner_direction == Iterate::Right ? R::rank - 1 : 0]; !innermost)
      innermost = 16;
  }
  MDRangePolicy(const Space &space, const Point &, const Point &, const Point &tile) : m_space(space), m_tile(tile) {}
  dim3 block() const { return dim3(m_tile.items[0], m_tile.items[1], R::rank > 2 ? m_tile.items[R::rank - 1] : 1); }
};

template <class Bounds = LaunchBounds<>> struct TeamPolicy {
  using bounds = Bounds;
  Cuda m_space;
  int team, vector, scratch = 0;
  TeamPolicy(int, int team, int vector = 1) : team(team), vector(vector) {}
  TeamPolicy &set_scratch_size(int, int bytes) { return scratch = bytes, *this; }
  dim3 block() const {
    if (team * vector > 1024 || scratch > m_space.sharedBytes())
      abort();
    return dim3(vector, team);
  }
};

namespace Impl {
template <class Closure> __global__ void cuda_parallel_launch_local_memory() {}
template <class Closure, unsigned Most> __global__ __launch_bounds__(Most) void cuda_parallel_launch_local_memory() {}
template <class Functor, class Policy> struct ParallelFor {};
template <class Functor, class Policy> struct ParallelReduce {};

template <class Closure, class Policy> void invoke(const Policy &policy) {
  void (*kernel)();
  if constexpr (Policy::bounds::most)
    kernel = cuda_parallel_launch_local_memory<Closure, Policy::bounds::most>;
  else
    kernel = cuda_parallel_launch_local_memory<Closure>;
  kernel<<<1, policy.block()>>>();
}
} // namespace Impl

template <class Policy, class Functor> void parallel_for(const std::string &, const Policy &policy, const Functor &) {
  if constexpr (std::is_same_v<decltype(policy.m_space), Cuda>)
    Impl::invoke<Impl::ParallelFor<Functor, Policy>>(policy);
}
template <class Policy, class Functor, class... Results>
void parallel_reduce(const std::string &, const Policy &policy, const Functor &, Results &&...) {
  Impl::invoke<Impl::ParallelReduce<Functor, Policy>>(policy);
}
} // namespace Kokkos
