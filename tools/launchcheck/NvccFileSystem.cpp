//===- NvccFileSystem.cpp - Files, as Clang must see them for nvcc --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NvccFileSystem.h"
#include "../Installation.h"
#include "Database.h"
#include "Reads.h"
#include "launchcheck/Rules/Text.h"

using namespace llvm;
using namespace launchcheck;

/// The length of three of \p Mark at the start of \p Text, blanks between them
/// included, or 0.
static size_t chevronLength(StringRef Text, StringRef Mark) {
  StringRef Rest = Text;
  for (int I = 0; I < 3; ++I)
    if (Rest = Rest.ltrim(" \t"); !Rest.consume_front(Mark))
      return 0;
  return Text.size() - Rest.size();
}

/// Some editors write "k << <1, 2 >> >()", which nvcc accepts. Returns the text
/// closed up, or nothing if it has no such launch.
static std::string closeChevrons(StringRef Text) {
  std::string Changed;
  auto Close = [&](size_t Start, size_t Length) {
    if (Length == 3)
      return;
    if (Changed.empty())
      Changed = Text;
    Changed.replace(Start, Length, Length, ' ')
        .replace(Start, 3, 3, Text[Start]);
  };
  for (size_t Open = 0; (Open = Text.find('<', Open)) != Text.npos; ++Open) {
    size_t Length = chevronLength(Text.substr(Open), "<");
    if (!Length || Text.take_front(Open).rtrim().ends_with("operator"))
      continue;
    size_t End = Open + Length;
    for (; End < Text.size() && Text[End] != ';'; ++End)
      if (size_t Last =
              Text[End] == '>' ? chevronLength(Text.substr(End), ">") : 0;
          Last && Text.substr(End + Last).ltrim().starts_with("(")) {
        Close(Open, Length);
        Close(End, Last);
        break;
      }
    Open = End;
  }
  return Changed;
}

/// cuRAND declares two of Clang's built-in variables with other types.
static std::string hideIndexDeclarations(StringRef Text) {
  std::string Changed = Text.str();
  for (StringRef Line :
       {"extern const dim3 blockDim;", "extern const uint3 threadIdx;"})
    if (size_t At = Text.find(Line); At != Text.npos)
      Changed.replace(At, Line.size(), Line.size(), ' ');
  return Changed;
}

static std::string mend(StringRef Path, StringRef Text) {
  return Path.ends_with("/curand_mtgp32_kernel.h") ? hideIndexDeclarations(Text)
                                                   : closeChevrons(Text);
}

IntrusiveRefCntPtr<vfs::FileSystem>
launchcheck::nvccFileSystem(const std::string &CudaRoot) {
  // The prelude includes these by quoted names, so it looks beside itself
  // first.
  std::string Prelude = resourceFolder() + "/include/",
              Ours = installed(CompatFolder);
  std::vector<std::pair<std::string, std::string>> Aliases{
      {Prelude + "cuda.h", Ours + "/prelude/cuda.h"},
      {Prelude + "curand_mtgp32_kernel.h",
       Ours + "/prelude/curand_mtgp32_kernel.h"}};
  for (const char *Name : {"cuda_runtime.h", "device_atomic_functions.h",
                           "driver_types.h", "host_config.h", "host_defines.h"})
    Aliases.emplace_back(Prelude + Name, concat(CudaRoot, "/include/", Name));
  return vfs::RedirectingFileSystem::create(Aliases, /*UseExternalNames=*/true,
                                            notedFileSystem(mend));
}
