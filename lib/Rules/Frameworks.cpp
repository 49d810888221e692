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

bool Frameworks::isKnown(std::string_view Path) {
  fs::path File(Path);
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
           Folder.parent_path().filename() == "cccl" ||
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

/// Debug information may name a file from the folder of its build, which is not
/// known. It has to be one of those above the library, or beside them.
static bool leadsInto(const fs::path &Relative, const std::string &Library) {
  fs::path Rest;
  for (const fs::path &Part : Relative.lexically_normal())
    if (Part != "..")
      Rest /= Part;
  std::error_code Ignored;
  for (fs::path Base = fs::path(Library).parent_path();
       Base.has_relative_path();) {
    Base = Base.parent_path();
    if (fs::path Whole = Base / Rest;
        startsWith(Whole.native(), Library) && fs::exists(Whole, Ignored))
      return true;
  }
  return false;
}

bool Frameworks::hold(std::string_view File) const {
  std::error_code Ignored;
  fs::path Whole = fs::weakly_canonical(File, Ignored);
  // An installer may fill a package with links to its cache.
  return containsAny(fs::absolute(File, Ignored).native(),
                     {"/site-packages/", "/dist-packages/"}) ||
         isKnown(Whole.native()) ||
         std::any_of(
             Folders.begin(), Folders.end(), [&](const std::string &Folder) {
               return startsWith(Whole.native(), Folder) ||
                      (!startsWith(File, "/") && leadsInto(File, Folder));
             });
}
