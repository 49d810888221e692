//===- Outline.cpp - Whether two copies of a function are alike -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Linker.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;
using namespace launchcheck::ptx;

namespace {
/// Each file has its own names for labels, registers and private symbols, so
/// those are numbered in the order of their first use.
class Outliner {
public:
  explicit Outliner(bool TrustsNames) : TrustsNames(TrustsNames) {}

  std::string write(const Symbol &S) {
    Text = concat(S.Linkage + 0, S.Owner->whyLimitsMatter().value_or(""));
    Queue = {&S};
    // A function adds to the queue the private symbols that it uses.
    for (size_t Next = 0; Next < Queue.size();) {
      Current = Queue[Next++];
      Locals.clear();
      if (isLiteral(*Current) ||
          (TrustsNames && Current->Kind == Symbol::Variable))
        addAll(Current->Text);
      else if (auto F = Current->Kind == Symbol::Variable
                            ? std::nullopt
                            : parseFunction(*Current))
        add(*F);
      else
        Text += concat(" only ", Current);
    }
    return Text;
  }

private:
  void add(const Function &F) {
    addAll(F.Head);
    addAll(F.Parameters);
    for (const auto &[Name, Numbers] : F.Directives) {
      Text += Name;
      for (uint32_t Number : Numbers)
        Text += concat(' ', Number);
    }
    for (const Statement &S : F.Body) {
      Text += S.opcode();
      for (const Token &T : S.Tokens)
        add(T);
    }
  }

  void addAll(std::string_view Part) {
    for (Lexer In(Part); !In.peek().isLast();)
      add(In.take());
  }

  void add(const Token &T) {
    Text += ' ';
    const auto &Symbols = Current->Owner->Symbols;
    auto It = T.IsFree && !TrustsNames ? Symbols.find(T.Text) : Symbols.end();
    if (It != Symbols.end() && It->second.IsDefined &&
        It->second.Linkage == Symbol::Internal) {
      auto [Known, IsNew] = Privates.try_emplace(&It->second, Privates.size());
      if (IsNew)
        Queue.push_back(&It->second);
      Text.append("@").append(std::to_string(Known->second));
    } else if (T.Kind == Token::Name && !T.IsFree &&
               !(TrustsNames && Current->Kind == Symbol::Variable)) {
      size_t Number = Locals.try_emplace(T.Text, Locals.size()).first->second;
      Text.append("#").append(std::to_string(Number));
    } else {
      Text += T.Text;
    }
  }

  bool TrustsNames;
  std::string Text;
  std::vector<const Symbol *> Queue;
  const Symbol *Current = nullptr;
  std::unordered_map<const Symbol *, size_t> Privates;
  std::unordered_map<std::string_view, size_t> Locals;
};
} // namespace

std::string ptx::outline(const Symbol &S) {
  return Outliner(/*TrustsNames=*/false).write(S);
}

std::string ptx::outlineByNames(const Symbol &S) {
  return Outliner(/*TrustsNames=*/true).write(S);
}
