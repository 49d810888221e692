// RUN: %check -I%S/Inputs -Xclang -verify=expected,uncut,large -Xclang -verify-ignore-unexpected=note %s
// RUN: %check -isystem %S/Inputs -Xclang -verify=expected,uncut,large -Xclang -verify-ignore-unexpected=note %s
// From 4.5 on Kokkos asserts that a block is not too large. Up to 4.7 it cuts block.z, and skips points.
// RUN: %check -I%S/Inputs -DKOKKOS_VERSION=40500 -DNDEBUG -Xclang -verify=expected,uncut,large -Xclang -verify-ignore-unexpected=note %s
// RUN: %check -I%S/Inputs -DKOKKOS_VERSION=40701 -Xclang -verify=expected,uncut -Xclang -verify-ignore-unexpected=note %s
// RUN: %check -I%S/Inputs -DKOKKOS_VERSION=50002 -DNDEBUG -Xclang -verify=expected,uncut,large -Xclang -verify-ignore-unexpected=note %s
// A release that was not checked gets no finding, and launchcheck says so.
// RUN: %check -I%S/Inputs -DKOKKOS_VERSION=60000 %s 2>&1 | count 0
// RUN: launchcheck %s -- -arch=sm_90 -std=c++17 --extended-lambda -I%S/Inputs -DKOKKOS_VERSION=60000 2>&1 | grep 'calls not judged, first at .*: this release of Kokkos has no model'
// On sm_75 Kokkos itself refuses a tile of over 1024 points.
// RUN: %check -I%S/Inputs %option-arch=sm_75 %s 2>&1 | not grep '2048'
// RUN: %check -I%S/Inputs %s 2>&1 | FileCheck %s
#include <Kokkos_Core.hpp>
using namespace Kokkos;
template <unsigned N, class... Traits> using Box = MDRangePolicy<Rank<N>, Traits...>;
struct Stencil {};

void fine(int n) { parallel_for("fine", Box<3>({0, 0, 0}, {n, n, n}, {2, 2, 64}), Stencil()); }

void columns(int n) {
  const int height = 128;
  parallel_for("columns", Box<3>({0, 0, 0}, {n, n, n}, {1, 1, height}), Stencil()); // uncut-warning {{block.z is 128}}
  // CHECK: kokkos.cu:[[@LINE-1]]:3: note: in Kokkos::parallel_for "columns": the tile (1, 1, 128) becomes the block
  // CHECK: Kokkos_Core.hpp:{{.*}} note: launched here, 2 calls down
  // CHECK: note: 'height' is 128
  // CHECK: note: one end of the tile becomes block.z: keep that to 64
}

void bounded(int n) {
  // expected-warning@+1 {{256 threads, above the __launch_bounds__ of 64 on 'Kokkos::parallel_for<MDRangePolicy, lambda in bounded>'}}
  parallel_for("bounded", Box<3, LaunchBounds<64>>({0, 0, 0}, {n, n, n}, {8, 8, 4}), KOKKOS_LAMBDA(int, int, int){});
  // CHECK: kokkos.cu:[[@LINE-1]]:3: note: use a tile of at most 64 points, or give the policy LaunchBounds<256>
}

void ranks(int n) {
  parallel_for("", Box<2>({0, 0}, {n, n}, {64, 32}), Stencil());                                // large-warning {{block (64, 32, 1)}}
  parallel_for("", Box<4>({0, 0, 0, 0}, {n, n, n, n}, {8, 8, 16, 2}), Stencil());               // large-warning {{block (64, 16, 2)}}
  parallel_for("", Box<5>({0, 0, 0, 0, 0}, {n, n, n, n, n}, {2, 2, 8, 16, 4}), Stencil());      // large-warning {{block (4, 128, 4)}}
  parallel_for("", Box<6>({0, 0, 0, 0, 0, 0}, {n, n, n, n, n, n}, {1, 1, 1, 1, 16, 8}), Stencil()); // uncut-warning {{block.z is 128}}
}

void defaults(int n) {
  parallel_for("", Box<6>({0, 0, 0, 0, 0, 0}, {n, n, n, n, n, n}), Stencil());
  parallel_for("", Box<3, LaunchBounds<32>>({0, 0, 0}, {n, n, n}), Stencil()); // expected-warning {{has 64 threads}}
  parallel_for("", Box<3>({0, 0, 0}, {n, n, n}, {32, 4}), Stencil());
  using FromRight = MDRangePolicy<Rank<3, Iterate::Right, Iterate::Right>>;
  parallel_for("", FromRight({0, 0, 0}, {n, n, n}, {32, 4}), Stencil()); // large-warning {{block (32, 4, 16)}}
}

// A width of 0 becomes 16, which Kokkos lets through.
void chosen(int n, int width) {
  parallel_for("", Box<3>({0, 0, 0}, {n, n, n}, {width, 1, 128}), Stencil()); // uncut-warning {{block.z is 128}}
}

void reductions(int n, double total) {
  parallel_reduce("", Box<3>({0, 0, 0}, {n, n, n}, {1, 1, 128}), Stencil(), total);
  parallel_reduce("", Box<2>({0, 0}, {n, n}, {16, 80}), Stencil(), Sum<float>());               // expected-warning {{block.y is 2048}}
  parallel_reduce("", Box<2, LaunchBounds<96>>({0, 0}, {n, n}, {8, 12}), Stencil(), total);     // expected-warning {{has 128 threads}}
  // CHECK: kokkos.cu:[[@LINE-1]]:3: note: use a tile of at most 64 points, or give the policy LaunchBounds<128>
  // These values may be too large for shared memory, which Kokkos refuses.
  parallel_reduce("", Box<2>({0, 0}, {n, n}, {16, 80}), Stencil(), total, total, total);
}

static Box<3> tall(int n, int height) { return Box<3>({0, 0, 0}, {n, n, n}, {1, 1, height}); }
void policies(int n, Cuda stream, bool deep) {
  Box<3> policy(stream, {0, 0, 0}, {n, n, n}, {1, 1, 65});
  parallel_for("", policy, Stencil()); // uncut-warning {{block.z is 65}}
  parallel_for("", policy, Stencil()); // NOLINT(launchcheck-block-dim)
  Box<3> copy = policy;
  parallel_for("", copy, Stencil()); // uncut-warning {{block.z is 65}}
  policy.m_tile.items[2] = 4;
  parallel_for("", policy, Stencil());
  parallel_for("", tall(n, 96), Stencil());             // uncut-warning {{block.z is 96}}
  parallel_for("", tall(n, deep ? 80 : 8), Stencil()); // uncut-warning {{block.z is 80}}
}

void neverLaunched(int n, int width) {
  parallel_for("empty", Box<3>({0, 0, 0}, {n, 0, n}, {1, 1, 128}), Stencil());
  parallel_for("host", Box<3, LaunchBounds<>, Serial>({0, 0, 0}, {n, n, n}, {1, 1, 128}), Stencil());
  parallel_for("refused", Box<2>({0, 0}, {n, n}, {64, 64}), Stencil());
  parallel_for("may be refused", Box<3>({0, 0, 0}, {n, n, n}, {width, 2, 128}), Stencil());
  parallel_for("team", TeamPolicy<>(n, 64, 32), Stencil());
  parallel_for("scratch", TeamPolicy<>(n, 32).set_scratch_size(0, 300000), Stencil());
}

namespace own {
template <class Policy> void parallel_for(const char *, const Policy &, int) {}
void namesake(int n) { parallel_for("", Box<3>({0, 0, 0}, {n, n, n}, {1, 1, 128}), 0); }
} // namespace own
