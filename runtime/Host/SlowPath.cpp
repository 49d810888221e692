//===- SlowPath.cpp - Where all work but a valid launch's is done ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/SlowPath.h"
#include "Host/Environment.h"
#include <cerrno>
#include <csignal>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

using namespace launchcheck;

/// Calls \p Run on the stack that ends at \p Top. An unwinder goes on from the
/// first call that was given \p Frame, which sets it to where the program's
/// stack is free. swapcontext would stop an unwinder, and AddressSanitizer
/// warns of it.
extern "C" __attribute__((visibility("hidden"))) void
__launchcheck_on_stack(void *Data, void (*Run)(void *), void *Top,
                       void **Frame);

// clang-format off
asm(".pushsection .text\n.p2align 4\n.type __launchcheck_on_stack, %function\n"
    "__launchcheck_on_stack:\n.cfi_startproc\n"
#if defined(__x86_64__)
    "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
    "mov (%rcx), %rbp; test %rbp, %rbp; cmovz %rsp, %rbp; mov %rbp, (%rcx)\n"
    "mov %rsp, -16(%rdx); lea -16(%rdx), %rsp; .cfi_def_cfa_register %rbp\n"
    "call *%rsi; mov (%rsp), %rsp; pop %rbp; .cfi_def_cfa %rsp, 8\n"
#elif defined(__aarch64__)
    "stp x29, x30, [sp, -16]!; .cfi_offset 29, -16; .cfi_offset 30, -8\n"
    "mov x4, sp; ldr x29, [x3]; cmp x29, 0; csel x29, x4, x29, eq\n"
    "str x29, [x3]; str x4, [x2, -16]!; mov sp, x2; .cfi_def_cfa 29, 16\n"
    "blr x1; ldr x4, [sp]; mov sp, x4; ldp x29, x30, [sp], 16\n"
#endif
    "ret\n.cfi_endproc\n"
    ".size __launchcheck_on_stack, . - __launchcheck_on_stack\n.popsection");
// clang-format on

static void warnOfFailure(const char *Cause) {
  dprintf(STDERR_FILENO,
          "launchcheck: warning: a launch may not have been checked: %s\n",
          Cause);
  tellRunner(status::Unchecked);
}

static void onStack(void *Top, void **Frame, Callback<void> Work) {
  auto Run = [](void *Data) {
    try {
      (*static_cast<Callback<void> *>(Data))();
    } catch (const std::exception &Error) {
      warnOfFailure(Error.what());
    }
  };
  __launchcheck_on_stack(&Work, Run, Top, Frame);
}

namespace {
/// It is at the top of a stack.
struct alignas(16) Visit {
  Visit *NextFree;
  void *ProgramStack;
  sigset_t ProgramSignals;
};
} // namespace

static std::mutex Ownership;
static Visit *FreeStacks;
/// Null unless this thread is the owner.
static thread_local Visit *Current;

/// A fork holds this, so that no thread becomes the owner meanwhile.
static std::timed_mutex Gate;
/// A child that was forked beside an owner has half of its changes.
static bool IsTorn;

[[gnu::constructor(101)]] static void guardFork() {
  auto Before = [] {
    Gate.lock();
    if (!IsTorn)
      std::lock_guard Wait(Ownership);
  };
  auto InChild = [] {
    IsTorn = !std::unique_lock(Ownership, std::try_to_lock);
    Gate.unlock();
  };
  pthread_atfork(Before, [] { Gate.unlock(); }, InChild);
}

/// The program's own fork handler may be waiting for this thread.
static void becomeOwner() {
  using namespace std::chrono;
  std::unique_lock Passage(Gate, system_clock::now() + milliseconds(500));
  Ownership.lock();
}

static Visit *takeStack() {
  if (FreeStacks)
    return std::exchange(FreeStacks, FreeStacks->NextFree);
  // Valgrind takes a jump of under 2 MB for one stack's growth.
  constexpr size_t Size = 8 << 20, Guard = 2 << 20;
  void *Area = mmap(nullptr, Size + 2 * Guard, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  char *Bottom = static_cast<char *>(Area) + Guard;
  if (Area == MAP_FAILED || mprotect(Bottom, Size, PROT_READ | PROT_WRITE))
    return nullptr;
  return reinterpret_cast<Visit *>(Bottom + Size) - 1;
}

/// A handler could exit, fork or jump while we own the state.
static void holdSignals(sigset_t *Before) {
  sigset_t Held;
  sigfillset(&Held);
  for (int Fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&Held, Fault);
  pthread_sigmask(SIG_BLOCK, &Held, Before);
}

void launchcheck::slowPath(Callback<void> Work) {
  if (Current)
    return Work();
  // CUDA does not work in such a child either.
  if (IsTorn)
    return;
  int Errno = errno, Cancels;
  sigset_t Signals;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Cancels);
  holdSignals(&Signals);
  becomeOwner();
  if (Visit *Own = Current = takeStack()) {
    *Own = {nullptr, nullptr, Signals};
    onStack(Own, &Own->ProgramStack, Work);
    Own->NextFree = std::exchange(FreeStacks, Own);
  } else {
    warnOfFailure("there is no memory for a stack");
  }
  Current = nullptr;
  Ownership.unlock();
  pthread_sigmask(SIG_SETMASK, &Signals, nullptr);
  pthread_setcancelstate(Cancels, nullptr);
  errno = Errno;
}

void launchcheck::stepAside(Callback<void> Work) {
  if (!Current)
    return Work();
  struct Absence {
    Visit *Own = std::exchange(Current, nullptr);
    Absence() { Ownership.unlock(); }
    ~Absence() {
      holdSignals(nullptr);
      becomeOwner();
      Current = Own;
    }
  } Scope;
  Work();
}

void launchcheck::asProgram(Callback<void> Work) {
  Visit *Own = Current;
  if (!Own)
    return Work();
  stepAside([&] {
    onStack(Own->ProgramStack, &Own->ProgramStack, [&] {
      pthread_sigmask(SIG_SETMASK, &Own->ProgramSignals, nullptr);
      Work();
    });
  });
}

void launchcheck::nap() {
  asProgram([] { usleep(1000); });
}

Turn::Turn(pid_t &Holder) : Holder(Holder) {
  while (Holder == getpid())
    nap();
  Holder = getpid();
}
