//===- Torch.cpp - The flags of a PyTorch extension -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Torch.h"
#include "../Installation.h"
#include "Database.h"
#include "launchcheck/Nvcc/Python.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace launchcheck;

static constexpr const char *ApiFolder = "/include/torch/csrc/api/include";

bool launchcheck::isTorchHeader(StringRef Name) {
  return is_contained(
      {"ATen", "Python.h", "THC", "c10", "caffe2", "pybind11", "torch"},
      Name.split('/').first);
}

/// Calls \p Use with the groups of each match that is outside a comment line.
static void forEachMatch(StringRef Script, StringRef Pattern,
                         function_ref<void(ArrayRef<StringRef>)> Use) {
  Regex Wanted(Pattern);
  SmallVector<StringRef> Groups;
  for (StringRef Line : split(Script, '\n'))
    for (Line = Line.split('#').first; Wanted.match(Line, &Groups);
         Line = Line.substr(Groups[0].end() - Line.begin()))
      Use(Groups);
}

static void addOnce(std::vector<std::string> &Flags, const std::string &Flag) {
  if (!is_contained(Flags, Flag))
    Flags.push_back(Flag);
}

static std::vector<std::string> flagsOf(const std::string &Torch,
                                        const PythonEnvironment &Python) {
  std::string Script;
  if (readFile(Torch + "/utils/cpp_extension.py", Script))
    return {};
  std::vector<std::string> Flags;
  forEachMatch(Script, "['\"](-std=c\\+\\+[0-9]+)['\"]",
               [&](ArrayRef<StringRef> Groups) { Flags = {Groups[1].str()}; });
  forEachMatch(
      StringRef(Script).split("COMMON_NVCC_FLAGS =").second.split(']').first,
      "['\"](-[^'\"]+)['\"]",
      [&](ArrayRef<StringRef> Groups) { Flags.push_back(Groups[1].str()); });
  Flags.insert(Flags.end(),
               {"--extended-lambda", "-DTORCH_API_INCLUDE_EXTENSION_H",
                "-DTORCH_EXTENSION_NAME=extension"});
  Flags.insert(Flags.end(), {"-isystem", Python.Headers});
  // conda keeps them with the headers of all its packages.
  for (const auto &[Flag, Base] :
       {std::pair("-isystem", Torch), {"-idirafter", Python.Prefix}})
    if (sys::fs::exists(Base + "/include/ATen"))
      Flags.insert(Flags.end(),
                   {Flag, Base + "/include", Flag, Base + ApiFolder});
  Flags.insert(Flags.end(), {"-idirafter", installed(CompatFolder) + "/torch"});
  return Flags;
}

bool launchcheck::hasTorchFolders(ArrayRef<std::string> Flags) {
  return any_of(Flags,
                [](StringRef Flag) { return Flag.ends_with(ApiFolder); });
}

std::vector<std::string> launchcheck::torchFlags() {
  for (const PythonEnvironment &Python : pythonEnvironments())
    for (const std::string &Folder : Python.Path)
      if (sys::fs::exists(Folder + "/torch/utils/cpp_extension.py"))
        return flagsOf(Folder + "/torch", Python);
  return {};
}

SetupFlags launchcheck::readSetupScript(const std::string &Path) {
  std::string Script;
  SetupFlags Found;
  // With no script, the variable may still name the targets.
  (void)readFile(Path, Script);
  forEachMatch(Script, "['\"](-[DU][A-Za-z0-9_]+(=[0-9]+)?)['\"]",
               [&](ArrayRef<StringRef> Groups) {
                 addOnce(Groups[1].contains("CUDA") ? Found.Macros
                                                    : Found.OtherMacros,
                         Groups[1].str());
               });
  forEachMatch(Script,
               "\\(['\"]([A-Z0-9_]*CUDA[A-Z0-9_]*)['\"], *None\\)\\]?[],)]",
               [&](ArrayRef<StringRef> Groups) {
                 addOnce(Found.Macros, "-D" + Groups[1].str());
               });
  forEachMatch(Script, "arch=compute_[0-9]+[af]?,code=(sm|compute)_[0-9]+[af]?",
               [&](ArrayRef<StringRef> Groups) {
                 addOnce(Found.Targets, "-gencode=" + Groups[0].str());
               });
  if (Found.Targets.empty())
    forEachMatch(std::getenv("TORCH_CUDA_ARCH_LIST"), "([0-9]+)\\.([0-9][af]?)",
                 [&](ArrayRef<StringRef> Groups) {
                   std::string Number = (Groups[1] + Groups[2]).str();
                   addOnce(Found.Targets, concat("-gencode=arch=compute_",
                                                 Number, ",code=sm_", Number));
                 });
  return Found;
}
