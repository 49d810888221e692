//===- ArchDependence.cpp - Code that varies by target --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Analysis/ArchDependence.h"
#include "Source/Libraries.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/MacroArgs.h"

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

static unsigned countCommas(const MacroArgs &Arguments) {
  unsigned Commas = 0;
  if (Arguments.getNumMacroArguments())
    for (const Token *T = Arguments.getUnexpArgument(0); T->isNot(tok::eof);
         ++T)
      Commas += T->is(tok::comma);
  return Commas;
}

class ArchDependence::Watcher : public PPCallbacks {
public:
  Watcher(std::shared_ptr<ArchDependence> Out, Preprocessor &PP)
      : Out(std::move(Out)), PP(PP), SM(PP.getSourceManager()) {
    Macros[PP.getIdentifierInfo(ArchMacro)] = Varies::BetweenTargets;
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID Previous,
                        SourceLocation) override {
    // The checker may go on with a file that nothing includes.
    PastPredefines |= Previous == PP.getPredefinesFileID() &&
                      (Reason == LexedFileChangeReason::ExitFile ||
                       SM.getIncludeLoc(File).isInvalid());
    // Clang's own prelude chooses among CUDA's headers, to the same effect.
    if (Reason == LexedFileChangeReason::EnterFile &&
        (PastPredefines || !SrcMgr::isSystem(Kind)))
      for (Conditional &C : Open)
        if (C.Level != Varies::Never)
          C.Included.push_back(File);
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
    for (FileID File : Closed.Included)
      mark(SM.getLocForStartOfFile(File), SM.getLocForEndOfFile(File),
           Closed.Level);
  }

  /// Comes after the #else or #endif that ends the skipping.
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Varies Level =
        std::max(JustClosed, Open.empty() ? Varies::Never : Open.back().Level);
    if (Level == Varies::Never)
      return;
    StringRef Text = text(Range);
    bool InLibrary = isInLibrary(Range.getBegin(), SM);
    if (!InLibrary && Out->HiddenLaunch.isInvalid() &&
        (Text.contains("<<<") || Text.contains("LaunchKernel") ||
         Text.contains("LaunchCooperative")))
      Out->HiddenLaunch = Range.getBegin();
    if (!InLibrary)
      readSkipped(Text, Range.getBegin(),
                  Text.count(ArchMacro) > 1 ? Varies::BetweenTargets : Level);
  }

  void MacroDefined(const Token &Name,
                    const MacroDirective *Directive) override {
    const IdentifierInfo *Id = Name.getIdentifierInfo();
    if (isCudasOwn(Id, Name.getLocation()))
      return;
    for (Conditional &C : Open)
      if (C.Level != Varies::Never) {
        taint(Id, C.Level);
        C.Defined.push_back(Id);
      }
    for (const Token &T : Directive->getMacroInfo()->tokens())
      if (T.is(tok::identifier))
        taint(Id, ofMacro(T.getIdentifierInfo()));
  }

  void MacroExpands(const Token &Name, const MacroDefinition &,
                    SourceRange Range, const MacroArgs *Arguments) override {
    if (Arguments && Name.getIdentifierInfo()->isStr("__launch_bounds__") &&
        !isInLibrary(Name.getLocation(), SM))
      Out->MayBoundClusters |= countCommas(*Arguments) >= 2;
    if (Varies Level = ofMacro(Name.getIdentifierInfo());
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
    SmallVector<FileID, 0> Included;
  };

  /// CUDA's own spellings of attributes are guarded by __CUDA_ARCH__ too.
  bool isCudasOwn(const IdentifierInfo *Macro,
                  SourceLocation Definition) const {
    return Macro->getName().starts_with("_") && isInLibrary(Definition, SM);
  }

  Varies ofMacro(const IdentifierInfo *Name) const {
    const MacroInfo *Info = Name->isFromAST() ? PP.getMacroInfo(Name) : nullptr;
    return Info && SM.isLoadedSourceLocation(Info->getDefinitionLoc()) &&
                   !isCudasOwn(Name, Info->getDefinitionLoc())
               ? std::max(Macros.lookup(Name), Out->ofPrecompiled(SM.getFileID(
                                                   Info->getDefinitionLoc())))
               : Macros.lookup(Name);
  }

  /// Notes what the text, and the headers that it includes by a quoted name,
  /// would have declared.
  void readSkipped(StringRef Text, SourceLocation Where, Varies Level) {
    forEachWord(Text, [&](StringRef Word, StringRef Previous) {
      const IdentifierInfo *Name = PP.getIdentifierInfo(Word);
      Out->SkippedNames[Name] = std::max(Out->SkippedNames[Name], Level);
      if (Previous == "define" || Previous == "undef")
        taint(Name, Level);
      StringRef Rest = Text.drop_front(Word.end() - Text.begin()).ltrim(" \t");
      const MacroInfo *Macro = PP.getMacroInfo(Name);
      Out->MayHaveSkippedOtherNames |=
          (Word == "include" && !Rest.starts_with("\"")) ||
          (Macro && Macro->getNumTokens() > 1 && !Word.starts_with("__"));
      if (Word != "include" || !Rest.consume_front("\""))
        return;
      OptionalFileEntryRef File = PP.LookupFile(
          Where, Rest.split('"').first, /*isAngled=*/false, nullptr, nullptr,
          nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
      if (File && SkippedFiles.insert(*File).second)
        if (auto Buffer = PP.getFileManager().getBufferForFile(*File))
          readSkipped((*Buffer)->getBuffer(), Where, Level);
    });
  }

  StringRef text(SourceRange Range) const {
    return Lexer::getSourceText(SM.getExpansionRange(Range), SM,
                                PP.getLangOpts());
  }

  void taint(const IdentifierInfo *Name, Varies Level) {
    if (Level == Varies::Never)
      return;
    Macros[Name] = std::max(Macros[Name], Level);
    ++Out->VaryingMacros;
  }

  Varies ofDefined(const IdentifierInfo *Name) const {
    return Name->getName() == ArchMacro ? Varies::BetweenHostAndDevice
                                        : ofMacro(Name);
  }

  /// An undefined macro is never expanded, so the text has to be read.
  Varies ofCondition(SourceRange Condition) {
    JustClosed = Varies::Never;
    Varies Level = Out->of(Condition);
    forEachWord(text(Condition), [&](StringRef Word, StringRef Previous) {
      if (auto It = PP.getIdentifierTable().find(Word);
          It != PP.getIdentifierTable().end())
        Level = std::max(Level, Previous == "defined" ? ofDefined(It->second)
                                                      : ofMacro(It->second));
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
  llvm::DenseSet<FileEntryRef> SkippedFiles;
  Varies JustClosed = Varies::Never;
  bool PastPredefines = false;
};

std::shared_ptr<ArchDependence> ArchDependence::watch(Preprocessor &PP) {
  auto Result = std::make_shared<ArchDependence>(PP.getSourceManager());
  Result->Watched = &PP;
  PP.addPPCallbacks(std::make_unique<Watcher>(Result, PP));
  return Result;
}

Varies ArchDependence::ofUserCode() const {
  if (UserCode)
    return *UserCode;
  Varies Level = Varies::Never;
  for (const auto &[File, InFile] : Regions)
    if (!isInLibrary(SM.getLocForStartOfFile(File), SM))
      for (const auto &[Start, Each] : InFile)
        Level = std::max(Level, Each.Level);
  return UserCode.emplace(Level);
}

Varies ArchDependence::ofPrecompiled(FileID File) const {
  if (File.isInvalid() || !SM.isLoadedFileID(File))
    return Varies::Never;
  auto HasName = [&](FileID Each) {
    return SM.getBufferData(Each).contains(ArchMacro);
  };
  bool IsSystem = isInLibrary(SM.getLocForStartOfFile(File), SM);
  auto [It, IsNew] = NamesMacro.try_emplace(IsSystem ? File : FileID());
  if (IsNew && IsSystem)
    It->second = HasName(File);
  // One user's header can pass its choice on to another.
  for (unsigned I = 0;
       IsNew && !IsSystem && !It->second && I < SM.loaded_sloc_entry_size();
       ++I)
    if (const SrcMgr::SLocEntry &Entry = SM.getLoadedSLocEntry(I);
        Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      It->second = HasName(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
  return It->second ? Varies::BetweenTargets : Varies::Never;
}

Varies ArchDependence::of(SourceRange Range) const {
  if (Range.isInvalid())
    return Varies::Never;
  auto [File, Start] = SM.getDecomposedExpansionLoc(Range.getBegin());
  unsigned End =
      SM.getFileOffset(SM.getExpansionRange(Range.getEnd()).getEnd());
  Varies Level = ofPrecompiled(File);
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
