//===- Images.h - The code that a program has loaded ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loading only notes where an image is. It is read when a launch needs a twin,
// or another target's registers.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_JIT_IMAGES_H
#define LAUNCHCHECK_RUNTIME_REPAIR_JIT_IMAGES_H

#include "Driver/Facts.h"
#include "launchcheck/Ptx/Program.h"
#include <list>
#include <map>
#include <memory>

namespace launchcheck {

struct Image {
  /// As ptx::Program takes them.
  std::vector<std::string_view> Parts;
  /// Holds the parts that the program may free.
  std::list<std::string> Copies;
  /// What the driver's compiler was told, in the words of ptxas.
  std::string Options;
  /// Why none of its kernels can have a twin, if none can.
  Failure Obstacle;
  /// Whether the program has asked its library for a kernel or a module.
  bool IsUsed = false;

  struct Twin {
    CUmodule Module = nullptr;
    CUfunction Function = nullptr;
    /// Set if there is no function.
    std::string Problem;
  };

  /// One kernel, in one context.
  struct Entry {
    /// Whether the plugin has dealt with it. Unset until that is asked.
    std::optional<bool> IsBuiltForRepair;
    bool IsRead = false;
    Failure Refusal;
    ptx::Kernel Code;
    /// By the block that each is compiled for, or 0 for the plain one.
    std::map<uint32_t, Twin> Twins;
    /// Why the last twin that was asked for could not be loaded.
    std::string Setback;
    /// The last shape that its code was asked about, and the answer.
    std::pair<Extent, Extent> LastShape = {};
    Failure ShapeRefusal;
  };

  /// The Turn to compile a twin.
  pid_t Compiling = 0;
  /// By the device's capability, and then the code's.
  std::map<std::pair<unsigned, unsigned>, ptx::Program> Programs;
  /// By a capability, and then the symbol.
  std::map<unsigned, std::map<std::string, uint32_t>> Registers;
  /// By the context's id, and then the symbol.
  std::map<std::pair<uint64_t, std::string>, Entry> Kernels;
};

/// \p Code is null if the image is not kept. A handle may be that of an earlier
/// module, which went with its context.
void noteModule(CUmodule Module, std::shared_ptr<Image> Code);
void noteLibrary(CUlibrary Library, std::shared_ptr<Image> Code);
void noteLibraryUse(CUlibrary Library);
/// Forgets a module or a library that is gone, and unloads its twins.
void noteUnload(void *Handle);

/// Null if its module was not seen to load.
std::shared_ptr<Image> imageOf(const Facts &Kernel);

/// In the kernel's machine code for that capability, or 0 if there is none.
uint32_t registersOn(const Facts &Kernel, unsigned Capability);

/// Compiles \p Code, which is that of \p Kernel, into the current context. This
/// fills in the recipe's addresses.
Image::Twin compileTwin(const Facts &Kernel, const ptx::Kernel &Code,
                        ptx::TwinRecipe Recipe);

/// The options of a load as ptxas would spell them. Fails at one that a twin
/// cannot follow.
[[nodiscard]] Failure spellJitOptions(unsigned Count, const CUjit_option *Names,
                                      void *const *Values, std::string &Out);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_JIT_IMAGES_H
