//===- Output.cpp - Printing results --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "CodeScanning.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <cstring>
#include <filesystem>
#include <iostream>
#include <set>
#include <unistd.h>

using namespace launchcheck;

void launchcheck::require(const Failure &F) {
  if (!F)
    return;
  std::cerr << concat("launchcheck: error: ", printable(*F), '\n');
  std::exit(CouldNotCheck);
}

void launchcheck::mergeResults(Results &R) {
  mergeFindings(R.Findings);
  auto Key = [](const Problem &P) { return std::tie(P.File, P.Message); };
  for (std::vector<Problem> *List : {&R.Problems, &R.Notices}) {
    std::sort(
        List->begin(), List->end(),
        [&](const Problem &A, const Problem &B) { return Key(A) < Key(B); });
    List->erase(std::unique(List->begin(), List->end(),
                            [&](const Problem &A, const Problem &B) {
                              return Key(A) == Key(B);
                            }),
                List->end());
  }
  // A place is as bad as the worst launch at it.
  auto Badness = [](const SiteResult &S) {
    return (S.Verdict != "proved") + (S.Verdict == "faulty");
  };
  std::map<std::tuple<std::string, unsigned, unsigned>, SiteResult> Sites;
  for (const SiteResult &S : R.Sites) {
    SiteResult &Merged = Sites.try_emplace(S.Where.key(), S).first->second;
    bool BlockProved = Merged.BlockProved && S.BlockProved;
    if (std::pair(Badness(S), S.Reason) >
        std::pair(Badness(Merged), Merged.Reason))
      Merged = S;
    Merged.BlockProved = BlockProved;
  }
  R.Sites.clear();
  for (const auto &[Where, Merged] : Sites)
    R.Sites.push_back(Merged);
}

static void shorten(std::string &File, const std::string &Root) {
  if (startsWith(File, Root + '/'))
    File.erase(0, Root.size() + 1);
}

Failure launchcheck::printResults(Results R, OutputFormat Format,
                                  const std::string &Path,
                                  const std::string &Appendix) {
  std::error_code Ignored;
  std::string Root = std::filesystem::current_path(Ignored), Text;
  if (Format == OutputFormat::Text) {
    bool Colour = Path.empty() && wantsColour(STDOUT_FILENO);
    for (Finding &F : R.Findings) {
      shorten(F.Where.File, Root);
      for (Note &N : F.Notes)
        shorten(N.Where.File, Root);
      Text += formatFinding(F, Colour);
    }
    Text += Appendix;
  } else {
    Text = Format == OutputFormat::JSON ? R.toJSON() : toCodeScanning(R);
  }
  Failure Error = Path.empty() ? printText(Text) : replaceFile(Path, Text);
  for (std::vector<Problem> *List : {&R.Notices, &R.Problems})
    for (Problem &P : *List) {
      shorten(P.File, Root);
      std::cerr << printable(concat("launchcheck: warning: ", P.File, ": ",
                                    P.Message)) +
                       '\n';
    }
  return Error;
}

Failure launchcheck::printText(std::string_view Text) {
  if (std::cout << Text << std::flush)
    return std::nullopt;
  return concat("cannot write to standard output: ", std::strerror(errno));
}

static std::string counted(size_t Count, const char *Noun) {
  return concat(Count, ' ', Noun, Count == 1 ? "" : "s");
}

std::string launchcheck::summarize(const Results &R, size_t Files) {
  auto Sites = [&](const char *Verdict) {
    return std::count_if(
        R.Sites.begin(), R.Sites.end(),
        [&](const SiteResult &S) { return S.Verdict == Verdict; });
  };
  std::set<std::string> Incomplete;
  for (const Problem &P : R.Problems)
    Incomplete.insert(P.File);
  return concat(
      counted(R.Findings.size(), "finding"), " in ", counted(Files, "file"),
      Incomplete.empty()
          ? ""
          : concat(", ", Incomplete.size(), " not fully checked"),
      "; ", counted(R.Sites.size(), "launch site"), ": ", Sites("faulty"),
      " faulty, ", Sites("proved"), " proved, ", Sites("dynamic"), " dynamic");
}
