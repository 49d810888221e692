//===- Guards.cpp - Conditions that may be protecting a launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Guards.h"
#include "Source/KnownFunctions.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isPointerOrStatus(const UnknownTerm *Unknown) {
  const Expr *Source = Unknown->source();
  if (!Source || Unknown->origin() != Origin::Opaque ||
      !isa<CallExpr, CastExpr, CXXNewExpr>(Source))
    return Unknown->origin() == Origin::Status;
  const EnumDecl *Enum = Source->getType()->getAsEnumDecl();
  return Source->getType()->isPointerType() ||
         (Enum && StringRef(Source->getType().getAsString()).starts_with("cu"));
}

/// Whether \p IsSubject holds for a part of a condition, presumptions included.
/// The operands of a term are left out if \p IsAside holds for it.
static bool anyPart(ArrayRef<Requirement> Required,
                    llvm::function_ref<bool(const Term *)> IsSubject,
                    llvm::function_ref<bool(const Term *)> IsAside) {
  llvm::SmallSetVector<const Term *, 8> Roots(llvm::from_range,
                                              llvm::make_first_range(Required));
  bool Found = false;
  // Each round walks the presumptions that the one before it met.
  for (size_t Next = 0; Next < Roots.size() && !Found;) {
    SmallVector<const Term *> Round(
        llvm::drop_begin(Roots, std::exchange(Next, Roots.size())));
    walkTerms(Round, [&](const Term *T) {
      Found |= IsSubject(T);
      if (Found || IsAside(T) ||
          (isa<UnknownTerm>(T) && isPointerOrStatus(cast<UnknownTerm>(T))))
        return false;
      if (const Term *Taken = ForFindings::presumptionOf(T))
        Roots.insert(Taken);
      return true;
    });
  }
  return Found;
}

bool launchcheck::mentions(ArrayRef<Requirement> Required,
                           llvm::function_ref<bool(const Term *)> IsSubject) {
  return anyPart(Required, IsSubject, [](const Term *) { return false; });
}

bool launchcheck::judges(ArrayRef<Requirement> Required,
                         const FileContext &File,
                         llvm::function_ref<bool(const Term *)> IsSubject) {
  return anyPart(Required, IsSubject, [&](const Term *T) {
    const auto *Quotient = dyn_cast<BinaryTerm>(T);
    if (!Quotient ||
        (Quotient->opcode() != BO_Div && Quotient->opcode() != BO_Rem))
      return false;
    Unknowns Divided = ForFindings::unknownsOf(Quotient->left());
    return !Divided.empty() && llvm::all_of(Divided, [&](const UnknownTerm *U) {
      return isProblemSize(U, File);
    });
  });
}

bool launchcheck::comparesWithOthers(ArrayRef<Requirement> Required,
                                     const Term *Value) {
  Unknowns Own = ForFindings::unknownsOf(Value);
  auto IsOwn = [&](const Term *T) { return llvm::is_contained(Own, T); };
  return !Own.empty() && llvm::any_of(Required, [&](const Requirement &R) {
    return mentions(R, IsOwn) &&
           !llvm::all_of(ForFindings::unknownsOf(R.first), IsOwn);
  });
}

/// The record that \p Unknown is a field of, or an element of a field. Null if
/// there is none.
static const RecordDecl *recordOf(const UnknownTerm *Unknown) {
  const auto *Part = dyn_cast_or_null<PairTerm>(Unknown->arguments());
  if (!Part || !Part->rest())
    return nullptr;
  if (const auto *Array = dyn_cast<UnknownTerm>(Part->first());
      Array && Part->rest()->type() == IndexType)
    return recordOf(Array);
  const auto *Key = dyn_cast<KeyTerm>(Part->rest());
  const auto *Field = Key ? dyn_cast_or_null<FieldDecl>(Key->decl()) : nullptr;
  return Field ? Field->getParent() : nullptr;
}

bool launchcheck::isAxisOfDim3(const UnknownTerm *Unknown) {
  const RecordDecl *Record = recordOf(Unknown);
  return Record && isDim3(Record->getASTContext().getCanonicalTagType(Record));
}

bool launchcheck::isDeviceProperty(const UnknownTerm *Unknown) {
  const RecordDecl *Record = recordOf(Unknown);
  return Record && Record->getIdentifier() &&
         Record->getName() == "cudaDeviceProp";
}

/// Whether the name is that of an array's extent.
static bool namesExtent(const UnknownTerm *Unknown, const FileContext &File) {
  static const llvm::Regex Hint(
      "[.>]sizes?\\(|[.>](get_?)?dims?[0-9]?[[(]|numel|extent|shape|rows|cols|"
      "columns|width|height|length|batch|channel|[.>]ne\\[",
      llvm::Regex::IgnoreCase);
  // A call's arguments say nothing of its result.
  std::string Name = inputName(Unknown, {}, File);
  if (isa_and_nonnull<CallExpr>(Unknown->source()) &&
      Name.rfind('(') != std::string::npos)
    Name.resize(Name.rfind('(') + 1);
  return Unknown->type() != BoolType && Hint.match(Name);
}

static bool namesDevice(const UnknownTerm *Unknown, const FileContext &File) {
  static const llvm::Regex Hint("warp|arch|major|minor|capab|^cc|^sm|_sm|"
                                "shared|smem|dev|gpu|prop|limit|max|"
                                "version|hopper|ampere|blackwell",
                                llvm::Regex::IgnoreCase);
  return Hint.match(inputName(Unknown, {}, File));
}

bool launchcheck::isProblemSize(const UnknownTerm *Unknown,
                                const FileContext &File) {
  return (Unknown->origin() == Origin::Input ||
          (Unknown->origin() == Origin::Opaque &&
           namesExtent(Unknown, File))) &&
         !namesDevice(Unknown, File);
}

bool launchcheck::isPlainData(const UnknownTerm *Unknown,
                              const FileContext &File) {
  return Unknown->origin() == Origin::Opaque &&
         isa_and_nonnull<ArraySubscriptExpr, MemberExpr>(Unknown->source()) &&
         !namesDevice(Unknown, File);
}

bool launchcheck::mayDescribeDevice(const UnknownTerm *Unknown,
                                    const FileContext &File) {
  return !isPointerOrStatus(Unknown) && !isProblemSize(Unknown, File);
}
