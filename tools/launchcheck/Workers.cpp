//===- Workers.cpp - Checking files in parallel ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workers.h"
#include "Sharing.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace launchcheck;

static Failure readOutcome(StringRef Text, Outcome &Out) {
  auto [Found, Rest] = Text.split('\0');
  Out = unpack<Outcome>(Rest);
  return Out.Found.parse(Found, "the checker's output");
}

/// One write, since other processes may be at it too.
static void showProgress(const std::string &Text) {
  if (errs().is_displayed())
    errs() << "\r\033[K" + Text;
}

std::vector<Outcome> Workers::run(ArrayRef<Job> Jobs, Purpose Why, Task Do,
                                  bool Parses) {
  std::vector<Outcome> Outcomes(Jobs.size());
  std::vector<const Job *> Missed;
  std::vector<std::string> Entries;
  for (auto [J, Out] : zip(Jobs, Outcomes)) {
    std::string Entry = Kept.entryFor(J, Why(J));
    if (std::optional<std::string> Text = Kept.load(Entry);
        Text && !readOutcome(*Text, Out))
      continue;
    Missed.push_back(&J);
    Entries.push_back(std::move(Entry));
  }
  if (Missed.empty())
    return Outcomes;

  Pool.counter() = Jobs.size() - Missed.size();
  showProgress(concat('[', Pool.counter(), '/', Jobs.size(), "] headers"));
  auto Run = [&](size_t I, HeadStart Start) {
    showProgress(concat('[', std::min(++Pool.counter(), Jobs.size()), '/',
                        Jobs.size(), "] ",
                        printable(sys::path::filename(Missed[I]->File))));
    Outcome Made = Do(*Missed[I], Start);
    std::vector<Finding> Packed = std::exchange(Made.Found.Findings, {});
    std::string Text = Made.Found.toJSON() + '\0';
    Made.Found.Findings = std::move(Packed);
    Text += pack(std::move(Made));
    Cache::store(Entries[I], Text);
    return Text;
  };
  std::vector<Processes::Result> Results =
      Parses ? runSharingHeaders(Missed, Pool, Run)
             : Pool.run(Missed.size(), [&](size_t I) { return Run(I, {}); });
  showProgress("");
  for (auto [J, Result] : zip(Missed, Results)) {
    Outcome &Out = Outcomes[J - Jobs.data()];
    if (Failure F =
            Result.Problem ? Result.Problem : readOutcome(Result.Output, Out))
      Out.Found.Problems.push_back({J->File, "not checked: " + *F});
  }
  return Outcomes;
}
