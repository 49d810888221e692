//===- KernelNames.cpp - What users call a framework's kernel -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/KernelNames.h"
#include "NameParts.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"

using namespace launchcheck;

/// Of template arguments, in characters.
static constexpr size_t LongestArguments = 30;

static bool isFrameworkNamespace(std::string_view Name) {
  return isOneOf(
      Name, "Kokkos RAJA amrex at c10 camp cub cuda cute cutlass thrust torch");
}

static bool isUsersType(const QualifiedName &Type) {
  std::string_view Outermost = Type.front().Name;
  return !isFrameworkNamespace(Outermost) && Outermost != "std" &&
         !startsWith(Outermost, "__");
}

/// PyTorch's users write no kernel, and know an operator's by its functor.
static bool isTorchOperator(const QualifiedName &Type) {
  return Type.front().Name == "at" &&
         std::none_of(Type.begin(), Type.end(), [](const Scope &Each) {
           return startsWith(Each.Name, "gpu_") ||
                  isOneOf(Each.Name,
                          "AUnaryFunctor Array BUnaryFunctor BinaryFunctor "
                          "ReduceOp TensorListMetadata "
                          "distribution_nullary_kernel func_wrapper_t memory");
         });
}

/// The scopes that a user would write, with no template arguments.
static std::string spelledName(const QualifiedName &Whole) {
  std::string Text;
  for (const Scope &Each : Whole)
    if (!Each.lambdaNumber() && Each.Name != "(anonymous namespace)" &&
        !isOneOf(Each.Name, "detail operator"))
      Text += concat(Text.empty() ? "" : "::", Each.Name);
  return Text;
}

static std::string describeType(QualifiedName Type) {
  std::optional<unsigned> Lambda = Type.back().lambdaNumber();
  while (Type.size() > 1 &&
         (Type.back().lambdaNumber() || Type.back().Name == "operator"))
    Type.pop_back();
  std::string Text = Type.front().Name == "at" ? std::string(Type.back().Name)
                                               : spelledName(Type);
  if (std::string_view Arguments = Type.back().Arguments; !Arguments.empty())
    Text += concat('<', Arguments.size() > LongestArguments ? "..." : Arguments,
                   '>');
  if (!Lambda)
    return Text;
  return concat("lambda", *Lambda > 1 ? concat(" #", *Lambda) : "",
                Text.empty() ? "" : " in ", Text);
}

/// \p Loop, with \p Parts and the first few types of a kind as its arguments.
static std::string withArguments(const std::string &Loop,
                                 std::vector<std::string> Parts,
                                 const QualifiedName &Kernel,
                                 bool (*IsWanted)(const QualifiedName &),
                                 size_t MostTypes) {
  size_t Most = Parts.size() + MostTypes;
  forEachArgument(Kernel, [&](const QualifiedName &Type) {
    if (!IsWanted(Type))
      return true;
    if (std::string Text = describeType(Type);
        Parts.size() < Most &&
        std::find(Parts.begin(), Parts.end(), Text) == Parts.end())
      Parts.push_back(Text);
    return false;
  });
  std::string Text = Loop;
  for (const std::string &Part : Parts)
    Text += concat(&Part == Parts.data() ? "<" : ", ", Part);
  return Parts.empty() ? Text : Text + '>';
}

/// A functor and its work tag, or an algorithm's element and operator.
static std::string withUsersTypes(const std::string &Loop,
                                  const QualifiedName &Kernel,
                                  std::vector<std::string> Parts = {}) {
  return withArguments(Loop, std::move(Parts), Kernel, isUsersType, 2);
}

static std::optional<std::string> nameKokkos(const QualifiedName &Kernel) {
  std::vector<QualifiedName> Arguments = Kernel.back().classArguments();
  if (!startsWith(Kernel.back().Name, "cuda_parallel_launch_") ||
      Arguments.empty())
    return std::nullopt;
  const Scope &Closure = Arguments.front().back();
  std::vector<QualifiedName> FunctorAndPolicy = Closure.classArguments();
  std::vector<std::string> Policy;
  // From 5.2 on it has a closure of its own.
  if (Closure.Name == "ParallelForMDRange")
    Policy.emplace_back("MDRangePolicy");
  else if (FunctorAndPolicy.size() > 1)
    Policy.emplace_back(FunctorAndPolicy[1].back().Name);
  for (auto [Class, Loop] : {std::pair("ParallelFor", "parallel_for"),
                             {"ParallelReduce", "parallel_reduce"},
                             {"ParallelScan", "parallel_scan"}})
    if (startsWith(Closure.Name, Class))
      return withUsersTypes(concat("Kokkos::", Loop), Kernel, Policy);
  return std::nullopt;
}

static std::optional<std::string> nameRaja(const QualifiedName &Kernel) {
  for (auto [Prefix, Loop] : {std::pair("forall", "forall"),
                              {"launch_", "launch"},
                              {"CudaKernelLauncher", "kernel"}})
    if (startsWith(Kernel.back().Name, Prefix))
      return withUsersTypes(concat("RAJA::", Loop), Kernel);
  return std::nullopt;
}

/// One kernel runs every loop, and is given a lambda that the loop has made.
static std::optional<std::string> nameAmrex(const QualifiedName &Kernel) {
  std::vector<QualifiedName> Arguments = Kernel.back().classArguments();
  if (Kernel.back().Name != "launch_global" || Arguments.empty())
    return std::nullopt;
  return withUsersTypes(isUsersType(Arguments.front())
                            ? "amrex::launch_global"
                            : spelledName(Arguments.front()),
                        Kernel);
}

static std::optional<std::string> nameCutlass(const QualifiedName &Kernel) {
  std::vector<QualifiedName> Arguments = Kernel.back().classArguments();
  if (!isOneOf(Kernel.back().Name, "Kernel Kernel2 device_kernel") ||
      Arguments.empty())
    return std::nullopt;
  return spelledName(Arguments.front());
}

/// Thrust runs on CUB's kernels, or on an agent that is named for its work.
static std::string nameCub(const QualifiedName &Kernel) {
  std::vector<QualifiedName> Arguments = Kernel.back().classArguments();
  std::string_view Name = Kernel.back().Name;
  if (Name == "_kernel_agent" && !Arguments.empty())
    Name = Arguments.front().back().Name;
  else if (isOneOf(Name, "static_kernel dynamic_kernel"))
    Name = Kernel.end()[-2].Name;
  return withUsersTypes(concat(Kernel.front().Name, "::", Name), Kernel);
}

static std::optional<std::string> nameTorch(const QualifiedName &Kernel) {
  std::string_view Name = Kernel.back().Name;
  if (contains(Name, "elementwise") ||
      isOneOf(Name, "multi_tensor_apply_kernel reduce_kernel"))
    return withArguments(spelledName(Kernel), {}, Kernel, isTorchOperator, 1);
  if (Kernel.back().Arguments.size() > LongestArguments)
    return spelledName(Kernel);
  return std::nullopt;
}

std::optional<std::string>
launchcheck::frameworkKernelName(std::string_view Demangled) {
  std::string Outline = outlineSymbol(Demangled);
  if (startsWith(Demangled, "void "))
    Demangled.remove_prefix(5);
  QualifiedName Kernel = splitName(Outline.empty() ? Demangled : Outline);
  if (Kernel.size() < 2 || Kernel.back().Arguments.empty())
    return std::nullopt;
  std::string_view Framework = Kernel.front().Name;
  if (Framework == "Kokkos")
    return nameKokkos(Kernel);
  if (Framework == "RAJA")
    return nameRaja(Kernel);
  if (Framework == "amrex")
    return nameAmrex(Kernel);
  if (Framework == "cutlass")
    return nameCutlass(Kernel);
  if (Framework == "cub" || Framework == "thrust")
    return nameCub(Kernel);
  if (Framework == "at")
    return nameTorch(Kernel);
  return std::nullopt;
}

std::string launchcheck::kernelTitle(std::string_view Demangled) {
  // Numba mangles a function's module and scopes, and gives it two tags: a
  // version, and its options. A tag of C++ code stands alone.
  std::string_view Tagged = Demangled.substr(0, Demangled.find_first_of("<("));
  if (size_t Tag = Tagged.find("[abi:v");
      Tag != Tagged.npos && contains(Tagged.substr(Tag), "][abi:")) {
    std::string_view Name = Tagged.substr(0, Tag);
    return std::string(Name.substr(Name.rfind(':') + 1));
  }
  if (std::optional<std::string> Name = frameworkKernelName(Demangled))
    return *Name;
  std::string Outline = outlineSymbol(Demangled);
  return shortenName(Outline.empty() ? Demangled : Outline);
}

std::vector<uint64_t> launchcheck::tileOfBlock(std::string_view Demangled,
                                               const Extent &Block) {
  // Kokkos 4.5 to 4.7 cut the last extent to this.
  constexpr uint32_t LargestZ = 64;
  if (!startsWith(kernelTitle(Demangled), "Kokkos::parallel_for<MDRangePolicy"))
    return {};
  std::string_view Rank = Demangled.substr(
      std::min(Demangled.rfind("Kokkos::Rank<"), Demangled.size()));
  // From 5.1 on Iterate::Right reverses it, and a name does not show the
  // release.
  if (contains(Rank.substr(0, Rank.find('>') + 1), "Iterate)2>"))
    return {};
  if (startsWith(Rank, "Kokkos::Rank<2"))
    return {Block[0], Block[1]};
  if (startsWith(Rank, "Kokkos::Rank<3") && Block[2] != LargestZ)
    return {Block[0], Block[1], Block[2]};
  return {};
}

bool launchcheck::isFrameworkSymbol(std::string_view Symbol) {
  std::string Outline = outlineSymbol(Symbol);
  return isFrameworkNamespace(Outline.substr(0, Outline.find("::")));
}
