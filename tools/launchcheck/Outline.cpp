//===- Outline.cpp - What a file includes, and what it then reads ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "MovedHeaders.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace launchcheck;

OutlineRecorder &OutlineRecorder::watch(Preprocessor &PP,
                                        const KnownLibraries &Libraries,
                                        const ArchDependence &Arch) {
  auto Owned = std::make_unique<OutlineRecorder>(PP, Libraries, Arch);
  OutlineRecorder &Recorder = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  PP.setTokenWatcher([&Recorder](const Token &Next) { Recorder.add(Next); });
  return Recorder;
}

llvm::sys::fs::UniqueID OutlineRecorder::idOf(FileID File) const {
  return PP.getSourceManager().getFileEntryForID(File)->getUniqueID();
}

bool OutlineRecorder::isGuarded(FileID File) const {
  return PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(
      *PP.getSourceManager().getFileEntryRefForID(File));
}

void OutlineRecorder::LexedFileChanged(FileID File,
                                       LexedFileChangeReason Reason,
                                       SrcMgr::CharacteristicKind,
                                       FileID Previous, SourceLocation) {
  ++Changes;
  if (std::exchange(TokensAtChange, Tokens) != Tokens)
    WithOwnTokens.insert(Previous);
  // A header that reads such a macro varies by target, even if it is undefined.
  if (size_t Now = Arch.varyingMacros();
      std::exchange(VaryingMacros, Now) != Now)
    MayMove &= Current != Owner::User;
  if (Reason == LexedFileChangeReason::EnterFile)
    return enter(File);
  leave(Previous);
  Current = Owners.lookup(File);
}

void OutlineRecorder::enter(FileID File) {
  const SourceManager &SM = PP.getSourceManager();
  ++Depth;
  Owner Before = Current;
  Current = Owners[File] = !SM.getFileEntryForID(File) ? Owner::Us
                           : Libraries.hold(File)      ? Owner::Library
                                                       : Owner::User;
  if (Current == Owner::Us)
    return;
  bool IsUsers = Current == Owner::User;
  if (IsUsers) {
    // Links to one file have their own names in findings, and own neighbours.
    FileEntryRef Entry = *SM.getFileEntryRefForID(File);
    InAnyOrder +=
        llvm::hash_combine(SM.getFileManager().getCanonicalName(Entry),
                           SM.getFileManager().getCanonicalName(Entry.getDir()),
                           SM.isInSystemHeader(SM.getLocForStartOfFile(File)));
  } else {
    MayMove &= isAtFileScope() || Before != Owner::User;
    if (!UserTokens.empty())
      Late.emplace_back(File, UserTokens.size());
  }
  if (MayMove && isAtFileScope() &&
      (!IsUsers || (Before == Owner::User && UnsharedDepth == INT_MAX)))
    Movable[File] = {{idOf(File), 0, "", IsUsers, Changes}, Tokens};
}

void OutlineRecorder::leave(FileID File) {
  auto *It = Movable.find(File);
  bool IsWhole = It != Movable.end() && isGuarded(File) && isAtFileScope();
  if (It != Movable.end()) {
    auto &[Header, TokensBefore, StandsAlone] = It->second;
    Header.Tokens = Tokens - TokensBefore;
    Header.Closed = Changes;
    StandsAlone = IsWhole || (!Header.IsUsers && !WithOwnTokens.contains(File));
  }
  if (UnsharedDepth == Depth--)
    UnsharedDepth = IsWhole ? INT_MAX : Depth;
}

/// The cache learns only of those that the real parse makes.
void OutlineRecorder::noteLookup(StringRef Header) {
  if (Current == Owner::User)
    InAnyOrder += llvm::hash_value(Header);
}

void OutlineRecorder::InclusionDirective(SourceLocation Hash, const Token &,
                                         StringRef Name, bool IsAngled,
                                         CharSourceRange,
                                         OptionalFileEntryRef File, StringRef,
                                         StringRef, const Module *, bool,
                                         SrcMgr::CharacteristicKind) {
  noteLookup(Name);
  if (Current != Owner::User || !File)
    return;
  // A path alone would lose what the search path says of the header.
  OptionalFileEntryRef OnPath =
      IsAngled
          ? File
          : PP.LookupFile(Hash, Name, /*isAngled=*/true, nullptr, nullptr,
                          nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  bool IsOnPath =
      OnPath && OnPath->getNameAsRequested() == File->getNameAsRequested();
  Spellings.try_emplace(
      *File,
      (IsOnPath ? "<" + Name + ">" : "\"" + File->getNameAsRequested() + "\"")
          .str());
}

void OutlineRecorder::MacroDefined(const Token &Name,
                                   const MacroDirective *Directive) {
  if (Current != Owner::User)
    return;
  UnreadMacros.insert(Directive->getMacroInfo());
  bool LooksLikeGuard =
      Name.getIdentifierInfo() == LastRead &&
      Directive->getMacroInfo()->tokens_empty() &&
      !PP.getSourceManager().isWrittenInMainFile(Name.getLocation());
  if (!LooksLikeGuard)
    noteContent();
}

void OutlineRecorder::noteRead(const Token &Name, const MacroDefinition &D) {
  LastRead = Name.getIdentifierInfo();
  const MacroInfo *Macro = D.getMacroInfo();
  if (Current != Owner::Library || !MayMove || !UnreadMacros.erase(Macro))
    return;
  Settings.emplace_back(
      Name.getIdentifierInfo()->getName(),
      Lexer::getSourceText(
          CharSourceRange::getTokenRange(Macro->getDefinitionLoc(),
                                         Macro->getDefinitionEndLoc()),
          PP.getSourceManager(), PP.getLangOpts()));
}

/// As __FILE__ gives it.
static bool isNameOfOwnFile(const Token &Literal, const SourceManager &SM) {
  SourceLocation Loc = Literal.getLocation();
  if (Literal.isNot(tok::string_literal) || Loc.isFileID())
    return false;
  StringRef Name =
      llvm::sys::path::filename(SM.getFilename(SM.getExpansionLoc(Loc)));
  return StringRef(Literal.getLiteralData(), Literal.getLength())
      .drop_back()
      .ends_with(Name);
}

void OutlineRecorder::add(const Token &Next) {
  // Such a pragma, as "pack" is, bears on what follows.
  if (Next.isAnnotation())
    MayMove &= Braces || Current != Owner::User;
  if (Next.isAnnotation() || Next.is(tok::eof) || Current == Owner::Us)
    return;
  ++Tokens;
  noteContent();
  if (Current == Owner::User)
    UserTokens.push_back(Next.getLocation());
  Braces += Next.is(tok::l_brace) - Next.is(tok::r_brace);
  IsBetweenDeclarations = Next.isOneOf(tok::semi, tok::r_brace);
  // Which of a library's headers first includes another decides its spelling.
  bool HasText =
      Next.isLiteral() &&
      (Current == Owner::User || !isNameOfOwnFile(Next, PP.getSourceManager()));
  StringRef Text = HasText ? StringRef(Next.getLiteralData(), Next.getLength())
                   : Next.isLiteral() || !Next.getIdentifierInfo()
                       ? tok::getTokenName(Next.getKind())
                       : Next.getIdentifierInfo()->getName();
  uint64_t &Hash = Current == Owner::User ? OfUserCode : OfStatement;
  Hash = llvm::hash_combine(Hash, Text);
  if (IsBetweenDeclarations || Next.is(tok::l_brace))
    InAnyOrder += std::exchange(OfStatement, 0);
}

Outline OutlineRecorder::outline() const {
  const SourceManager &SM = PP.getSourceManager();
  Outline Result{{}, Settings, digest(), {}};
  for (auto [File, Position] : Late)
    Result.Late.emplace_back(idOf(File), Position);
  bool HasGap = false;
  for (const auto &[File, Each] : Movable) {
    // The analysis must see that another target may not include a header.
    bool MayBeAbsent = Arch.of(SM.getLocForStartOfFile(File)) != Varies::Never;
    HasGap |=
        MayBeAbsent &&
        Owners.lookup(SM.getFileID(SM.getIncludeLoc(File))) == Owner::User;
    if (Each.StandsAlone && !MayBeAbsent && !(HasGap && Each.Header.IsUsers))
      Result.Headers.emplace_back(Each.Header).Spelling =
          Spellings.lookup(SM.getFileEntryForID(File));
  }
  return Result;
}

bool OutlineRecorder::agreesWith(const Outline &Own, ASTContext &AST) const {
  if (digest() != Own.Digest)
    return false;
  const SourceManager &SM = PP.getSourceManager();
  // A file with no guard can have several.
  llvm::DenseMap<llvm::sys::fs::UniqueID, size_t> FirstPosition(
      Own.Late.begin(), Own.Late.end()),
      LastPosition(Own.Late.rbegin(), Own.Late.rend());
  for (auto [File, Position] : Late)
    if (WithOwnTokens.contains(File) &&
        Position > LastPosition.lookup(idOf(File)))
      return false;
  MovedHeaders Moved;
  for (auto [File, Of] : Owners) {
    if (Of == Owner::User)
      Moved.UserFiles.insert(File);
    // The main file is made after all that was read for it in advance.
    if (Of != Owner::Library || SM.getMainFileID() < File)
      continue;
    if (size_t Position = FirstPosition.lookup(idOf(File)))
      Moved.Places[File] = Position < UserTokens.size()
                               ? SM.getExpansionLoc(UserTokens[Position])
                               : SM.getLocForEndOfFile(SM.getMainFileID());
  }
  return !noticesMove(AST, Moved);
}
