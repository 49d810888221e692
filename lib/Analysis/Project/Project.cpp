//===- Project.cpp - Following values across files ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Project.h"
#include "Project/OtherFiles.h"

using namespace launchcheck;

Project::Project() : Others(std::make_unique<Links>()) {}
Project::~Project() = default;

Project::FileId Project::add(std::string_view Summary) {
  Suspected.clear();
  return &Others->add(summary::unpack(Summary));
}

Project::Needs Project::needs(llvm::ArrayRef<FileId> Checked) {
  // A trial shows what the judgement asks.
  for (FileId File : Checked) {
    Suspected[File] = search(File);
    for (const summary::Doubt &D : File->Doubts)
      isKeptHarmless(D, *File, *Others);
  }
  return {Others->Asked, Others->WantsAllFiles};
}

void Project::distrust(llvm::StringRef Identifier) {
  Suspected.clear();
  Others->distrust(Identifier);
}

void Project::markComplete(bool AllAreWhole) {
  Suspected.clear();
  Others->HasAllFiles = true;
  Others->AllAreWhole = AllAreWhole;
}

void Project::close() { Others->IsClosed = true; }

void Project::dropAnswered(FileId File, std::vector<Finding> &Findings) {
  using Key = std::tuple<Rule, std::string, unsigned, unsigned>;
  // Several launches may share a place, and then each must be answered.
  std::map<Key, bool> IsAnswered;
  for (const summary::Doubt &D : File->Doubts)
    IsAnswered
        .try_emplace({D.Id, D.Where.File, D.Where.Line, D.Where.Column}, true)
        .first->second &= isKeptHarmless(D, *File, *Others);
  llvm::erase_if(Findings, [&](const Finding &F) {
    return IsAnswered[{F.Id, F.Where.File, F.Where.Line, F.Where.Column}];
  });
}

std::shared_ptr<OtherFiles> Project::suspect(FileId File) {
  auto It = Suspected.find(File);
  return It == Suspected.end() ? search(File) : It->second;
}

std::shared_ptr<OtherFiles> Project::search(FileId File) {
  std::vector<Suspicion> Found = findSuspicions(*File, *Others);
  return Found.empty()
             ? nullptr
             : std::make_shared<OtherFiles>(*Others, std::move(Found));
}
