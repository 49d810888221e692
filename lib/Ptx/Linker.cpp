//===- Linker.cpp - Which definition a name stands for --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Linker.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"
#include "launchcheck/Twin/Meaning.h"
#include <cstring>
#include <utility>

using namespace launchcheck;
using namespace launchcheck::ptx;

static std::string quote(std::string_view Symbol) {
  return concat("'", shortenName(demangle(std::string(Symbol))), "'");
}

bool ptx::isLiteral(const Symbol &S) {
  constexpr std::string_view Prefixes[] = {
      "$str",       "_$_str",     "__const_$_",        "__cudart_",
      "__func___$", "__unnamed_", "__PRETTY_FUNCTION_"};
  if (S.Linkage != Symbol::Internal || !S.IsDefined ||
      std::none_of(std::begin(Prefixes), std::end(Prefixes),
                   [&](auto Prefix) { return startsWith(S.Name, Prefix); }))
    return false;
  // Its value may be another symbol's address.
  for (Lexer In(S.Text); !In.peek().isLast();)
    if (Token T = In.take();
        T.Kind == Token::Name && T.Text.data() != S.Name.data())
      return false;
  return true;
}

Linker::Linker(const std::vector<std::string_view> &Images, Target For) {
  std::vector<Origins> All;
  Unreadable = readOrigins(Images, For, All);
  for (Origins &Each : All) {
    Unit &U = Units.emplace_back();
    for (Source &Candidate : std::exchange(Each.Candidates, {}))
      U.Texts.emplace_back().From = std::move(Candidate);
    U.From = std::move(Each);
  }
}

static const Symbol *definitionIn(const Module &M, std::string_view Name) {
  auto It = M.Symbols.find(Name);
  return It != M.Symbols.end() && It->second.IsDefined ? &It->second : nullptr;
}

Failure Linker::compareCandidates(const Unit &U, std::string_view Name) {
  auto Outline = [&](const Module &M) {
    const Symbol *S = definitionIn(M, Name);
    return S ? outlineByNames(*S) : "";
  };
  for (size_t I = 1; I < U.Texts.size(); ++I)
    if (Outline(U.Texts[0]) != Outline(U.Texts[I]))
      return concat("the program has different PTX of ", quote(Name), " for ",
                    U.Texts[0].Architecture, " and ", U.Texts[I].Architecture,
                    ", and the running code may come from either; compile it "
                    "for one sm_ target of this device, with -lineinfo");
  return std::nullopt;
}

Failure Linker::findAll(std::string_view Name, Definitions &Out) {
  auto HasName = [&](const Module &M) {
    const std::string &Text = M.From.Text;
    return memmem(Text.data(), Text.size(), Name.data(), Name.size());
  };
  for (Unit &U : Units) {
    if (U.Texts.empty() && (Units.size() == 1 || U.From.mayHide(Name)))
      Out.Unseen = &U.From;
    if (!U.IsParsed && std::none_of(U.Texts.begin(), U.Texts.end(), HasName))
      continue;
    if (!std::exchange(U.IsParsed, true))
      for (Module &M : U.Texts)
        U.Problem = U.Problem ? U.Problem : M.parse();
    if (Failure F = U.Problem ? U.Problem : compareCandidates(U, Name))
      return F;
    if (const Symbol *S = definitionIn(U.Texts[0], Name))
      Out.All.push_back(S);
  }
  return std::nullopt;
}

Failure Linker::resolve(const Symbol &Declared, const Symbol *&Out) {
  Out = &Declared;
  bool IsPrivate = Declared.IsDefined && Declared.Linkage == Symbol::Internal;
  // The driver finds a kernel and a variable by its name alone.
  if (IsPrivate && Declared.Kind != Symbol::Kernel &&
      !isSharedWithKernel(Declared))
    return compareCandidates(
        *std::find_if(Units.begin(), Units.end(),
                      [&](const Unit &U) {
                        return U.IsParsed && &U.Texts[0] == Declared.Owner;
                      }),
        Declared.Name);
  if (auto It = Resolved.find(Declared.Name);
      It != Resolved.end() && !IsPrivate) {
    Out = It->second;
    return std::nullopt;
  }
  Definitions Found;
  if (Failure F = findAll(Declared.Name, Found))
    return F;
  if (Found.All.size() > 1 &&
      std::any_of(Found.All.begin(), Found.All.end(), [](const Symbol *S) {
        return S->Linkage == Symbol::Internal;
      }))
    return concat("the program has two different things named ",
                  quote(Declared.Name));

  auto Strong =
      std::find_if(Found.All.begin(), Found.All.end(), [](const Symbol *S) {
        return S->Linkage == Symbol::Visible;
      });
  if (Strong != Found.All.end()) {
    Out = *Strong;
  } else if (Found.All.empty() && judgeDriversFunction(Declared.Name)) {
    // Every module declares it alike.
  } else if (Found.Unseen) {
    return Found.Unseen->Lack;
  } else if (Found.All.empty()) {
    // Each module's declaration of dynamic shared memory has its own alignment.
    if (Declared.Space == ".shared")
      return std::nullopt;
    return concat("the kernel uses ", quote(Declared.Name),
                  ", which is not defined in the program's PTX");
  } else {
    Out = Found.All[0];
    for (const Symbol *Other : Found.All)
      if (Other != Out && Out->Kind != Symbol::Variable &&
          outline(*Other) != outline(*Out))
        return concat("the program's files have different code for ",
                      quote(Declared.Name),
                      ", and the linker's choice is not known");
  }
  Resolved[Out->Name] = Out;
  return std::nullopt;
}

Failure Linker::visit(const Symbol &S, Reach &Out,
                      std::map<const Symbol *, bool> &IsFinished,
                      unsigned Depth) {
  bool HasBody = S.Kind != Symbol::Variable && S.IsDefined;
  auto [State, IsNew] = IsFinished.try_emplace(&S, !HasBody);
  if (!IsNew && !State->second)
    return "the kernel is recursive, and a twin's stack might not fit";
  if (IsNew && !HasBody)
    Out.Others.push_back(&S);
  if (!IsNew || !HasBody)
    return std::nullopt;
  constexpr unsigned MostDepth = 100;
  if (Depth > MostDepth)
    return concat("the kernel's calls go more than ", MostDepth, " deep");

  std::optional<Function> F = parseFunction(S);
  if (!F)
    return concat("the PTX of ", quote(S.Name), " is not understood");
  for (Statement &Each : F->Body) {
    const Token *Callee = Each.opcode() == "call" ? &Each.callee() : nullptr;
    if (Callee && !Callee->IsFree)
      return "the kernel makes an indirect call";
    for (Token &T : Each.Tokens) {
      auto It =
          T.IsFree ? S.Owner->Symbols.find(T.Text) : S.Owner->Symbols.end();
      if (It == S.Owner->Symbols.end())
        continue;
      // A copy of the function would have another address.
      if (It->second.Kind != Symbol::Variable && &T != Callee)
        return concat("the kernel takes the address of ", quote(T.Text),
                      ", as code for -G often does; drop -G, or ",
                      BuildWithClang);
      if (Failure Problem = resolve(It->second, T.Refers))
        return Problem;
      if (T.Refers->Kind !=
          (&T == Callee ? Symbol::Function : Symbol::Variable))
        return concat("the PTX of ", quote(S.Name), " is not understood");
      if (Failure Problem = visit(*T.Refers, Out, IsFinished, Depth + 1))
        return Problem;
    }
  }
  State->second = true;
  Out.Functions.push_back(std::move(*F));
  return std::nullopt;
}

Failure Linker::gather(std::string_view Kernel, Reach &Out) {
  Definitions Found;
  if (Failure F = Unreadable ? Unreadable : findAll(Kernel, Found))
    return F;
  if (Found.All.empty() && Found.Unseen)
    return Found.Unseen->Lack;
  const Symbol *Entry = nullptr;
  if (Failure F = Found.All.empty() ? Failure() : resolve(*Found.All[0], Entry))
    return F;
  if (!Entry || Entry->Kind != Symbol::Kernel)
    return "the program's PTX does not have the kernel";
  std::map<const Symbol *, bool> IsFinished;
  return visit(*Entry, Out, IsFinished, 0);
}
