//===- Outline.cpp - What a file includes, and what it then reads ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "MovedHeaders.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/Hashing.h"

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

void OutlineRecorder::LexedFileChanged(FileID File,
                                       LexedFileChangeReason Reason,
                                       SrcMgr::CharacteristicKind,
                                       FileID Previous, SourceLocation) {
  if (std::exchange(TokensAtChange, Tokens) != Tokens)
    WithOwnTokens.insert(Previous);
  // A header that reads such a macro varies by target, even if it is undefined.
  if (size_t Now = Arch.varyingMacros();
      std::exchange(VaryingMacros, Now) != Now)
    MayMove &= Current != Owner::User;
  Owner Before = Current;
  if (Reason == LexedFileChangeReason::ExitFile) {
    Current = Owners.lookup(File);
    if (auto *It = Movable.find(Previous); It != Movable.end())
      It->second.EndToken = Tokens;
    return;
  }
  Current = Owners[File] = !PP.getSourceManager().getFileEntryForID(File)
                               ? Owner::Us
                           : Libraries.hold(File) ? Owner::Library
                                                  : Owner::User;
  if (Current == Owner::Us)
    return;
  llvm::sys::fs::UniqueID Id =
      PP.getSourceManager().getFileEntryForID(File)->getUniqueID();
  if (Current == Owner::User) {
    // The cache must learn of it, even if it is empty.
    OfUserCode = llvm::hash_combine(OfUserCode, Id.getDevice(), Id.getFile());
    return;
  }
  bool IsAtFileScope = !Braces && IsBetweenDeclarations;
  MayMove &= IsAtFileScope || Before != Owner::User;
  if (MayMove && IsAtFileScope)
    Movable[File] = {Tokens, Tokens};
  if (HasUserTokens)
    Late.emplace_back(Id, Includes.size() - 1);
}

void OutlineRecorder::InclusionDirective(SourceLocation Hash, const Token &,
                                         StringRef Name, bool IsAngled,
                                         CharSourceRange,
                                         OptionalFileEntryRef File, StringRef,
                                         StringRef, const Module *, bool,
                                         SrcMgr::CharacteristicKind) {
  if (Current != Owner::User || !File)
    return;
  Includes.push_back(Hash);
  // A path alone would lose what the search path says of the header.
  bool IsOnPath =
      IsAngled ||
      PP.LookupFile(Hash, Name, /*isAngled=*/true, nullptr, nullptr, nullptr,
                    nullptr, nullptr, nullptr, nullptr, nullptr) == File;
  Spellings[*File] =
      (IsOnPath ? "<" + Name + ">" : "\"" + File->getName() + "\"").str();
}

void OutlineRecorder::MacroDefined(const Token &,
                                   const MacroDirective *Directive) {
  if (Current == Owner::User)
    UnreadMacros.insert(Directive->getMacroInfo());
}

void OutlineRecorder::noteRead(const Token &Name, const MacroDefinition &D) {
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

void OutlineRecorder::add(const Token &Next) {
  // Such a pragma, as "pack" is, bears on what follows.
  if (Next.isAnnotation())
    MayMove &= Braces || Current != Owner::User;
  if (Next.isAnnotation() || Next.is(tok::eof) || Current == Owner::Us)
    return;
  ++Tokens;
  HasUserTokens |= Current == Owner::User;
  Braces += Next.is(tok::l_brace) - Next.is(tok::r_brace);
  IsBetweenDeclarations = Next.isOneOf(tok::semi, tok::r_brace);
  // A library's __FILE__ depends on the way by which it was first included.
  const SourceManager &SM = PP.getSourceManager();
  bool HasText =
      Next.isLiteral() &&
      (Current == Owner::User || Next.isNot(tok::string_literal) ||
       !SM.isWrittenInScratchSpace(SM.getSpellingLoc(Next.getLocation())));
  StringRef Text = HasText ? StringRef(Next.getLiteralData(), Next.getLength())
                   : Next.isLiteral() || !Next.getIdentifierInfo()
                       ? tok::getTokenName(Next.getKind())
                       : Next.getIdentifierInfo()->getName();
  uint64_t &Hash = Current == Owner::User ? OfUserCode : OfStatement;
  Hash = llvm::hash_combine(Hash, Text);
  if (IsBetweenDeclarations || Next.is(tok::l_brace))
    OfLibraries += std::exchange(OfStatement, 0);
}

Outline OutlineRecorder::outline() const {
  const SourceManager &SM = PP.getSourceManager();
  Outline Result{{}, Settings, digest(), Late};
  for (const auto &[Id, Span] : Movable)
    // The analysis must see that another target may not include a header.
    if (OptionalFileEntryRef File = SM.getFileEntryRefForID(Id);
        File &&
        (!WithOwnTokens.contains(Id) ||
         PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*File)) &&
        Arch.of(SM.getLocForStartOfFile(Id)) == Varies::Never)
      Result.Headers.push_back({File->getUniqueID(),
                                Span.EndToken - Span.FirstToken,
                                Spellings.lookup(*File)});
  return Result;
}

bool OutlineRecorder::agreesWith(const Outline &Own, ASTContext &AST) const {
  if (digest() != Own.Digest)
    return false;
  const SourceManager &SM = PP.getSourceManager();
  llvm::DenseMap<llvm::sys::fs::UniqueID, size_t> Numbers(Own.Late.begin(),
                                                          Own.Late.end());
  MovedHeaders Moved;
  for (auto [File, Of] : Owners) {
    if (Of == Owner::User)
      Moved.UserFiles.insert(File);
    // The main file is made after all that was read for it in advance.
    if (Of != Owner::Library || SM.getMainFileID() < File)
      continue;
    if (auto It = Numbers.find(SM.getFileEntryForID(File)->getUniqueID());
        It != Numbers.end() && It->second < Includes.size())
      Moved.Places[File] = Includes[It->second];
  }
  return !noticesMove(AST, Moved);
}
