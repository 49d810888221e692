// Calls that the source does not spell.
// RUN: %check -std=c++20 -Wno-vla -isystem %S/Inputs/system %option-remarks %verify %s
#include <memory>
#include <vendor.h>
static __global__ void k() {}

static void cleanup(int *p) { k<<<1, *p>>>(); } // expected-remark {{dynamic}}
void called() { int x = 64; cleanup(&x); }
void cleaned() { int x __attribute__((cleanup(cleanup))) = 4096; }

static int sized(int n) { k<<<1, n>>>(); return 1; } // expected-remark {{faulty}} expected-warning {{block-dim}}
void array() { sized(64); int a[sized(4096)]; }
static int typed(int n) { k<<<1, n>>>(); return 1; } // expected-remark {{dynamic}}
void alias() { typed(64); typedef int A[typed(4096)]; }

namespace {
struct Large {
  char bytes[4096];
  static void *operator new(size_t n) { k<<<1, n>>>(); return malloc(n); } // expected-remark {{dynamic}}
};
} // namespace
void *allocate() { Large::operator new(64); return new Large; }

// A closure is copied by a constructor of its own.
struct View { int *data; __host__ __device__ View(const View &other) : data(other.data) {} };
template <class F> __global__ void run(F f) { f(); }
template <class F> void each(const F &f, int threads) {
  F copy(f);
  run<<<1, threads>>>(copy); // expected-remark {{faulty}} expected-warning {{block-dim}}
}
void fill(View a) { each([=] __device__() { a.data[0] = 1; }, 2048); }

#define OPT_IN(kernel) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000)
static __global__ void byArgument() {}
static __global__ void byMember() {}
void prepare(cudaError_t = OPT_IN(byArgument));
struct Prepared { cudaError_t status = OPT_IN(byMember); };
void first() { prepare(); Prepared p{}; }
void second() {
  byArgument<<<1, 32, 60000>>>(); // expected-remark {{dynamic}}
  byMember<<<1, 32, 60000>>>(); // expected-remark {{dynamic}}
}

// Each of these destructors clears the flag.
static bool armed;
struct Disarm { ~Disarm() { armed = false; } };
void deleted(Disarm *d) { armed = true; delete d; if (armed) k<<<1, 2048>>>(); } // expected-remark {{dynamic}}
void owned(Disarm *d) { { std::unique_ptr<Disarm> p(d); armed = true; } if (armed) k<<<1, 2048>>>(); } // expected-remark {{dynamic}}
void guarded() {
  auto disarm = [] { armed = false; };
  { Finally<decltype(disarm)> guard{disarm}; armed = true; }
  if (armed) k<<<1, 2048>>>(); // expected-remark {{dynamic}}
}

// 40000 static and 16000 dynamic bytes need an opt-in.
__device__ int tile(int v = 0) { __shared__ int t[10000]; t[threadIdx.x] = v; __syncthreads(); return t[v]; }
struct Flush { __device__ ~Flush() { tile(); } };
struct Holder { Flush inner[2]; };
struct Derived : Flush {};
struct Filled { int value = tile(); };
struct Base { __device__ Base(int) { tile(); } };
struct Heir : Base { using Base::Base; };
__device__ void takes(int = tile()) {}
__device__ void atEnd(int *) { tile(); }
#define STAGED(name, ...) static __global__ void name(Flush *p) { __VA_ARGS__; } void name##Launch() { name<<<1, 32, 16000>>>(nullptr); }
STAGED(none, int own[4] = {}; own[threadIdx.x] = 1; __syncthreads()) // expected-remark {{proved}}
STAGED(aggregate, Flush f{}) // expected-remark {{dynamic}}
STAGED(temporary, Flush{}) // expected-remark {{dynamic}}
STAGED(member, Holder h) // expected-remark {{dynamic}}
STAGED(base, Derived d{}) // expected-remark {{dynamic}}
STAGED(deletes, delete p) // expected-remark {{dynamic}}
STAGED(argument, takes()) // expected-remark {{dynamic}}
STAGED(initializer, Filled f{}) // expected-remark {{dynamic}}
STAGED(filler, Filled f[3] = {{1}}) // expected-remark {{dynamic}}
STAGED(inherited, Heir h(1)) // expected-remark {{dynamic}}
STAGED(attribute, int x __attribute__((cleanup(atEnd)))) // expected-remark {{dynamic}}
__host__ void side() {}
__device__ void side() { tile(); }
__host__ __device__ void either() { side(); }
STAGED(overload, either()) // expected-remark {{dynamic}}
STAGED(library, vendorTile()) // expected-remark {{dynamic}}
STAGED(assembly, asm(".shared\t.b8 t[40000];")) // expected-remark {{dynamic}}
