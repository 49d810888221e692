//===- Conversion.cpp - Findings that outlive a parse ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/Conversion.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace launchcheck;

static StringRef firstLine(StringRef Text) {
  return Text.take_front(Finding::MaxSourceBytes).take_until([](char C) {
    return C == '\n' || C == '\r';
  });
}

StringRef launchcheck::sourceLine(SourceLocation Loc, const SourceManager &SM) {
  auto [File, Offset] = SM.getDecomposedLoc(Loc);
  return firstLine(SM.getBufferData(File).substr(
      Offset + 1 - SM.getColumnNumber(File, Offset)));
}

Place launchcheck::placeOf(SourceLocation Loc, const SourceManager &SM) {
  Loc = SM.getFileLoc(Loc);
  OptionalFileEntryRef File = SM.getFileEntryRefForID(SM.getFileID(Loc));
  if (!File)
    return {};
  return {SM.getFileManager().getCanonicalName(*File).str(),
          SM.getSpellingLineNumber(Loc), SM.getSpellingColumnNumber(Loc)};
}

Spot launchcheck::spotOf(SourceLocation Loc, const SourceManager &SM) {
  Loc = SM.getSpellingLoc(Loc);
  return {placeOf(Loc, SM).File, SM.getFileOffset(Loc)};
}

/// Whether there is a kind of fix for it.
static bool isMendable(const Defect &D) {
  return D.Id == Rule::GridDim
             ? D.Axis > 0
             : llvm::is_contained({Rule::ShortLaunch, Rule::EmptyLaunch,
                                   Rule::SharedOptIn, Rule::Registers,
                                   Rule::NarrowedSize, Rule::IndexOverflow,
                                   Rule::CommaDim3},
                                  D.Id);
}

static PlacedLine readLine(const Place &Where) {
  auto Buffer = llvm::MemoryBuffer::getFile(Where.File);
  StringRef Rest = Buffer ? (*Buffer)->getBuffer() : "";
  for (unsigned Line = 1; Line < Where.Line; ++Line)
    Rest = Rest.split('\n').second;
  return {Where, firstLine(Rest).str()};
}

void launchcheck::moveToCaller(Finding &F, const Place &Call) {
  F.Notes.insert(F.Notes.begin(), {F.Where, "launched here"});
  F.Launch = {std::exchange(F.Where, Call),
              std::exchange(F.SourceLine, readLine(Call).SourceLine)};
  F.EndColumn = 0;
}

Finding launchcheck::toFinding(const Diagnosis &D, const SourceManager &SM) {
  Finding F;
  F.Id = D.Id;
  F.Where = placeOf(D.Loc, SM);
  F.SourceLine = sourceLine(SM.getFileLoc(D.Loc), SM);
  F.Message = D.Message;
  F.Kernel = D.Kernel;
  F.Level = D.IsRemark ? Severity::Remark : Severity::Warning;
  if (D.LaunchLoc.isValid())
    F.Launch = {placeOf(D.LaunchLoc, SM),
                sourceLine(SM.getFileLoc(D.LaunchLoc), SM).str()};
  if (Place End = placeOf(D.Range.getEnd(), SM);
      End.Line == F.Where.Line && End.File == F.Where.File)
    F.EndColumn =
        End.Column + Lexer::MeasureTokenLength(SM.getFileLoc(D.Range.getEnd()),
                                               SM, LangOptions());
  for (const Diagnosis::Remark &Note : D.Notes)
    F.Notes.push_back({placeOf(Note.Loc, SM), Note.Message});
  llvm::append_range(F.Notes, D.NotesInOtherFiles);
  if (D.Caller)
    moveToCaller(F, *D.Caller);
  // All our edits are insertions.
  for (const FixItHint &Fix : D.Fixes)
    F.Edits.push_back({placeOf(Fix.RemoveRange.getBegin(), SM).File,
                       SM.getFileOffset(Fix.RemoveRange.getBegin()), 0,
                       Fix.CodeToInsert});
  if ((!D.IsRemark || D.IsEnabledAdvice) && D.Anchor.isValid() &&
      isMendable(D.Mends))
    F.Defects.emplace_back(D.Mends).Where = spotOf(D.Anchor, SM);
  return F;
}

void launchcheck::addToResults(const Analysis &From, const SourceManager &SM,
                               Results &To) {
  for (const Diagnosis &D : From.Findings)
    (D.IsRemark ? To.Remarks : To.Findings).push_back(toFinding(D, SM));
  for (const Diagnosis::Remark &Call : From.Unjudged)
    To.Unjudged.push_back({placeOf(Call.Loc, SM), Call.Message});
  for (const SiteVerdict &Site : From.Sites)
    if (!Site.InLibrary)
      To.Sites.push_back({placeOf(Site.Call->getBeginLoc(), SM),
                          verdictName(Site.Outcome), Site.BlockProved,
                          Site.Reason});
}
