// RUN: %check -I%S/Inputs %verify %s
// RUN: %check -isystem %S/Inputs %verify %s
// RUN: %check -I%S/Inputs %s 2>&1 | FileCheck %s
#include <AMReX_Gpu.H>
using namespace amrex;
struct Body {};

void loops(int n, const Box &box) {
  ParallelFor(box, Body());
  ParallelFor<1024>(n, Body());
  ParallelFor<2048>(n, Body()); // expected-warning {{block.x is 2048}}
  // CHECK: amrex.cu:[[@LINE-1]]:3: note: use at most 1024 threads in a block, as in ParallelFor<1024>
  ParallelFor<1536>(box, Body());                    // expected-warning {{block.x is 1536}}
  ParallelFor<1536>(box, 3, Body());                 // expected-warning {{block.x is 1536}}
  ParallelFor<1536>(Gpu::KernelInfo(), box, Body()); // expected-warning {{block.x is 1536}}
}

void empty() {
  ParallelFor<2048>(0, Body());
  ParallelFor<2048>(Box{{0, 0, 0}, {7, -1, 7}}, Body());
  ParallelFor<2048>(Box{{0, 0, 0}, {7, 0, 7}}, Body()); // expected-warning {{block.x is 2048}}
}

void launches() {
  launch(4, 256, 0, nullptr, Body());
  launch(4, 512, 0, nullptr, Body()); // expected-warning {{of 256 on 'amrex::launch<Body>'}}
  // CHECK: amrex.cu:[[@LINE-1]]:3: note: use at most 256 threads in a block, or call launch<512>
  launch(4, 256, 300000, nullptr, Body()); // expected-warning {{shared-memory}}
  // CHECK: amrex.cu:[[@LINE-1]]:3: note: give launch at most 49152 bytes of shared memory
}

namespace amrex {
template <int Threads> void For(int, Body) {}
void namesake() { For<2048>(4, Body()); }
} // namespace amrex
