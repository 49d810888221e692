//===- FixBuilder.cpp - The edits of one fix ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/FixBuilder.h"
#include "Source/Callees.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

std::string launchcheck::quoted(const NamedDecl *D) {
  return concat("'", D->getNameAsString(), "'");
}

const FunctionDecl *launchcheck::patternOf(const FunctionDecl *F) {
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  return (Pattern ? Pattern : F)->getCanonicalDecl();
}

std::string FixContext::pathOf(FileID File) const {
  return placeOf(SM.getLocForStartOfFile(File), SM).File;
}

Tokens FixContext::tokensOf(const FunctionDecl *F) const {
  F = patternOf(outsideLambdas(F));
  if (const FunctionDecl *Definition = F->getDefinition())
    F = Definition;
  SourceRange Range = SM.getExpansionRange(F->getSourceRange()).getAsRange();
  if (const FunctionTemplateDecl *Template = F->getDescribedFunctionTemplate())
    Range.setBegin(SM.getExpansionLoc(Template->getBeginLoc()));
  auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
  return Text.in({File, Begin, SM.getFileOffset(Range.getEnd()) + 1});
}

bool FixContext::says(FileID File,
                      std::initializer_list<StringRef> Phrase) const {
  return hasPhrase(Text.of(File), Phrase);
}

bool FixBuilder::refuse(const Twine &Why) {
  if (Refusal.empty())
    Refusal = Why.str();
  return false;
}

/// The token of the file or the expansion \p Level that starts or ends with the
/// one at \p Loc.
static SourceLocation lift(SourceLocation Loc, bool IsEnd, FileID Level,
                           const ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  if (SM.getFileID(Loc) == Level)
    return SM.getSpellingLoc(Loc);
  if (Loc.isFileID())
    return {};
  if (SM.isMacroArgExpansion(Loc))
    if (SourceLocation Written =
            lift(SM.getImmediateSpellingLoc(Loc), IsEnd, Level, AST);
        Written.isValid())
      return Written;
  SourceLocation Outer;
  return (IsEnd ? SM.isAtEndOfImmediateMacroExpansion(
                      Loc.getLocWithOffset(Lexer::MeasureTokenLength(
                          SM.getSpellingLoc(Loc), SM, AST.getLangOpts())),
                      &Outer)
                : SM.isAtStartOfImmediateMacroExpansion(Loc, &Outer))
             ? lift(Outer, IsEnd, Level, AST)
             : SourceLocation();
}

std::optional<Span> FixBuilder::find(SourceRange Range,
                                     SourceLocation Beside) const {
  const SourceManager &SM = File.SM;
  if (Range.isInvalid())
    return std::nullopt;
  FileID Level =
      SM.getFileID(Beside.isValid() ? SM.getTopMacroCallerLoc(Beside)
                                    : SM.getFileLoc(Range.getBegin()));
  SourceLocation Begin = lift(Range.getBegin(), false, Level, File.AST),
                 End = lift(Range.getEnd(), true, Level, File.AST);
  if (Begin.isInvalid() || End.isInvalid() || End < Begin)
    return std::nullopt;
  return Span{SM.getFileID(Begin), SM.getFileOffset(Begin),
              SM.getFileOffset(End) +
                  Lexer::MeasureTokenLength(End, SM, File.AST.getLangOpts())};
}

Span FixBuilder::span(SourceRange Range, SourceLocation Beside) {
  std::optional<Span> Found = find(Range, Beside);
  if (!Found)
    refuse("a macro writes a part of what has to change");
  return Found.value_or(Span{File.SM.getMainFileID()});
}

StringRef FixBuilder::text(Span Part) const {
  return File.SM.getBufferData(Part.File).slice(Part.Begin, Part.End);
}

std::string FixBuilder::take(Span Part) {
  std::string Result;
  llvm::erase_if(Changes, [&](const Change &C) {
    if (C.Part.File != Part.File || C.Part.Begin < Part.Begin ||
        C.Part.End > Part.End)
      return false;
    Result += text({Part.File, Part.Begin, C.Part.Begin}).str() + C.Text;
    Part.Begin = C.Part.End;
    return true;
  });
  return Result + text(Part).str();
}

void FixBuilder::replace(Span Part, const Twine &Text) {
  if (!File.Calls.Users.holds(File.SM.getComposedLoc(Part.File, Part.Begin)))
    refuse("a library's code would have to change");
  Change New{Part, Text.str()};
  auto [First, Last] = std::equal_range(
      Changes.begin(), Changes.end(), New,
      [](const Change &A, const Change &B) {
        return std::tie(A.Part.File, A.Part.Begin, A.Part.End) <
               std::tie(B.Part.File, B.Part.Begin, B.Part.End);
      });
  // Each instantiation of a template asks for the same.
  if (std::none_of(First, Last,
                   [&](const Change &C) { return C.Text == New.Text; }))
    Changes.insert(Last, std::move(New));
}

void FixBuilder::indent(Span Part, StringRef More) {
  StringRef Text = File.SM.getBufferData(Part.File);
  Tokens All = File.Text.in(Part);
  for (size_t At = Part.Begin; (At = Text.find('\n', At)) < Part.End;) {
    unsigned Start = ++At;
    if (!StringRef("\r\n#").contains(Text[Start]) &&
        llvm::none_of(All,
                      [&](const RawToken &T) {
                        return T.Offset < Start && Start < T.end() &&
                               tok::isLiteral(T.Kind);
                      }) &&
        llvm::none_of(Changes, [&](const Change &C) {
          return C.Part.File == Part.File && C.Part.Begin < Start &&
                 Start < C.Part.End;
        }))
      insertBefore({Part.File, Start}, More);
  }
}

static StringRef lineUpTo(StringRef Text, unsigned Offset) {
  Text = Text.take_front(Offset);
  return Text.substr(Text.rfind('\n') + 1);
}

static StringRef blanksBefore(StringRef Line) {
  return Line.take_while(isHorizontalWhitespace);
}

StringRef FixBuilder::indentationAt(Span Part) const {
  return blanksBefore(lineUpTo(File.SM.getBufferData(Part.File), Part.Begin));
}

bool FixBuilder::startsLine(Span Part) const {
  return lineUpTo(File.SM.getBufferData(Part.File), Part.Begin).ltrim().empty();
}

StringRef FixBuilder::indentationStep(Span Part) const {
  // A block's first statement shows it, unless the brace follows a long head.
  llvm::MapVector<StringRef, unsigned> Counts;
  for (const RawToken &T : File.Text.of(Part.File))
    if (T.StartsLine && T.isWord() && (&T)[-1].Text == "{")
      if (StringRef Inner = indentationAt({Part.File, T.Offset});
          Inner.consume_front(indentationAt({Part.File, (&T)[-1].Offset})) &&
          !Inner.empty())
        ++Counts[Inner];
  return Counts.empty() ? "  "
                        : llvm::max_element(Counts, llvm::less_second())->first;
}

StringRef FixBuilder::lineEnd(Span Part) const {
  StringRef Text = File.SM.getBufferData(Part.File);
  return Text.take_front(Text.find('\n', Part.Begin)).ends_with("\r") ? "\r\n"
                                                                      : "\n";
}

static bool prefersUnderscores(Tokens Code) {
  int Balance = 0;
  for (const RawToken &T : Code)
    if (T.isWord() && isLowercase(T.Text.front()) && !T.Text.ends_with("_t") &&
        !T.Text.ends_with("_cast") && !T.Text.starts_with("cuda") &&
        !T.isOneOf({"blockIdx", "blockDim", "gridDim", "threadIdx"}))
      Balance += T.Text.contains('_') - llvm::any_of(T.Text, isUppercase);
  return Balance > 0;
}

std::string FixBuilder::freshName(StringRef First, StringRef Second,
                                  const FunctionDecl *Scope,
                                  const llvm::StringSet<> &Taken) const {
  Tokens Code = File.tokensOf(Scope);
  std::string Stem = First.str();
  if (!Second.empty())
    Stem += prefersUnderscores(Code)
                ? "_" + Second.str()
                : toUppercase(Second.front()) + Second.drop_front().str();
  auto IsTaken = [&](StringRef Name) {
    auto Has = [&](Tokens Some) { return hasPhrase(Some, {Name}); };
    IdentifierInfo &Known = File.AST.Idents.get(Name);
    return Taken.contains(Name) || Has(Code) || Known.hadMacroDefinition() ||
           File.Text.Macros.contains(Name) ||
           !File.AST.getTranslationUnitDecl()->lookup(&Known).empty() ||
           llvm::any_of(File.Text.Macros, [&](const auto &Macro) {
             return llvm::any_of(Macro.second, Has);
           });
  };
  std::string Name = Stem;
  for (unsigned Number = 2; IsTaken(Name); ++Number)
    Name = concat(Stem, Number);
  return Name;
}

/// Clang drops a statement that it cannot parse, with all that it does.
void FixBuilder::refuseBrokenFunctions() {
  const SourceManager &SM = File.SM;
  for (const FunctionDecl *Each :
       llvm::make_first_range(File.Calls.Functions)) {
    const FunctionDecl *F = Each->getDefinition();
    if (!F || !File.Calls.Users.holds(F->getLocation()))
      continue;
    SourceRange Range = SM.getExpansionRange(F->getSourceRange()).getAsRange();
    Place First = placeOf(Range.getBegin(), SM),
          Last = placeOf(Range.getEnd(), SM);
    bool Matters =
        llvm::any_of(Changes,
                     [&](const Change &C) {
                       return SM.isPointWithin(
                           SM.getComposedLoc(C.Part.File, C.Part.Begin),
                           Range.getBegin(), Range.getEnd());
                     }) ||
        RestsOn.contains(Each);
    for (const Place &Error : File.Errors)
      if (Matters && Error.File == First.File && Error.Line >= First.Line &&
          Error.Line <= Last.Line)
        refuse(concat(quoted(F), " does not parse, on line ", Error.Line));
  }
}

Proposal FixBuilder::finish(const Twine &Description) {
  if (!File.Errors.empty() && !isRefused())
    refuseBrokenFunctions();
  std::vector<Edit> Edits;
  for (const auto &[Part, Text] : Changes) {
    std::string Path = File.pathOf(Part.File);
    Edit *Last =
        Edits.empty() || Edits.back().File != Path ? nullptr : &Edits.back();
    if (Last && Part.Begin < Last->Offset + Last->Length)
      refuse("the same text would have to change in two ways");
    if (Last && Part.Begin == Last->Offset + Last->Length) {
      Last->Length += Part.End - Part.Begin;
      Last->Text += Text;
    } else {
      Edits.push_back({Path, Part.Begin, Part.End - Part.Begin, Text});
    }
  }
  if (isRefused())
    return {{}, Refusal};
  llvm::sort(Edits,
             [](const Edit &A, const Edit &B) { return A.key() < B.key(); });
  return {std::move(Edits), Description.str(), std::move(Changed)};
}
