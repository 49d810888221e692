//===- Main.cpp - Clang, with LaunchCheck turned on -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Installation.h"
#include "Invocation.h"
#include "launchcheck/Formats/Subprocess.h"
#include "launchcheck/Nvcc/Toolkit.h"
#include "launchcheck/Rules/Text.h"
#include <cstring>
#include <iostream>
#include <unistd.h>

using namespace launchcheck;

static constexpr const char *Help =
    R"(launchcheck-clang++ takes the options of clang++, and these:
  --launchcheck=check|instrument|repair   what to add (default: check)
  --launchcheck-nvcc-compat               accept more of the code that nvcc does
LAUNCHCHECK_CLANG names the clang++ to run.

)";

[[noreturn]] static void fail(const std::string &Message) {
  std::cerr << "launchcheck-clang++: error: " << Message << '\n';
  std::exit(1);
}

static std::vector<char *> toArgv(std::vector<std::string> &Arguments) {
  std::vector<char *> Argv(Arguments.size() + 1);
  std::transform(Arguments.begin(), Arguments.end(), Argv.begin(),
                 [](std::string &Argument) { return Argument.data(); });
  return Argv;
}

static std::string versionOf(const std::string &Compiler) {
  std::string Text = outputOf({Compiler, "--version"}, environ);
  return Text.substr(0, Text.find('\n'));
}

static std::string findClang() {
  const char *Chosen = std::getenv("LAUNCHCHECK_CLANG");
  if (!Chosen && !findProgram(LAUNCHCHECK_CLANG).empty())
    return LAUNCHCHECK_CLANG;
  std::string Name = Chosen ? Chosen : "clang++-" LAUNCHCHECK_LLVM_MAJOR,
              Path = findProgram(Name);
  if (Path.empty())
    fail(concat("cannot find '", Name,
                "'; set LAUNCHCHECK_CLANG to the clang++ of "
                "Clang " LAUNCHCHECK_LLVM_MAJOR));
  if (std::string Version = versionOf(Path);
      !contains(Version, "clang version " LAUNCHCHECK_LLVM_MAJOR "."))
    fail(concat("the plugin is for Clang " LAUNCHCHECK_LLVM_MAJOR ", and '",
                Path, "' is ", Version));
  return Path;
}

int main(int Argc, char **Argv) {
  std::vector<std::string> Ours{"--start-no-unused-arguments",
                                "-fplugin=" + installed("lib/LaunchCheck.so"),
                                "-Wno-unknown-cuda-version"};
  auto Add = [&](std::initializer_list<std::string> Flags) {
    Ours.insert(Ours.end(), Flags);
  };
  std::string Mode = "check";
  std::vector<std::string> ForClang;
  for (std::string_view Argument :
       std::vector<std::string_view>(Argv + 1, Argv + Argc)) {
    if (startsWith(Argument, "--launchcheck="))
      Mode = Argument.substr(Argument.find('=') + 1);
    else if (Argument == "--launchcheck-nvcc-compat")
      Add({"-include", installed("share/launchcheck/compat/nvcc_compat.h")});
    else
      ForClang.emplace_back(Argument);
  }
  Invocation Command = readInvocation(ForClang);
  if (Command.AsksForHelp)
    std::cout << Help << std::flush;
  // A capped twin spills by design.
  if (Command.WarnsOfSpills)
    Add({"-fplugin-arg-launchcheck-no-capped-twins"});
  if (Mode == "instrument" || Mode == "repair")
    Add({"-fplugin-arg-launchcheck-" + Mode});
  else if (Mode != "check")
    fail(concat(
        "'", Mode,
        "' is not a mode: --launchcheck= takes check, instrument or repair"));
  Toolkit Cuda =
      Command.CudaPath.empty() ? Toolkit::find() : Toolkit{Command.CudaPath};
  if (!Cuda.Root.empty())
    Add({"--cuda-path=" + Cuda.Root});
  if (std::string Cccl = Cuda.ccclFolder(); !Cccl.empty())
    Add({"-isystem", Cccl});
  if (!Cuda.Root.empty() &&
      access((Cuda.Root + "/include/curand.h").c_str(), R_OK))
    Add({"-idirafter", installed("share/launchcheck/compat/prelude")});
  // The linker takes nothing from the archive unless an object is instrumented.
  if (Command.Links)
    Add({"-Xlinker", installed("lib/liblaunchcheck_rt.a"),
         "-Wl,--export-dynamic-symbol=__launchcheck_services",
         "-Wl,--push-state,--as-needed,-lstdc++,--pop-state"});
  Add({"--end-no-unused-arguments"});
  std::vector<std::string> &Arguments = Command.Arguments;
  Arguments.insert(Arguments.begin(), findClang());
  if (Command.TakesMoreOptions)
    Arguments.insert(Arguments.end(), Ours.begin(), Ours.end());
  execv(Arguments[0].c_str(), toArgv(Arguments).data());
  fail(concat("cannot run '", Arguments[0], "': ", std::strerror(errno)));
}
