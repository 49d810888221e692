//===- Toolkit.cpp - Finding the CUDA Toolkit -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Nvcc/Toolkit.h"
#include "launchcheck/Nvcc/Python.h"
#include "launchcheck/Rules/Text.h"
#include <filesystem>
#include <fstream>
#include <unistd.h>

using namespace launchcheck;
using std::filesystem::path;

static bool isReadable(const path &File) { return !access(File.c_str(), R_OK); }

static std::string variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

std::string launchcheck::findProgram(const std::string &Name) {
  if (contains(Name, "/"))
    return access(Name.c_str(), X_OK) ? "" : Name;
  std::string Folders = variable("PATH");
  for (std::string_view Folder : splitList(Folders, ':'))
    if (path Candidate = path(Folder) / Name;
        !Name.empty() && !access(Candidate.c_str(), X_OK))
      return Candidate;
  return "";
}

static path rootOf(const std::string &Program) {
  std::error_code Ignored;
  return std::filesystem::canonical(findProgram(Program), Ignored)
      .parent_path()
      .parent_path();
}

static Toolkit firstIn(std::initializer_list<path> Roots) {
  for (const path &Root : Roots)
    // conda keeps the headers in the target's folder only.
    for (const path &Folder :
         {Root, Root / "targets/x86_64-linux", Root / "targets/sbsa-linux"})
      if (!Root.empty() && isReadable(Folder / "include/cuda.h"))
        return {Folder};
  return {};
}

/// PyTorch brings NVIDIA's runtime package, but not always the compiler's
/// headers.
static Toolkit installedByPip() {
  for (const PythonEnvironment &Python : pythonEnvironments())
    for (path Folder : Python.Path)
      for (auto [Root, Compiler] :
           {std::pair("cu13", "cu13"), {"cuda_runtime", "cuda_nvcc"}})
        if (Toolkit Found = firstIn({Folder / "nvidia" / Root});
            !Found.Root.empty() &&
            isReadable(Folder / "nvidia" / Compiler / "include/crt"))
          return Found;
  return {};
}

Toolkit Toolkit::find(const std::string &Nvcc) {
  Toolkit Found = firstIn({rootOf(Nvcc), variable("CUDA_HOME"), rootOf("ptxas"),
                           "/usr/local/cuda", variable("CONDA_PREFIX")});
  if (Found.Root.empty())
    Found = installedByPip();
  return Found.Root.empty() ? firstIn({LAUNCHCHECK_CUDA_ROOT}) : Found;
}

Toolkit Toolkit::at(const std::string &Folder) {
  Toolkit Found = firstIn({Folder});
  return Found.Root.empty() ? Toolkit{Folder} : Found;
}

std::vector<std::string> Toolkit::includeFolders() const {
  std::vector<std::string> Folders;
  if (path Own = path(Root) / "";
      Own.parent_path().filename() == "cuda_runtime") {
    std::error_code Ignored;
    for (const path &Package : std::filesystem::directory_iterator(
             Own.parent_path().parent_path(), Ignored))
      if (Package.filename() != "cuda_runtime" &&
          Package.filename() != "cu13" && isReadable(Package / "include"))
        Folders.push_back(Package / "include");
    std::sort(Folders.begin(), Folders.end());
  }
  if (std::string Cccl = ccclFolder(); !Cccl.empty())
    Folders.push_back(Cccl);
  Folders.push_back(Root + "/include");
  return Folders;
}

std::string Toolkit::ccclFolder() const {
  std::string Folder = Root + "/include/cccl";
  return !Root.empty() && isReadable(Folder) ? Folder : "";
}

unsigned Toolkit::version() const {
  std::ifstream Header(Root + "/include/cuda.h");
  unsigned Version = 0;
  for (std::string Word, Previous; !Version && Header >> Word; Previous = Word)
    if (Previous == "#define" && Word == "CUDA_VERSION")
      Header >> Version;
  return Version;
}

std::string Toolkit::release() const {
  unsigned Number = version();
  return concat(Number / 1000, '.', Number % 1000 / 10);
}
