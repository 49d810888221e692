//===- Tokens.cpp - The user's files, before preprocessing ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Tokens.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace launchcheck;

static constexpr size_t Padding = 3;

std::vector<RawToken> launchcheck::lexRaw(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 =
      Language.LineComment = Language.RawStringLiterals = Language.CUDA = true;
  Lexer In(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<RawToken> All(Padding, {"", 0, tok::eof, true});
  Token Next;
  for (In.LexFromRawLexer(Next); Next.isNot(tok::eof);
       In.LexFromRawLexer(Next)) {
    unsigned Offset = In.getCurrentBufferOffset() - Next.getLength();
    All.push_back({Text.substr(Offset, Next.getLength()), Offset,
                   Next.getKind(), Next.isAtStartOfLine()});
  }
  All.insert(All.end(), Padding, {"", unsigned(Text.size()), tok::eof, true});
  return All;
}

const RawToken *launchcheck::skipBrackets(const RawToken *Open) {
  int Depth = 0;
  const RawToken *T = Open;
  do
    Depth += T->isOneOf({"(", "{"}) - T->isOneOf({")", "}"});
  while ((++T)->Kind != tok::eof && Depth > 0);
  return T;
}

Tokens launchcheck::bodyAfter(const RawToken *Name) {
  if (Name[1].Text != "(" ||
      Name->isOneOf({"if", "for", "while", "switch", "catch", "constexpr",
                     "defined", "__launch_bounds__"}))
    return {};
  const RawToken *Start = skipBrackets(Name + 1), *T = Start;
  // Qualifiers, a result type and a constructor's initializers may follow.
  if (!T->isOneOf({"{", ":", "->", "const", "noexcept", "override"}))
    return {};
  while (T->Kind != tok::eof && !T->isOneOf({"{", ";", ")", "}"}))
    T = T->Text == "(" ? skipBrackets(T) : T + 1;
  return T->Text == "{" ? Tokens(Name + 1, skipBrackets(T)) : Tokens();
}

bool launchcheck::hasPhrase(Tokens All,
                            std::initializer_list<StringRef> Phrase) {
  return std::search(All.begin(), All.end(), Phrase.begin(), Phrase.end(),
                     [](const RawToken &T, StringRef Word) {
                       return T.Text == Word;
                     }) != All.end();
}

bool launchcheck::hasDirective(Tokens Code) {
  return llvm::any_of(Code, [](const RawToken &T) {
    return T.StartsLine && T.Text == "#" && (&T)[1].Text != "pragma";
  });
}

bool launchcheck::declaresKernel(const RawToken *Name) {
  if (Name[1].Text != "(")
    return false;
  for (; Name->Kind != tok::eof && !Name->isOneOf({";", "{", "}"}); --Name)
    if (Name->Text == "__global__")
      return true;
  return false;
}

UserTokens::UserTokens(const SourceManager &SM, const UserCode &Users)
    : SM(SM) {
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (!Entry.isFile() || !Entry.getFile().getContentCache().OrigEntry ||
        !Users.holds(Start))
      continue;
    FileID File = SM.getFileID(Start);
    StringRef Text = SM.getBufferData(File);
    if (auto [It, IsNew] = ByText.try_emplace(Text.data()); IsNew) {
      It->second = lexRaw(Text);
      Files.push_back(File);
      findDefinitions(of(File));
    }
  }
}

void UserTokens::findDefinitions(Tokens All) {
  StringRef Class;
  for (const RawToken &T : All) {
    if ((&T)[-1].isOneOf({"struct", "class"}) && (&T)[1].isOneOf({"{", ":"}))
      Class = T.Text;
    if (T.Text == "operator")
      Functions[Class].push_back(
          bodyAfter(&T + 1 + (&T)[1].isOneOf({"(", "["})));
    else if ((&T)[-2].Text == "#" && (&T)[-1].Text == "define")
      Macros[T.Text].push_back(
          Tokens(&T + 1, All.end()).take_until([](const RawToken &Each) {
            return Each.StartsLine;
          }));
    else if (Tokens Body = T.isWord() ? bodyAfter(&T) : Tokens();
             !Body.empty() && !declaresKernel(&T))
      Functions[T.Text].push_back(Body);
  }
}

Tokens UserTokens::in(Span Part) const {
  auto It = ByText.find(SM.getBufferData(Part.File).data());
  if (It == ByText.end())
    return {};
  Tokens All = Tokens(It->second).drop_front(Padding).drop_back(Padding);
  auto From = [&](unsigned Offset) {
    return llvm::partition_point(
        All, [&](const RawToken &T) { return T.Offset < Offset; });
  };
  return {From(Part.Begin), From(Part.End)};
}
