//===- Project.cpp - Following values across files ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Project.h"
#include "Project/OtherFiles.h"
#include "Project/Review.h"
#include "launchcheck/Formats/Packing.h"

using namespace launchcheck;

struct Project::Checked {
  std::vector<Advice> Advised;
  std::vector<InputRange> Declared;

  /// What the files so far say of it, and what that rests on.
  /// \{
  std::vector<PossibleFault> PossibleFaults{};
  Review Reviewed{};
  /// It launches a kernel whose footprint another file has.
  bool NeedsFootprints = false;
  std::optional<Links::Questions> Asked{};
  /// \}
};

Project::Project() : Others(std::make_unique<Links>()) {}
Project::~Project() = default;

Project::FileId Project::add(std::string_view Summary) {
  return &Others->add(unpack<summary::File>(Summary));
}

void Project::check(FileId File, std::vector<Advice> Advised,
                    std::vector<InputRange> Declared) {
  Files[File] = std::make_unique<Checked>(
      Checked{std::move(Advised), std::move(Declared)});
}

const Project::Checked &Project::judge(FileId File) {
  Checked &Own = *Files[File];
  if (!Own.Asked || !Others->stillHold(*Own.Asked))
    Own.Asked = Others->record([&] {
      Own.PossibleFaults = findPossibleFaults(*File, *Others);
      Own.NeedsFootprints =
          llvm::count_if(File->Launched, [&](const std::string &Kernel) {
            return Others->footprintOf(Kernel);
          });
      Own.Reviewed = review(Own.Advised, *File, *Others, Own.Declared);
    });
  return Own;
}

Project::Needs Project::needs() {
  for (FileId File : Files.keys())
    judge(File);
  return {Others->Asked, Others->WantsAllFiles};
}

void Project::distrust(llvm::StringRef Identifier) {
  Others->distrust(Identifier);
}

void Project::markComplete(bool AllAreWhole) {
  Others->markComplete(AllAreWhole);
}

void Project::close() { Others->IsClosed = true; }

void Project::addAdvice(FileId File, std::vector<Advice> &Advised,
                        std::vector<Note> &Unjudged) {
  const Review &Reviewed = judge(File).Reviewed;
  llvm::append_range(Advised, Reviewed.Kept);
  llvm::append_range(Unjudged, Reviewed.Unjudged);
}

std::shared_ptr<OtherFiles> Project::valuesFor(FileId File) {
  std::vector<PossibleFault> Found = judge(File).PossibleFaults;
  return Found.empty() && !judge(File).NeedsFootprints
             ? nullptr
             : std::make_shared<OtherFiles>(*Others, std::move(Found));
}
