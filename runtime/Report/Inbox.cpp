//===- Inbox.cpp - Findings that wait for the Python package --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Inbox.h"
#include "Driver/Lock.h"
#include "Report/Environment.h"
#include "launchcheck/Formats/Results.h"
#include <filesystem>
#include <thread>
#include <unistd.h>
#include <utility>

using namespace launchcheck;

void Inbox::open(bool Judges) {
  IsJudged = Judges;
  IsOpen = true;
}

void Inbox::close() { IsOpen = IsJudged = false; }

const char *Inbox::parentsLog() const {
  const char *Path = std::getenv(environment::Judge);
  // The file is gone if the process has outlived its judge.
  return Path && !IsJudged && !access(Path, F_OK) ? Path : nullptr;
}

bool Inbox::merge(Item New) {
  const Finding &F = New.Found;
  auto [It, IsNew] = Indices.try_emplace(
      {formatPlace(F.Where), F.Id, F.Kernel, F.Level == Severity::Error},
      Waiting.Items.size());
  if (IsNew) {
    Waiting.Items.push_back(std::move(New));
  } else {
    New.Launches += Waiting.Items[It->second].Launches;
    Waiting.Items[It->second] = std::move(New);
  }
  HasItems = true;
  return IsNew;
}

bool Inbox::add(Item New) {
  Lock Guard;
  return merge(std::move(New));
}

void Inbox::addWarning(const std::string &Message) {
  Lock Guard;
  Waiting.Warnings.push_back(Message);
}

void Inbox::mergeFromChildren() {
  std::error_code Error;
  const char *Log = IsJudged ? std::getenv(environment::Judge) : nullptr;
  if (!Log || !std::filesystem::file_size(Log, Error) || Error)
    return;
  Results Left;
  if (Failure F = updateFile(Log, [&](std::string &Text) {
        Text.clear();
        return Left.readAny(Log);
      }))
    Waiting.Warnings.push_back(*F);
  for (Finding &F : Left.Findings)
    merge({std::move(F), Place()});
}

Inbox::Contents Inbox::take() {
  Lock Guard;
  mergeFromChildren();
  HasItems = false;
  Indices.clear();
  return std::exchange(Waiting, {});
}

bool Inbox::printLater(const Finding &F) {
  constexpr std::chrono::seconds Patience(1);
  Lock Guard;
  // A pool's worker leaves by _exit.
  if (IsForked)
    return false;
  Unprinted[++Tickets] = formatFinding(F, /*Colour=*/false);
  std::thread([this, Patience, Ticket = Tickets] {
    std::this_thread::sleep_for(Patience);
    Lock Guard;
    if (auto Entry = Unprinted.extract(Ticket))
      std::fputs(Entry.mapped().c_str(), stderr);
  }).detach();
  return true;
}

std::vector<std::string> Inbox::takeUnprinted() {
  Lock Guard;
  std::vector<std::string> Texts;
  for (auto &[Ticket, Text] : std::exchange(Unprinted, {}))
    Texts.push_back(std::move(Text));
  return Texts;
}

void Inbox::printNow() {
  for (const std::string &Text : takeUnprinted())
    std::fputs(Text.c_str(), stderr);
}

void Inbox::afterFork() {
  IsForked = true;
  IsJudged = false;
  Indices.clear();
  Waiting = {};
  Unprinted.clear();
}
