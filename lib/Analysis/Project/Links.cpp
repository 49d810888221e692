//===- Links.cpp - The summaries, by symbol -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Links.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using llvm::StringRef;

/// Two files may have internal symbols that are alike.
static std::string keyOf(const summary::File *File, StringRef Symbol) {
  return Symbol.starts_with(":") ? concat(File, Symbol.str()) : Symbol.str();
}

Links::Entry &Links::change(StringRef Symbol) {
  Entry &E = Entries[Symbol];
  E.LastChange = ++Now;
  return E;
}

void Links::distrust(StringRef Identifier) {
  if (Distrusted.insert(Identifier).second)
    for (auto &[Symbol, E] : Entries)
      if (E.Identifier == Identifier)
        change(Symbol);
}

void Links::markComplete(bool AreWhole) {
  if (!HasAllFiles || AllAreWhole != AreWhole)
    LastChangeOfAll = ++Now;
  HasAllFiles = true;
  AllAreWhole = AreWhole;
}

Links::Questions Links::record(llvm::function_ref<void()> Work) {
  Recorded = {{}, false, Now};
  Work();
  return std::exchange(Recorded, {});
}

bool Links::stillHold(const Questions &Earlier) const {
  return (!Earlier.AreAboutAllFiles || LastChangeOfAll <= Earlier.Time) &&
         llvm::all_of(Earlier.Symbols.keys(), [&](StringRef Symbol) {
           auto It = Entries.find(Symbol);
           return It == Entries.end() || It->second.LastChange <= Earlier.Time;
         });
}

const summary::File &Links::add(summary::File New) {
  const summary::File &F = Files.emplace_back(std::move(New));
  for (const auto &[Symbol, Identifier] : F.Identifiers)
    Entries[Symbol].Identifier = Identifier;
  for (const summary::Definition &D : F.Definitions)
    change(D.Symbol).Definitions.push_back({&F, &D});
  for (const auto &[Symbol, Kernel] : F.Footprints)
    change(Symbol).Footprints.push_back(&Kernel);
  std::vector<bool> IsRepeat;
  IsRepeat.reserve(F.Functions.size());
  for (const summary::Function &Each : F.Functions)
    IsRepeat.push_back(Each.IsMerged && !Merged.insert(Each.Symbol).second);
  for (const summary::Call &C : F.Calls)
    if (C.IsDirect && (!IsRepeat[C.Caller] || startsWith(C.Callee, ":")))
      change(keyOf(&F, C.Callee)).Calls.push_back({&F, &C});
  for (const std::string &Symbol : F.Unaccounted)
    change(keyOf(&F, Symbol)).IsUnaccounted = true;
  for (const auto &[Symbol, Bytes] : F.OptIns) {
    uint64_t &Largest = change(keyOf(&F, Symbol)).LargestOptIn;
    Largest = std::max(Largest, Bytes);
  }
  return F;
}

const Links::Entry *Links::ask(StringRef Symbol) {
  auto It = Entries.find(Symbol);
  // No further file changes this answer.
  if (Symbol == "main" ||
      (It != Entries.end() && It->second.Definitions.size() > 1))
    return nullptr;
  Recorded.Symbols.insert(Symbol);
  if (It == Entries.end())
    return nullptr;
  const std::string &Identifier = It->second.Identifier;
  if (!Identifier.empty() && !IsClosed)
    Asked.insert(Identifier);
  return Identifier.empty() || Asked.contains(Identifier) ? &It->second
                                                          : nullptr;
}

bool Links::seesEverything() {
  // Without a main, the rest of the program is not in the database.
  auto Main = Entries.find("main");
  bool HasMain = Main != Entries.end() && !Main->second.Definitions.empty();
  if (!HasMain) {
    Asked.insert("main");
    Recorded.Symbols.insert("main");
  }
  return hasReadAllFiles() && AllAreWhole && HasMain;
}

std::optional<InFile<summary::Definition>>
Links::definitionOf(StringRef Symbol) {
  const Entry *E = ask(Symbol);
  if (!E || E->Definitions.empty() || !E->Definitions.front()->Value ||
      Distrusted.contains(E->Identifier))
    return std::nullopt;
  InFile<summary::Definition> Only = E->Definitions.front();
  if (Only->IsMutable && (E->IsUnaccounted || !seesEverything()))
    return std::nullopt;
  return Only;
}

bool Links::isDefined(StringRef Symbol) {
  const Entry *E = ask(Symbol);
  return E && !E->Definitions.empty();
}

const Footprint *Links::footprintOf(StringRef Symbol) {
  const Entry *E = ask(Symbol);
  return E && E->Footprints.size() == 1 && !Distrusted.contains(E->Identifier)
             ? E->Footprints.front()
             : nullptr;
}

Links::Callers Links::callersOf(InFile<summary::Function> F) {
  const Entry *E = ask(keyOf(F.File, F->Symbol));
  if (!E)
    return {};
  return {E->Calls, !E->Calls.empty() && !E->IsUnaccounted &&
                        !Distrusted.contains(E->Identifier)};
}

std::optional<uint64_t> Links::largestOptIn(StringRef Symbol) {
  const Entry *E = ask(Symbol);
  if (!E || E->IsUnaccounted || E->LargestOptIn > INT32_MAX)
    return std::nullopt;
  return E->LargestOptIn;
}
