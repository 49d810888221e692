//===- Python.cpp - The Python environments at hand -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Nvcc/Python.h"
#include "launchcheck/Formats/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <set>
#include <unistd.h>

using namespace llvm;
using namespace launchcheck;

/// The working folder comes first on its path, and none of the project may run.
static constexpr const char *Question = R"(import sys
sys.path[:] = [folder for folder in sys.path if folder]
import sysconfig
print(sys.base_prefix, sysconfig.get_path("include"), *sys.path, sep="\0", end=""))";

static std::vector<PythonEnvironment> askInterpreters() {
  std::vector<std::string> Programs{
      StringRef(std::getenv("LAUNCHCHECK_PYTHON")).str()};
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const char *Prefix = std::getenv(Variable))
      Programs.push_back(std::string(Prefix) + "/bin/python3");
  for (StringRef Folder : split(StringRef(std::getenv("PATH")), ':'))
    if (Folder.starts_with("/"))
      Programs.push_back(Folder.str() + "/python3");
  std::vector<PythonEnvironment> All;
  std::set<std::string> Asked;
  for (const std::string &Program : Programs) {
    if (!sys::fs::can_execute(Program) || !Asked.insert(Program).second)
      continue;
    std::string Answer = outputOf({Program, "-c", Question}, environ);
    auto Words = split(StringRef(Answer), '\0');
    if (std::vector<std::string> Lines(Words.begin(), Words.end());
        Lines.size() > 2)
      All.push_back({Lines[0], Lines[1], {Lines.begin() + 2, Lines.end()}});
  }
  return All;
}

const std::vector<PythonEnvironment> &launchcheck::pythonEnvironments() {
  static const std::vector<PythonEnvironment> All = askInterpreters();
  return All;
}
