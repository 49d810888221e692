// A stand-in with RAJA's names, and as little behind them as the tests need.
#include <type_traits>

namespace RAJA {
struct Counter { long val; };
template <class T> struct TypedRangeSegment {
  constexpr TypedRangeSegment(T begin, T end) : m_begin{begin}, m_end{end} {}
  Counter m_begin, m_end;
};
using RangeSegment = TypedRangeSegment<long>;

enum class named_dim { x, y, z };
template <named_dim Axis, int Block, int Grid> struct IndexGlobal { static constexpr int block = Block; };
template <class Mapping, class Loop = void> struct cuda_exec_explicit : Mapping {};
template <int> struct StridedLoop {};
template <int Block> using cuda_exec = cuda_exec_explicit<IndexGlobal<named_dim::x, Block, 0>>;
template <int Block, int Grid> using cuda_exec_grid = cuda_exec_explicit<IndexGlobal<named_dim::x, Block, Grid>, StridedLoop<0>>;
struct seq_exec {};

template <int Threads> struct cuda_launch_explicit_t { static constexpr int threads = Threads; };
template <bool Async, int Threads = 0> using cuda_launch_t = cuda_launch_explicit_t<Threads>;
struct seq_launch_t {};
template <class Host, class Device = Host> struct LaunchPolicy {
  using host_policy_t = Host;
  using device_policy_t = Device;
};
enum class ExecPlace { HOST, DEVICE };
struct Teams {
  constexpr Teams(int i, int j = 1, int k = 1) : value{i, j, k} {}
  int value[3];
};
struct Threads {
  constexpr Threads(int i, int j = 1, int k = 1) : value{i, j, k} {}
  int value[3];
};
struct LaunchParams {
  LaunchParams(Teams teams, Threads threads, size_t bytes = 0) : teams(teams), threads(threads), shared_mem_size(bytes) {}
  Teams teams;
  Threads threads;
  size_t shared_mem_size;
};

namespace resources {
struct Cuda {};
struct Resource {
  template <class Typed> Resource(Typed);
  bool onHost() const;
};
} // namespace resources

namespace cuda {
// As in RAJA, the sizes pass through code that the analysis does not see.
void announce(const void *kernel, dim3 &grid, dim3 &block, size_t &bytes);
inline void launch(const void *kernel, dim3 grid, dim3 block, size_t bytes) {
  announce(kernel, grid, block, bytes);
  cudaLaunchKernel(kernel, grid, block, nullptr, bytes, nullptr);
}
} // namespace cuda

template <class Body, int Block> __global__ __launch_bounds__(Block) void forall_cuda_kernel() {}
template <class Body> __global__ void launch_global_fcn() {}
template <class Body, int Most> __global__ __launch_bounds__(Most) void launch_global_fcn_fixed() {}

template <class Policy, class Body> void forall(RangeSegment range, Body body) {
  if constexpr (std::is_same_v<Policy, seq_exec>)
    body(range.m_begin.val);
  else
    cuda::launch((void *)forall_cuda_kernel<Body, Policy::block>, 1, Policy::block, 0);
}

template <class Policy, class Body> void execute(const LaunchParams &sizes) {
  auto toDim3 = [](const int *each) { return dim3(each[0], each[1], each[2]); };
  dim3 grid = toDim3(sizes.teams.value), block = toDim3(sizes.threads.value);
  if constexpr (std::is_same_v<Policy, seq_launch_t>)
    return;
  else if constexpr (Policy::threads)
    cuda::launch((void *)launch_global_fcn_fixed<Body, Policy::threads>, grid, block, sizes.shared_mem_size);
  else
    cuda::launch((void *)launch_global_fcn<Body>, grid, block, sizes.shared_mem_size);
}
template <class Policies, class Body> void launch(const LaunchParams &sizes, Body) {
  execute<typename Policies::host_policy_t, Body>(sizes);
}
template <class Policies, class Body> void launch(ExecPlace place, const LaunchParams &sizes, Body body) {
  if (place == ExecPlace::HOST)
    launch<Policies>(sizes, body);
  else
    execute<typename Policies::device_policy_t, Body>(sizes);
}
template <class Policies, class Body> void launch(resources::Resource where, const LaunchParams &sizes, Body body) {
  launch<Policies>(where.onHost() ? ExecPlace::HOST : ExecPlace::DEVICE, sizes, body);
}
} // namespace RAJA
