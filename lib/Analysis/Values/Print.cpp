//===- Print.cpp - Terms as text, for debugging and tests -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/ForFindings.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;
using namespace launchcheck;

static void printType(TermType Type, raw_ostream &OS) {
  OS << "uifa"[Type.Kind] << unsigned(Type.Bits);
}

static void printUnknown(const UnknownTerm *U, raw_ostream &OS) {
  constexpr const char *Origins[] = {"input",        "status",    "opaque",
                                     "device",       "imprecise", "computed",
                                     "uninitialized"};
  OS << Origins[llvm::to_underlying(U->origin())] << '.';
  // An unknown is equal only to itself.
  if (U->variable())
    OS << *U->variable();
  else
    OS << llvm::format_hex_no_prefix(reinterpret_cast<uintptr_t>(U) & 0xfffff,
                                     5);
  if (const Term *Value = ForFindings::presumptionOf(U))
    OS << "~(" << *Value << ')';
}

void Term::print(raw_ostream &OS) const {
  llvm::TypeSwitch<const Term *>(this)
      .Case([&](const ConstantTerm *T) {
        OS << (Type == AggregateType ? "{}" : formatValue(T->bits(), Type));
      })
      .Case([&](const UnknownTerm *T) { printUnknown(T, OS); })
      .Case([&](const BinaryTerm *T) {
        OS << '(' << *T->left() << ' '
           << BinaryOperator::getOpcodeStr(T->opcode()) << ' ' << *T->right()
           << ')';
      })
      .Case([&](const CastTerm *T) {
        printType(Type, OS);
        OS << '(' << *T->operand() << ')';
      })
      .Case([&](const MathTerm *T) {
        OS << functionName(T->function()) << '(' << *T->operand() << ')';
      })
      .Case([&](const SelectTerm *T) {
        OS << '(' << *T->condition() << " ? " << *T->arm(true) << " : "
           << *T->arm(false) << ')';
      })
      .Case([&](const NamedTerm *T) {
        OS << *T->variable() << '=' << *T->value();
      })
      .Case([&](const ObjectTerm *T) { OS << '#' << T->age(); })
      .Case([&](const FunctionTerm *T) { OS << '&' << *T->decl(); })
      .Case([&](const KeyTerm *T) {
        OS << '.' << (T->decl() ? T->decl()->getNameAsString() : "");
      })
      .Case([&](const MemberTerm *T) {
        OS << *T->base() << '[' << *T->key() << ']';
      })
      .Case([&](const UpdateTerm *T) {
        OS << *T->base() << '{' << *T->key() << ": " << *T->value() << '}';
      })
      .Default([&](const Term *) {
        llvm::interleaveComma(llvm::make_pointee_range(operands()), OS);
      });
}

void Term::dump() const { llvm::errs() << *this << '\n'; }
