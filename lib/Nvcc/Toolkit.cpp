//===- Toolkit.cpp - Finding the CUDA Toolkit -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Nvcc/Toolkit.h"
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

Toolkit Toolkit::find(const std::string &Nvcc) {
  for (const path &Root :
       {rootOf(Nvcc), rootOf("ptxas"), path("/usr/local/cuda"),
        path(variable("CUDA_HOME")), path(LAUNCHCHECK_CUDA_ROOT)})
    // conda keeps the headers in the target's folder only.
    for (const path &Folder :
         {Root, Root / "targets/x86_64-linux", Root / "targets/sbsa-linux"})
      if (!Root.empty() && isReadable(Folder / "include/cuda.h"))
        return {Folder};
  return {};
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
