//===- Julia.cpp - The Julia code that led to a launch --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only Julia can read the frames of its interpreter, so we ask it, through the
// functions that it exports for embedding.
//
//===----------------------------------------------------------------------===//

#include "Frames/Frame.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include <memory>

using namespace launchcheck;

using OnFrame = void(void *Out, const char *File, int Line,
                     const char *Function, bool InLibrary);
using Reader = void(OnFrame *, void *Out);

/// Evaluates to a Reader. Base's files have relative names.
static constexpr const char *ReaderSource = R"(Core.eval(Core.Module(), quote
  const known, guard = Dict(), Threads.SpinLock()
  inlibrary(file) =
    occursin("/share/julia/", file) || (endswith(file, ".jl") && !isabspath(file)) ||
    any(depot -> startswith(file, joinpath(abspath(depot), "packages", "")), DEPOT_PATH)
  function launchcheck_read(visit, out)
    try
      calls = backtrace()
      stack = Base.@lock guard get!(() -> stacktrace(calls), known, calls)
      for f in stack[findfirst(f -> f.func == :launchcheck_read, stack) + 1:end]
        ccall(visit, Cvoid, (Ptr{Cvoid}, Cstring, Cint, Cstring, Bool),
              out, f.file, max(f.line, 0), f.func, inlibrary(String(f.file)))
      end
    catch # It must not leave through our frames.
    end
  end
  @eval @cfunction(launchcheck_read, Cvoid, (Ptr{Cvoid}, Ptr{Cvoid}))
end))";

namespace {
struct Julia final : Language {
  std::optional<std::vector<Frame>>
  frames(std::chrono::milliseconds) const override {
    std::vector<Frame> Frames;
    // A thread that Julia does not know has no task.
    if (!TaskOfThread())
      return Frames;
    asProgram([&] {
      if (!Read)
        compileReader();
      if (Reader *Compiled = Read)
        Compiled(addFrame, &Frames);
    });
    return Frames;
  }

  void dropInterpreter(std::vector<Frame> &Native) const override {
    // Julia's own code is in no file, or in an image that it has cached.
    Native.erase(std::find_if(Native.begin(), Native.end(),
                              [](const Frame &F) {
                                return !F.InSharedLibrary ||
                                       containsAny(F.Module,
                                                   {"/libjulia", "/julia/sys.",
                                                    "/compiled/v1."});
                              }),
                 Native.end());
  }

  static void addFrame(void *Out, const char *File, int Line,
                       const char *Function, bool InLibrary) {
    Frame F{{File, unsigned(Line)}, Function, julia()};
    F.InLibrary = InLibrary;
    static_cast<std::vector<Frame> *>(Out)->push_back(F);
  }

  void compileReader() const {
    // CUDA.jl lets the collector run while it calls the driver.
    int8_t Before = HoldCollector();
    if (void *Boxed = Evaluate(ReaderSource))
      Read = Unbox(Boxed);
    ReleaseCollector(Before);
  }

  void *(*TaskOfThread)(), *(*Evaluate)(const char *);
  Reader *(*Unbox)(void *);
  int8_t (*HoldCollector)();
  void (*ReleaseCollector)(int8_t);
  mutable std::atomic<Reader *> Read = nullptr;
};
} // namespace

static const Julia *findJulia() {
  std::vector<std::string> Paths = loadedPaths("/libjulia-internal");
  void *Internal =
      Paths.empty() ? nullptr : dlopen(Paths[0].c_str(), RTLD_LAZY);
  auto Found = std::make_unique<Julia>();
  return Internal &&
                 resolve(RTLD_DEFAULT, "jl_get_pgcstack",
                         Found->TaskOfThread) &&
                 resolve(RTLD_DEFAULT, "jl_eval_string", Found->Evaluate) &&
                 resolve(RTLD_DEFAULT, "jl_unbox_voidpointer", Found->Unbox) &&
                 resolve(Internal, "jl_gc_unsafe_enter",
                         Found->HoldCollector) &&
                 resolve(Internal, "jl_gc_unsafe_leave",
                         Found->ReleaseCollector)
             ? Found.release()
             : nullptr;
}

const Language *launchcheck::julia() { return findOnce<findJulia>(); }
