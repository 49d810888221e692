//===- Project.cpp - Following values across files ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Project.h"
#include "Project/OtherFiles.h"

using namespace launchcheck;

/// What the files so far say of one file, and what that rests on.
struct Project::Trial {
  std::vector<PossibleFault> PossibleFaults;
  /// For each doubt.
  std::vector<bool> IsAnswered;
  Links::Questions Asked;
};

Project::Project() : Others(std::make_unique<Links>()) {}
Project::~Project() = default;

Project::FileId Project::add(std::string_view Summary) {
  return &Others->add(summary::unpack(Summary));
}

const Project::Trial &Project::judge(FileId File) {
  std::unique_ptr<Trial> &Last = Trials[File];
  if (Last && Others->stillHold(Last->Asked))
    return *Last;
  Last = std::make_unique<Trial>();
  Last->Asked = Others->record([&] {
    Last->PossibleFaults = findPossibleFaults(*File, *Others);
    for (const summary::Doubt &D : File->Doubts)
      Last->IsAnswered.push_back(isKeptHarmless(D, *File, *Others));
  });
  return *Last;
}

Project::Needs Project::needs(llvm::ArrayRef<FileId> Checked) {
  for (FileId File : Checked)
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

void Project::dropAnswered(FileId File, std::vector<Finding> &Findings) {
  using Key = std::tuple<Rule, std::string, unsigned, unsigned>;
  // Several launches may share a place, and then each must be answered.
  std::map<Key, bool> IsAnswered;
  for (auto [D, IsHarmless] : llvm::zip(File->Doubts, judge(File).IsAnswered))
    IsAnswered
        .try_emplace({D.Id, D.Where.File, D.Where.Line, D.Where.Column}, true)
        .first->second &= IsHarmless;
  llvm::erase_if(Findings, [&](const Finding &F) {
    return IsAnswered[{F.Id, F.Where.File, F.Where.Line, F.Where.Column}];
  });
}

std::shared_ptr<OtherFiles> Project::valuesFor(FileId File) {
  std::vector<PossibleFault> Found = judge(File).PossibleFaults;
  return Found.empty()
             ? nullptr
             : std::make_shared<OtherFiles>(*Others, std::move(Found));
}
