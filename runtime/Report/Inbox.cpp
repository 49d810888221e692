//===- Inbox.cpp - Findings that wait for the Python package --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report/Inbox.h"
#include "Driver/Lock.h"
#include <utility>

using namespace launchcheck;

void Inbox::open(void (*Wake)(), bool Judges) {
  Waker = Wake;
  IsJudged = Judges;
  IsOpen = true;
}

void Inbox::close() {
  IsOpen = IsJudged = false;
  Waker = nullptr;
}

bool Inbox::addRepeat(const Key &Which) {
  Lock Guard;
  auto It = Indices.find(Which);
  if (It != Indices.end())
    ++Waiting.Items[It->second].Launches;
  return It != Indices.end();
}

void Inbox::add(const Key &Which, Item New) {
  Lock Guard;
  Indices[Which] = Waiting.Items.size();
  Waiting.Items.push_back(std::move(New));
}

void Inbox::addWarning(const std::string &Message) {
  Lock Guard;
  Waiting.Warnings.push_back(Message);
}

void Inbox::wakeReader() const {
  if (void (*Wake)() = Waker)
    Wake();
}

Inbox::Contents Inbox::take() {
  Lock Guard;
  Indices.clear();
  return std::exchange(Waiting, {});
}

void Inbox::afterFork() {
  IsJudged = false;
  Indices.clear();
  Waiting = {};
}
