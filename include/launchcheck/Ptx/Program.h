//===- Program.h - Twins from a program's PTX -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin is a module of its own, which holds a kernel and all that it calls. It
// has the same contract as one from Clang: see Rules/TwinShape.h.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_PTX_PROGRAM_H
#define LAUNCHCHECK_PTX_PROGRAM_H

#include "launchcheck/Ptx/Image.h"
#include "launchcheck/Rules/Launch.h"
#include "launchcheck/Twin/Meaning.h"
#include <memory>
#include <set>

namespace launchcheck::ptx {

/// What ptxas was told, as far as a twin has to follow it.
struct AssemblerOptions {
  std::optional<unsigned> OptimizationLevel;
  std::optional<unsigned> MaxRegisters;
  /// Whether a load that does not say is cached in L1.
  std::optional<bool> CachesInL1;
  bool Contracts = true;

  /// Fails at an option that is not known to leave the meaning alone.
  [[nodiscard]] Failure parse(std::string_view Text);
};

struct TwinRecipe {
  std::string Name;
  /// Of the kernel's own variables, in the order of Kernel::Variables.
  std::vector<uint64_t> Addresses;
  /// If either is set, it replaces the kernel's own bound and limit.
  std::optional<uint32_t> MaxThreads, MaxRegisters;
  /// If set, the newest version of PTX that the driver compiles, such as 90.
  std::optional<unsigned> NewestVersion;
  /// The kernel is a twin from Clang, and is only to be compiled again.
  bool HasShape = false;
};

struct Reach;

/// A kernel that can have a twin. It lives no longer than its Program.
struct Kernel {
  /// Its Refusal is empty.
  Judgement Verdict;
  /// The most threads that it was compiled for.
  std::optional<uint32_t> Bound;
  /// The only block that it was compiled for.
  std::optional<Extent> RequiredBlock;
  AssemblerOptions Options;
  /// Those in global and constant memory, which a twin has to share with it.
  std::vector<std::string> Variables;
  std::shared_ptr<const Reach> Code;

  /// Why its PTX may not mean what its source does, in a launch that is beyond
  /// the hardware's limits or its own bound.
  [[nodiscard]] Failure checkShape(const Launch &L);
  std::string writeTwin(const TwinRecipe &Recipe) const;

  /// The greatest grid and block of each class of shapes that was found sound.
  std::set<std::pair<Extent, Extent>> SoundClasses;
};

class Linker;

/// The PTX of one loaded image. It is not safe for threads.
class Program {
public:
  /// \p Images are as wrappedImages gives them.
  Program(const std::vector<std::string_view> &Images, Target For);
  ~Program();

  /// Fails with why the kernel can have no twin, and what would give it one.
  [[nodiscard]] Failure findKernel(std::string_view Symbol, Kernel &Out);

private:
  std::unique_ptr<Linker> Names;
};

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_PTX_PROGRAM_H
