//===- ArchDependence.cpp - Code that varies by target --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/ArchDependence.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;
using namespace launchcheck;

static constexpr StringRef ArchMacro = "__CUDA_ARCH__";

/// Calls \p Visit with each identifier of the text, and the one before it.
template <typename Visitor>
static void forEachWord(StringRef Text, Visitor Visit) {
  auto IsPart = [](char C) { return isAsciiIdentifierContinue(C); };
  for (StringRef Previous; !(Text = Text.drop_until(IsPart)).empty();) {
    StringRef Word = Text.take_while(IsPart);
    Visit(Word, Previous);
    Previous = Word;
    Text = Text.drop_front(Word.size());
  }
}

class ArchDependence::Watcher : public PPCallbacks {
public:
  Watcher(std::shared_ptr<ArchDependence> Out, Preprocessor &PP)
      : Out(std::move(Out)), PP(PP), SM(PP.getSourceManager()) {
    Macros[PP.getIdentifierInfo(ArchMacro)] = Varies::BetweenTargets;
  }

  void If(SourceLocation Loc, SourceRange Condition,
          ConditionValueKind) override {
    Open.push_back({Loc, ofCondition(Condition)});
  }
  void Ifdef(SourceLocation Loc, const Token &Name,
             const MacroDefinition &) override {
    Open.push_back({Loc, ofDefined(Name.getIdentifierInfo())});
  }
  void Ifndef(SourceLocation Loc, const Token &Name,
              const MacroDefinition &D) override {
    Ifdef(Loc, Name, D);
  }

  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind Value,
            SourceLocation) override {
    if (!Open.empty() && Value != CVK_NotEvaluated)
      Open.back().Level = std::max(Open.back().Level, ofCondition(Condition));
    else if (!Open.empty() && Open.back().Level != Varies::Never)
      Open.back().Level = Varies::BetweenTargets;
  }

  void Endif(SourceLocation Loc, SourceLocation) override {
    JustClosed = Varies::Never;
    if (Open.empty())
      return;
    Conditional Closed = Open.pop_back_val();
    JustClosed = Closed.Level;
    if (Closed.Level != Varies::Never)
      mark(Closed.Start, Loc, Closed.Level);
    for (const IdentifierInfo *Name : Closed.Defined)
      taint(Name, Closed.Level);
  }

  /// Comes after the #else or #endif that ends the skipping.
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Varies Level =
        std::max(JustClosed, Open.empty() ? Varies::Never : Open.back().Level);
    if (Level == Varies::Never)
      return;
    StringRef Text = text(Range);
    bool InSystemHeader = SM.isInSystemHeader(Range.getBegin());
    if (!InSystemHeader && Out->HiddenLaunch.isInvalid() &&
        (Text.contains("<<<") || Text.contains("LaunchKernel") ||
         Text.contains("LaunchCooperative")))
      Out->HiddenLaunch = Range.getBegin();
    if (InSystemHeader)
      return;
    forEachWord(Text, [&](StringRef Word, StringRef Previous) {
      if (Previous == "define" || Previous == "undef")
        taint(PP.getIdentifierInfo(Word),
              Text.contains(ArchMacro) && Text.count(ArchMacro) > 1
                  ? Varies::BetweenTargets
                  : Level);
    });
  }

  void MacroDefined(const Token &Name,
                    const MacroDirective *Directive) override {
    const IdentifierInfo *Id = Name.getIdentifierInfo();
    // CUDA's own spellings of attributes are guarded by __CUDA_ARCH__ too.
    if (Id->getName().starts_with("_") &&
        SM.isInSystemHeader(Name.getLocation()))
      return;
    for (Conditional &C : Open)
      if (C.Level != Varies::Never) {
        taint(Id, C.Level);
        C.Defined.push_back(Id);
      }
    for (const Token &T : Directive->getMacroInfo()->tokens())
      if (T.is(tok::identifier))
        taint(Id, Macros.lookup(T.getIdentifierInfo()));
  }

  void MacroExpands(const Token &Name, const MacroDefinition &,
                    SourceRange Range, const MacroArgs *) override {
    if (Varies Level = Macros.lookup(Name.getIdentifierInfo());
        Level != Varies::Never)
      mark(SM.getExpansionLoc(Range.getBegin()),
           SM.getExpansionLoc(Range.getBegin()), Level);
  }

private:
  struct Conditional {
    SourceLocation Start;
    Varies Level;
    /// A later #elif can raise the level of what has been defined.
    SmallVector<const IdentifierInfo *, 0> Defined;
  };

  StringRef text(SourceRange Range) const {
    return Lexer::getSourceText(SM.getExpansionRange(Range), SM,
                                PP.getLangOpts());
  }

  void taint(const IdentifierInfo *Name, Varies Level) {
    if (Level != Varies::Never)
      Macros[Name] = std::max(Macros[Name], Level);
  }

  Varies ofDefined(const IdentifierInfo *Name) const {
    return Name->getName() == ArchMacro ? Varies::BetweenHostAndDevice
                                        : Macros.lookup(Name);
  }

  /// An undefined macro is never expanded, so the text has to be read.
  Varies ofCondition(SourceRange Condition) {
    JustClosed = Varies::Never;
    Varies Level = Out->of(Condition);
    forEachWord(text(Condition), [&](StringRef Word, StringRef Previous) {
      if (auto It = PP.getIdentifierTable().find(Word);
          It != PP.getIdentifierTable().end())
        Level =
            std::max(Level, Previous == "defined" ? ofDefined(It->second)
                                                  : Macros.lookup(It->second));
    });
    return Level;
  }

  void mark(SourceLocation From, SourceLocation To, Varies Level) {
    auto [File, Start] = SM.getDecomposedLoc(From);
    unsigned End = SM.getFileOffset(To);
    std::map<unsigned, Region> &InFile = Out->Regions[File];
    auto Inner =
        llvm::make_range(InFile.lower_bound(Start), InFile.upper_bound(End));
    for (const auto &Entry : Inner)
      Level = std::max(Level, Entry.second.Level);
    InFile.erase(Inner.begin(), Inner.end());
    InFile[Start] = {End, Level};
  }

  std::shared_ptr<ArchDependence> Out;
  Preprocessor &PP;
  const SourceManager &SM;
  llvm::DenseMap<const IdentifierInfo *, Varies> Macros;
  SmallVector<Conditional> Open;
  Varies JustClosed = Varies::Never;
};

std::shared_ptr<ArchDependence> ArchDependence::watch(Preprocessor &PP) {
  auto Result = std::make_shared<ArchDependence>(PP.getSourceManager());
  PP.addPPCallbacks(std::make_unique<Watcher>(Result, PP));
  return Result;
}

bool ArchDependence::variesInUserCode() const {
  return llvm::any_of(Regions, [&](const auto &InFile) {
    return !SM.isInSystemHeader(SM.getLocForStartOfFile(InFile.first));
  });
}

Varies ArchDependence::of(SourceRange Range) const {
  if (Range.isInvalid())
    return Varies::Never;
  auto [File, Start] = SM.getDecomposedExpansionLoc(Range.getBegin());
  unsigned End =
      SM.getFileOffset(SM.getExpansionRange(Range.getEnd()).getEnd());
  Varies Level = Varies::Never;
  if (auto InFile = Regions.find(File); InFile != Regions.end())
    for (auto It = std::make_reverse_iterator(InFile->second.upper_bound(End));
         It != InFile->second.rend() && It->second.End >= Start; ++It)
      Level = std::max(Level, It->second.Level);
  return Level;
}

Varies ArchDependence::ofHeader(const Decl *Function) const {
  SourceLocation Begin = SM.getExpansionLoc(Function->getBeginLoc());
  auto [File, Offset] = SM.getDecomposedLoc(Begin);
  // An attribute that this parse did not get lies before the declaration. What
  // reaches back further than the last declaration's end is no such attribute.
  StringRef Before = SM.getBufferData(File).take_front(Offset);
  int Back = Offset - (Before.find_last_of(";{}") + 1);
  const auto *F = cast<FunctionDecl>(Function);
  SourceLocation End = F->doesThisDeclarationHaveABody() && F->getBody()
                           ? F->getBody()->getBeginLoc()
                           : F->getEndLoc();
  Varies Level = of({Begin, End});
  if (auto InFile = Regions.find(File); InFile != Regions.end())
    for (auto It = InFile->second.lower_bound(Offset - Back);
         It != InFile->second.end() && It->first < Offset; ++It)
      if (StringRef Text = Before.slice(It->first, It->second.End);
          !Text.contains("define") || Text.contains("__launch_bounds__") ||
          Text.count("define") == Text.count("defined"))
        Level = std::max(Level, It->second.Level);
  return Level;
}

namespace {
/// Follows names to their declarations, up to a budget.
class ValueWalker : public ConstDynamicRecursiveASTVisitor {
public:
  explicit ValueWalker(const ArchDependence &Arch) : Arch(Arch) {}

  bool VisitStmt(const Stmt *S) override { return add(S->getSourceRange()); }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return follow(E->getDecl());
  }
  bool VisitTypedefType(const TypedefType *T) override {
    return follow(T->getDecl());
  }
  bool VisitRecordType(const RecordType *T) override {
    return follow(T->getDecl()->getDefinitionOrSelf());
  }
  /// A template's arguments are part of the kernel's name on every target.
  bool TraverseSubstNonTypeTemplateParmExpr(
      const SubstNonTypeTemplateParmExpr *) override {
    return true;
  }

  bool follow(const Decl *D) {
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->isDefined())
      D = F->getDefinition();
    if (!Seen.insert(D).second)
      return true;
    return add(D->getSourceRange()) && TraverseDecl(D);
  }

  Varies Level = Varies::Never;

private:
  bool add(SourceRange Range) {
    constexpr unsigned Budget = 1000;
    Level = ++Steps > Budget ? Varies::BetweenTargets
                             : std::max(Level, Arch.of(Range));
    return Level != Varies::BetweenTargets;
  }

  const ArchDependence &Arch;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  unsigned Steps = 0;
};
} // namespace

Varies ArchDependence::ofValue(const Stmt *S) const {
  ValueWalker Walker(*this);
  Walker.TraverseStmt(S);
  return Walker.Level;
}

Varies ArchDependence::ofValue(const Decl *D) const {
  ValueWalker Walker(*this);
  Walker.follow(D);
  return Walker.Level;
}
