//===- Output.cpp - Printing results --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "CodeScanning.h"
#include "Table.h"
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
  // Their order is that of likelihood, which the files do not record.
  std::set<std::string> Seen;
  auto IsRepeat = [&](const auto &Each) {
    return !Seen.insert(formatPlace(Each.Where) + Each.Message).second;
  };
  R.Remarks.erase(std::remove_if(R.Remarks.begin(), R.Remarks.end(), IsRepeat),
                  R.Remarks.end());
  std::sort(R.Unjudged.begin(), R.Unjudged.end(),
            [](const Note &A, const Note &B) {
              return std::pair(A.Where.key(), A.Message) <
                     std::pair(B.Where.key(), B.Message);
            });
  R.Unjudged.erase(
      std::remove_if(R.Unjudged.begin(), R.Unjudged.end(), IsRepeat),
      R.Unjudged.end());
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

void launchcheck::shortenPath(std::string &File) {
  std::error_code Ignored;
  static const std::string Root = std::filesystem::current_path(Ignored);
  if (startsWith(File, Root + '/'))
    File.erase(0, Root.size() + 1);
}

/// For example "0 findings and 1 remark".
static std::string countFindings(const Results &R) {
  return counted(R.Findings.size(), "finding") +
         (R.Remarks.empty() ? ""
                            : " and " + counted(R.Remarks.size(), "remark"));
}

static std::string toMarkdown(const Results &R,
                              const std::vector<Finding> &All) {
  uint64_t Refused = 0;
  for (const auto &[Key, K] : R.Kernels.kernels())
    Refused += K.Refused;
  // A profile that came with no log must not look clean.
  std::string Text =
      concat("## LaunchCheck: ",
             R.Findings.empty() && Refused
                 ? concat(Refused, " of the profile's launches refused")
                 : countFindings(R),
             "\n\n");
  for (const Finding &F : All) {
    Text += concat("- **", escapeMarkdown(formatPlace(F.Where)),
                   F.Level == Severity::Remark ? "**: remark: " : "**: ",
                   escapeMarkdown(F.Message), " (`", ruleId(F.Id), "`)\n");
    for (const Note &N : F.Notes)
      Text += concat("  - ", escapeMarkdown(formatPlace(N.Where)), ": ",
                     escapeMarkdown(N.Message), '\n');
  }
  for (Problem P : R.Problems) {
    shortenPath(P.File);
    Text += concat("- Not fully checked: ", escapeMarkdown(P.File), ": ",
                   escapeMarkdown(P.Message), '\n');
  }
  return All.empty() && R.Problems.empty() ? Text : Text + '\n';
}

static std::string render(Results &R, OutputFormat Format, bool Colour,
                          const std::string &Appendix) {
  if (Format == OutputFormat::JSON)
    return R.toJSON();
  if (Format == OutputFormat::SARIF)
    return toCodeScanning(R);
  std::vector<Finding> All = R.Findings;
  All.insert(All.end(), R.Remarks.begin(), R.Remarks.end());
  for (Finding &F : All) {
    shortenPath(F.Where.File);
    for (Note &N : F.Notes)
      shortenPath(N.Where.File);
  }
  if (Format == OutputFormat::Markdown)
    return toMarkdown(R, All) + Appendix;
  std::string Text;
  for (const Finding &F : All)
    Text += formatFinding(F, Colour);
  return Text + (Text.empty() || Appendix.empty() ? "" : "\n") + Appendix;
}

Failure launchcheck::printResults(Results R, OutputFormat Format,
                                  const std::string &Path,
                                  const std::string &Appendix, bool ToErrors) {
  std::string Text = render(
      R, Format,
      Path.empty() && wantsColour(ToErrors ? STDERR_FILENO : STDOUT_FILENO),
      Appendix);
  Failure Error;
  if (!Path.empty())
    Error = replaceFile(Path, Text);
  else if (ToErrors)
    std::cerr << Text;
  else
    Error = printText(Text);
  for (std::vector<Problem> *List : {&R.Notices, &R.Problems})
    for (Problem &P : *List) {
      shortenPath(P.File);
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

std::string launchcheck::summarize(const Results &R, size_t Files) {
  auto Sites = [&](const char *Verdict) {
    return std::count_if(
        R.Sites.begin(), R.Sites.end(),
        [&](const SiteResult &S) { return S.Verdict == Verdict; });
  };
  std::set<std::string> Incomplete;
  for (const Problem &P : R.Problems)
    Incomplete.insert(P.File);
  return concat(countFindings(R), " in ", counted(Files, "file"),
                Incomplete.empty()
                    ? ""
                    : concat(", ", Incomplete.size(), " not fully checked"),
                "; ", counted(R.Sites.size(), "launch site"), ": ",
                Sites("faulty"), " faulty, ", Sites("proved"), " proved, ",
                Sites("dynamic"), " dynamic",
                R.HeldBack ? "; --advice=all shows " +
                                 counted(R.HeldBack, R.Remarks.empty()
                                                         ? "unlikely remark"
                                                         : "less likely one")
                           : "");
}

std::string launchcheck::summarizeUnjudged(const Results &R) {
  std::map<std::string, std::vector<Place>> ByReason;
  for (const Note &Call : R.Unjudged)
    ByReason[Call.Message].push_back(Call.Where);
  std::string Text;
  for (auto &[Reason, Calls] : ByReason) {
    shortenPath(Calls.front().File);
    Text += printable(concat("launchcheck: ", counted(Calls.size(), "call"),
                             " not judged, ", Calls.size() > 1 ? "first " : "",
                             "at ", formatPlace(Calls.front()), ": ", Reason)) +
            '\n';
  }
  return Text;
}
