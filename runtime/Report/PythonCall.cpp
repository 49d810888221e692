//===- PythonCall.cpp - What Python code has called -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/PythonCall.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

static std::string_view packageOf(const Frame &F) {
  if (F.IsPython)
    return F.pythonPackage();
  std::string_view Path = F.Module;
  if (contains(Path, "/libtorch"))
    return "torch";
  constexpr std::string_view Packages = "-packages/";
  size_t At = Path.rfind(Packages);
  if (At == Path.npos)
    return "";
  Path.remove_prefix(At + Packages.size());
  return Path.substr(0, Path.find_first_of("/."));
}

static PythonLibrary closedLibrary(std::string_view Package) {
  const char *Known = Package == "torch"            ? "PyTorch"
                      : startsWith(Package, "cupy") ? "CuPy"
                      : startsWith(Package, "jax")  ? "JAX"
                                                    : nullptr;
  return {PythonLibrary::Closed, std::string(Known ? Known : Package),
          /*Raises=*/Known != nullptr};
}

static std::string_view torchOperation(const std::vector<Frame> &Inner) {
  constexpr std::string_view Operations = "at::_ops::";
  for (auto F = Inner.rbegin(); F != Inner.rend(); ++F)
    if (std::string_view Name = F->Function; startsWith(Name, Operations)) {
      Name.remove_prefix(Operations.size());
      return Name.substr(0, Name.find("::"));
    }
  return "";
}

/// torch.compile launches a Triton kernel that it was given as it does its own,
/// whose names have a prefix.
static bool isCompiledTritonCall(const std::vector<Frame> &Inner,
                                 std::string_view Symbol) {
  return !startsWith(Symbol, "triton_") && torchOperation(Inner).empty() &&
         std::any_of(Inner.begin(), Inner.end(), [](const Frame &F) {
           return F.PythonModule == "torch._inductor.runtime.triton_heuristics";
         });
}

PythonLibrary launchcheck::libraryOf(const std::vector<Frame> &Inner,
                                     std::string_view Symbol, UserCode &Users) {
  if (Inner.empty())
    return {};
  const Frame &Called = Inner.back();
  std::string_view Package = packageOf(Called);
  if (Package == "triton" || isCompiledTritonCall(Inner, Symbol))
    return {PythonLibrary::Triton, "Triton", /*Raises=*/true};
  if (Package == "numba" || Package == "numba_cuda")
    return {PythonLibrary::Numba, "Numba", /*Raises=*/true};
  if (startsWith(Called.PythonModule, "cupyx.jit") ||
      contains(Called.Module, "/cupy/_core/raw."))
    return {PythonLibrary::CuPy, "CuPy", /*Raises=*/true};
  // The user's own extension made the launch, or a binding of CUDA's did.
  if ((!Inner.front().IsPython && Users.mayHold(Inner.front())) ||
      Package.empty() || Package == "cuda" || Package == "pycuda")
    return {};
  // Another package's operator is called through PyTorch too.
  if (std::string_view Launcher = packageOf(Inner.front());
      Package == "torch" && !Inner.front().IsPython && !Launcher.empty() &&
      Launcher != "nvidia")
    Package = Launcher;
  return closedLibrary(Package);
}

std::string launchcheck::describeTorchWork(const std::vector<Frame> &Inner) {
  std::string Text;
  auto Add = [&](const auto &...Parts) {
    Text += concat(Text.empty() ? "" : ", ", Parts...);
  };
  if (std::string_view Operation = torchOperation(Inner); !Operation.empty())
    Add("in aten::", Operation);
  if (auto Compiled = std::find_if(Inner.begin(), Inner.end(),
                                   [](const Frame &F) { return F.IsCompiled; });
      Compiled != Inner.end())
    Add("in what torch.compile made of '", Compiled->Function, "'");
  if (!Inner.empty() && isInBackwardPass())
    Add("during the backward pass");
  return Text;
}
