//===- Outline.cpp - What a file includes, and what it then reads ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outline.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/Hashing.h"

using namespace clang;
using namespace launchcheck;

OutlineRecorder &OutlineRecorder::watch(Preprocessor &PP,
                                        Frameworks Libraries) {
  auto Owned = std::make_unique<OutlineRecorder>(PP, std::move(Libraries));
  OutlineRecorder &Recorder = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  PP.setTokenWatcher([&Recorder](const Token &Next) { Recorder.add(Next); });
  return Recorder;
}

void OutlineRecorder::LexedFileChanged(FileID File,
                                       LexedFileChangeReason Reason,
                                       SrcMgr::CharacteristicKind,
                                       FileID Previous, SourceLocation) {
  const SourceManager &SM = PP.getSourceManager();
  if (std::exchange(TokensAtChange, Tokens) != Tokens)
    WithOwnTokens.insert(Previous);
  Owner Before = Current;
  Current = !SM.getFileEntryForID(File)                  ? Owner::Us
            : Users.holds(SM.getLocForStartOfFile(File)) ? Owner::User
                                                         : Owner::Library;
  if (Reason == LexedFileChangeReason::ExitFile) {
    if (auto *It = Movable.find(Previous); It != Movable.end())
      It->second.EndToken = Tokens;
  } else if (Current == Owner::Library) {
    bool IsAtFileScope = !Braces && IsBetweenDeclarations;
    MayMove &= IsAtFileScope || Before != Owner::User;
    if (MayMove && IsAtFileScope)
      Movable[File] = {Tokens, Tokens};
  }
}

void OutlineRecorder::InclusionDirective(SourceLocation Hash, const Token &,
                                         StringRef Name, bool IsAngled,
                                         CharSourceRange,
                                         OptionalFileEntryRef File, StringRef,
                                         StringRef, const Module *, bool,
                                         SrcMgr::CharacteristicKind) {
  if (Current != Owner::User || !File)
    return;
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

Outline OutlineRecorder::outline(const ArchDependence &Arch) const {
  const SourceManager &SM = PP.getSourceManager();
  Outline Result{{}, Settings, digest()};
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
