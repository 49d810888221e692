//===- Frameworks.cpp - Code that launches for its users ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Frameworks.h"
#include "launchcheck/Rules/Text.h"
#include <filesystem>

using namespace launchcheck;
namespace fs = std::filesystem;

/// These frameworks put their name before that of each file.
static constexpr std::string_view FilePrefixes[] = {"AMReX_", "KokkosExp_",
                                                    "Kokkos_"};

/// A folder of headers, and a file in it. That tells it from a checkout of the
/// same name, whose examples are users' code.
static constexpr std::pair<std::string_view, std::string_view> HeaderFolders[] =
    {{"ATen", "ATen.h"},   {"RAJA", "RAJA.hpp"},    {"c10", "macros/Macros.h"},
     {"cub", "cub.cuh"},   {"cute", "tensor.hpp"},  {"cutlass", "cutlass.h"},
     {"thrust", "copy.h"}, {"torch", "extension.h"}};

static bool isKnown(const fs::path &File) {
  for (std::string_view Prefix : FilePrefixes)
    if (startsWith(File.filename().native(), Prefix))
      return true;
  std::error_code Ignored;
  for (fs::path Folder = File.parent_path(); Folder.has_relative_path();
       Folder = Folder.parent_path())
    for (auto [Name, Landmark] : HeaderFolders)
      // A program may run where its sources are not.
      if (Folder.filename() == Name &&
          (Folder.parent_path().filename() == "include" ||
           fs::exists(Folder / Landmark, Ignored)))
        return true;
  return false;
}

std::optional<std::string> Frameworks::addFolder(std::string_view Folder) {
  std::error_code Error;
  fs::path Whole = fs::canonical(fs::path(Folder) / "", Error);
  if (Error)
    return concat("the library '", Folder,
                  "' is not a folder: ", Error.message());
  Folders.push_back(Whole / "");
  return std::nullopt;
}

bool Frameworks::hold(std::string_view File) const {
  std::error_code Ignored;
  fs::path Whole = fs::weakly_canonical(File, Ignored);
  return isKnown(Whole) ||
         std::any_of(Folders.begin(), Folders.end(),
                     [&](const std::string &Folder) {
                       return startsWith(Whole.native(), Folder);
                     });
}
