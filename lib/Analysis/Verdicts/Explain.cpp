//===- Explain.cpp - Where a finding goes, and its notes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Explain.h"
#include "Values/ForFindings.h"
#include "launchcheck/Advice/Advice.h"
#include "launchcheck/Rules/Text.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostValueNotes = 6;

StringRef launchcheck::shortText(const Expr *E, const ASTContext &Context) {
  constexpr size_t Longest = 60;
  StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(E->getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts());
  return Text.size() <= Longest && !Text.contains('\n') ? Text : "";
}

StringRef launchcheck::sharedSizeText(const Visit &V,
                                      const ASTContext &Context) {
  const Expr *Bytes =
      V.Site->InLibrary ? nullptr : V.Site->operand(Operand::Shared, -1);
  return Bytes ? shortText(Bytes, Context) : "";
}

static const NamedDecl *declarationOf(const Term *T) {
  return llvm::TypeSwitch<const Term *, const NamedDecl *>(T)
      .Case<NamedTerm, UnknownTerm>([](auto *Each) { return Each->variable(); })
      .Case<FunctionTerm, KeyTerm>([](auto *Each) { return Each->decl(); })
      .Default([](const Term *) { return nullptr; });
}

/// For example "shape.rows", for a part of a parameter.
static std::string partName(const Term *T) {
  if (const auto *Field = dyn_cast<MemberTerm>(T)) {
    std::string Whole = partName(Field->base());
    const NamedDecl *Name = declarationOf(Field->key());
    return Whole.empty() || !Name ? ""
                                  : concat(Whole, '.', Name->getNameAsString());
  }
  if (const NamedDecl *Name = declarationOf(T))
    return Name->getNameAsString();
  const auto *U = dyn_cast<UnknownTerm>(T);
  const auto *Parts = U ? dyn_cast_or_null<PairTerm>(U->arguments()) : nullptr;
  if (!Parts || !Parts->rest())
    return "";
  std::string Whole = partName(Parts->first()), Part = partName(Parts->rest());
  // The source does not name the base class that a field is in.
  if (isa_and_nonnull<RecordDecl>(declarationOf(Parts->rest())))
    return Whole;
  if (std::optional<uint64_t> Index = Parts->rest()->constant();
      Index && !Whole.empty())
    return concat(Whole, '[', *Index, ']');
  return Whole.empty() || Part.empty() ? Part : concat(Whole, '.', Part);
}

bool launchcheck::isCopyOf(const Term *T, const Term *Unknown) {
  T = T->canonical();
  if (const auto *Cast = dyn_cast<CastTerm>(T))
    return isCopyOf(Cast->operand(), Unknown);
  if (const auto *Choice = dyn_cast<SelectTerm>(T))
    for (bool Truth : {true, false})
      if (Choice->arm(!Truth)->constant() &&
          !llvm::is_contained(ForFindings::unknownsOf(Choice->condition()),
                              Unknown))
        return isCopyOf(Choice->arm(Truth), Unknown);
  const Term *Taken = ForFindings::presumptionOf(T);
  return T == Unknown || (Taken && isCopyOf(Taken, Unknown));
}

std::string launchcheck::inputName(const UnknownTerm *Unknown,
                                   ArrayRef<const Term *> Roots,
                                   const FileContext *File) {
  if (Unknown->imported() || !File)
    return Unknown->imported() ? Unknown->imported()->Name : "";
  const ASTContext &Context = File->AST;
  const NamedDecl *Variable = Unknown->variable();
  StringRef Asked;
  walkTerms(Roots, [&](const Term *T) {
    if (const auto *Copy = dyn_cast<NamedTerm>(T);
        Copy && !Unknown->variable() && isCopyOf(T->canonical(), Unknown)) {
      if (isa<VarDecl>(Copy->variable()) && Asked.empty())
        Variable = Copy->variable();
      else if (isa<FunctionDecl>(Copy->variable()) && Asked.empty())
        Asked = shortText(Copy->source(), Context);
    }
    return !isa<UnknownTerm>(T);
  });
  const Expr *Source = Unknown->source();
  StringRef Text = Source ? shortText(Source, Context) : "";
  // A reserved name belongs to a library, wherever that is included from. What
  // a getter's body calls the value does not say which one was asked for.
  bool IsHidden = Source && (!File->Calls.Users.holds(Source->getExprLoc()) ||
                             Text.starts_with("__"));
  if (IsHidden || !Asked.empty())
    Text = Asked;
  // What is read from memory has a better name than any variable it is put in.
  else if (!Text.empty() && !isa<CallExpr>(Source))
    return Text.str();
  if (Variable)
    return Variable->getNameAsString();
  return Text.empty() && !IsHidden ? partName(Unknown) : Text.str();
}

SourceLocation launchcheck::inputLocation(const UnknownTerm *Unknown,
                                          SourceLocation Otherwise) {
  return Unknown->variable() ? Unknown->variable()->getLocation()
         : Unknown->source() ? Unknown->source()->getBeginLoc()
                             : Otherwise;
}

/// \p Within is the operator that \p T is the left operand of.
static std::string formula(const Term *T, const Term *Whole,
                           std::optional<BinaryOperatorKind> Within,
                           const FileContext *File, unsigned &Fuel) {
  if (!Fuel)
    return "";
  --Fuel;
  if (std::optional<uint64_t> Bits = T->constant())
    return formatValue(*Bits, T->type());
  if (const Term *Taken = ForFindings::presumptionOf(T))
    return formula(Taken, Whole, Within, File, Fuel);
  if (const auto *Unknown = dyn_cast<UnknownTerm>(T))
    return inputName(Unknown, Whole, File);
  if (isa<CastTerm>(T))
    return formula(T->operands().front(), Whole, Within, File, Fuel);
  if (const auto *Named = dyn_cast<NamedTerm>(T)) {
    std::string Inner = formula(Named->value(), Whole, Within, File, Fuel);
    if (Inner.empty() && T == Whole && isa<TypeDecl>(Named->variable()))
      return shortText(Named->source(), File->AST).str();
    return Inner.empty() && isa<VarDecl>(Named->variable())
               ? Named->variable()->getNameAsString()
               : Inner;
  }
  if (Unknowns Only =
          isa<SelectTerm>(T) ? ForFindings::unknownsOf(T) : Unknowns();
      !Only.empty() && isCopyOf(T, Only.back()))
    return inputName(Only.back(), Whole, File);
  if (const auto *Math = dyn_cast<MathTerm>(T)) {
    std::string Inner = formula(Math->operand(), Whole, {}, File, Fuel);
    return Inner.empty()
               ? ""
               : concat(functionName(Math->function()), '(', Inner, ')');
  }
  const auto *Both = dyn_cast<BinaryTerm>(T);
  if (!Both)
    return "";
  BinaryOperatorKind Op = Both->opcode();
  bool IsAdditive = BinaryOperator::isAdditiveOp(Op);
  std::string Left = formula(Both->left(), Whole, Op, File, Fuel),
              Right = formula(Both->right(), Whole, BO_Comma, File, Fuel);
  if (Left.empty() || Right.empty())
    return "";
  std::string Text =
      concat(Left, ' ', BinaryOperator::getOpcodeStr(Op).str(), ' ', Right);
  return !Within || Within == Op || isComparison(*Within) ||
                 (Within == BO_Div && Op == BO_Mul) ||
                 (BinaryOperator::isAdditiveOp(*Within) &&
                  (IsAdditive || BinaryOperator::isMultiplicativeOp(Op)))
             ? Text
             : concat('(', Text, ')');
}

std::string launchcheck::formulaOf(const Term *T, const FileContext *File) {
  constexpr size_t Longest = 120;
  unsigned Fuel = Longest;
  std::string Text = formula(T, T, {}, File, Fuel);
  return Text.size() <= Longest ? Text : "";
}

std::string launchcheck::describeCondition(const Term *T, bool Truth,
                                           const FileContext *File) {
  const auto *Test = dyn_cast<BinaryTerm>(T);
  if (Test && Test->left()->type() == BoolType &&
      Test->right()->constant() == 0)
    return describeCondition(Test->left(), Truth == (Test->opcode() == BO_NE),
                             File);
  std::string Left = formulaOf(Test ? Test->left() : T, File),
              Right = Test    ? formulaOf(Test->right(), File)
                      : Truth ? "true"
                              : "false";
  if (Left.empty() || Right.empty())
    return "";
  StringRef Relation =
      Test && isComparison(Test->opcode())
          ? BinaryOperator::getOpcodeStr(
                Truth ? Test->opcode()
                      : BinaryOperator::negateComparisonOp(Test->opcode()))
          : "is";
  return concat(Left, ' ', Relation.str(), ' ', Right);
}

static std::string describeVariable(const NamedTerm *Named, uint64_t Bits,
                                    const ASTContext &Context) {
  std::string Name = Named->variable()->getNameAsString(),
              Value = formatValue(Bits, Named->type());
  const Expr *Source = Named->source()->IgnoreParenImpCasts();
  const auto *Assignment = dyn_cast<BinaryOperator>(Source);
  if (Assignment && Assignment->getOpcode() == BO_Assign) {
    if (StringRef Target = shortText(Assignment->getLHS(), Context);
        !Target.empty())
      Name = Target;
    Source = Assignment->getRHS();
  }
  const auto *Step = dyn_cast<UnaryOperator>(Source);
  if (isa<CompoundAssignOperator>(Source) ||
      (Step && Step->isIncrementDecrementOp()))
    return concat("'", Name, "' becomes ", Value);
  std::string Text = shortText(Source, Context).str();
  const auto *Variable = dyn_cast<VarDecl>(Named->variable());
  if (Text.empty() || Text == Name || Text == Value ||
      (Variable && Variable->isCXXForRangeDecl()) ||
      isa<IntegerLiteral>(Source->IgnoreImpCasts()))
    return concat("'", Name, "' is ", Value);
  return concat("'", Name, "' is ", Text, ", which is ", Value);
}

void launchcheck::addValueNotes(Diagnosis &D, ArrayRef<const Term *> Roots,
                                Case &C, const ASTContext &Context) {
  SmallVector<const Term *> Queue(Roots);
  llvm::SmallPtrSet<const void *, 16> Seen;
  unsigned Count = 0;
  for (size_t Next = 0; Next < Queue.size() && Count < MostValueNotes; ++Next) {
    const Term *T = C.resolve(Queue[Next]);
    std::optional<uint64_t> Value = T ? C.valueOf(T) : std::nullopt;
    if (!Value || !Seen.insert(T).second)
      continue;
    if (const auto *Named = dyn_cast<NamedTerm>(T);
        Named && !isa<FunctionDecl, TypeDecl>(Named->variable()) &&
        Seen.insert(Named->variable()).second) {
      SourceLocation Loc = Named->source()->getBeginLoc();
      D.Notes.push_back({Loc.isValid() ? Loc : Named->variable()->getLocation(),
                         describeVariable(Named, *Value, Context)});
      ++Count;
    }
    llvm::append_range(Queue, T->operands());
  }
}
