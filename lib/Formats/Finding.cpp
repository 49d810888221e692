//===- Finding.cpp - A finding, apart from its source ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include <cstdlib>
#include <iomanip>
#include <unistd.h>

using namespace launchcheck;

const char *launchcheck::severityName(Severity Level) {
  constexpr const char *Names[] = {"remark", "warning", "error"};
  return Names[int(Level)];
}

std::string launchcheck::formatPlace(const Place &P) {
  std::string Text = P.File.empty() ? "launchcheck" : P.File;
  if (P.Line)
    Text += concat(':', P.Line);
  if (P.Line && P.Column)
    Text += concat(':', P.Column);
  return Text;
}

bool launchcheck::wantsColour(int Descriptor) {
  const char *Terminal = std::getenv("TERM");
  return isatty(Descriptor) && !std::getenv("NO_COLOR") && Terminal &&
         Terminal != std::string_view("dumb");
}

static std::string paint(std::string_view Text, const char *Code, bool Colour) {
  return Colour ? concat("\033[", Code, 'm', printable(Text), "\033[0m")
                : printable(Text);
}

static std::string formatSnippet(const Finding &F, bool Colour) {
  std::string Text =
      concat(std::setw(5), F.Where.Line, " | ", printable(F.SourceLine), '\n');
  if (!F.Where.Column || F.Where.Column > F.SourceLine.size())
    return Text;
  std::string Indent;
  for (char C : printable(F.SourceLine.substr(0, F.Where.Column - 1)))
    if ((C & 0xC0) != 0x80) // Columns count bytes, and a terminal characters.
      Indent += C == '\t' ? '\t' : ' ';
  std::string Caret = "^";
  if (F.EndColumn > F.Where.Column && F.EndColumn <= F.SourceLine.size() + 1)
    Caret.resize(F.EndColumn - F.Where.Column, '~');
  return concat(Text, std::string(Text.find('|'), ' '), "| ", Indent,
                paint(Caret, "1;32", Colour), '\n');
}

std::string launchcheck::formatFinding(const Finding &F, bool Colour) {
  constexpr const char *Codes[] = {"1;34", "1;35", "1;31"};
  std::string Text = concat(
      paint(formatPlace(F.Where) + ": ", "1", Colour),
      paint(concat(severityName(F.Level), ": "), Codes[int(F.Level)], Colour),
      paint(concat(F.Message, " [", ruleId(F.Id), ']'), "1", Colour), '\n');
  if (!F.SourceLine.empty())
    Text += formatSnippet(F, Colour);
  for (const Note &N : F.Notes)
    Text += concat(paint(formatPlace(N.Where) + ": ", "1", Colour),
                   paint("note: ", "1;36", Colour), printable(N.Message), '\n');
  return Text;
}

void launchcheck::mergeFindings(std::vector<Finding> &Findings) {
  // With no line to tell launches apart, their kernels have to.
  auto Key = [](const Finding &F) {
    return std::tuple_cat(
        F.Where.key(),
        std::make_tuple(
            F.Id,
            std::string_view(F.Where.Line && !F.Launch ? "" : F.Kernel.c_str()),
            std::string_view(F.FailingInput ? F.Message.c_str() : "")));
  };
  std::sort(Findings.begin(), Findings.end(),
            [&](const Finding &A, const Finding &B) {
              return Key(A) != Key(B) ? Key(A) < Key(B)
                                      : std::tie(B.Level, A.Message) <
                                            std::tie(A.Level, B.Message);
            });
  std::vector<Finding> Merged;
  for (Finding &F : Findings)
    if (Merged.empty() || Key(Merged.back()) != Key(F))
      Merged.push_back(std::move(F));
    else
      std::move(F.Defects.begin(), F.Defects.end(),
                std::back_inserter(Merged.back().Defects));
  Findings = std::move(Merged);
  std::sort(Findings.begin(), Findings.end(),
            [&](const Finding &A, const Finding &B) {
              return A.FailingInput != B.FailingInput
                         ? A.FailingInput < B.FailingInput
                         : Key(A) < Key(B);
            });
}
