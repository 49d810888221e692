//===- Inputs.cpp - Where an unknown comes from ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Inputs.h"
#include "Engine/Model.h"
#include "Source/DeviceProperties.h"
#include "Source/KnownFunctions.h"
#include "Source/Libraries.h"
#include "Values/ForFindings.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isPointerOrStatus(const UnknownTerm *Unknown) {
  const Expr *Source = Unknown->source();
  if (!Source || Unknown->origin() != Origin::Opaque ||
      Unknown->type() == AggregateType ||
      !isa<CallExpr, CastExpr, CXXNewExpr>(Source))
    return Unknown->origin() == Origin::Status;
  const EnumDecl *Enum = Source->getType()->getAsEnumDecl();
  return Source->getType()->isPointerType() ||
         (Enum && (isInLibrary(Enum) || isInToolkit(Enum)));
}

/// The whole that \p Unknown was read from, and the key of the part. The
/// arguments of a call are a longer list.
static const PairTerm *projectionOf(const UnknownTerm *Unknown) {
  const auto *Part = dyn_cast_or_null<PairTerm>(Unknown->arguments());
  return Part && Part->rest() && !isa<PairTerm>(Part->rest()) ? Part : nullptr;
}

/// The field that \p Unknown is, or is an element of. Null if there is none.
static const FieldDecl *fieldOf(const UnknownTerm *Unknown) {
  const PairTerm *Part = projectionOf(Unknown);
  if (const auto *Array = Part ? dyn_cast<UnknownTerm>(Part->first()) : nullptr;
      Array && Part->rest()->type() == IndexType)
    return fieldOf(Array);
  const auto *Key = Part ? dyn_cast<KeyTerm>(Part->rest()) : nullptr;
  return Key ? dyn_cast_or_null<FieldDecl>(Key->decl()) : nullptr;
}

static bool isShape(const UnknownTerm *Unknown) {
  // A lambda has it by reference.
  if (const PairTerm *Part = projectionOf(Unknown);
      Part && isa<UnknownTerm>(Part->rest()))
    if (const FieldDecl *Field = fieldOf(cast<UnknownTerm>(Part->rest())))
      return isDim3(Field->getType().getNonReferenceType());
  if (const FieldDecl *Field = fieldOf(Unknown))
    return isDim3(Field->getASTContext().getCanonicalTagType(
               Field->getParent())) ||
           isDim3(Field->getType());
  if (const auto *Variable = dyn_cast_or_null<ValueDecl>(Unknown->variable()))
    return isDim3(Variable->getType().getNonReferenceType());
  return Unknown->source() && isDim3(Unknown->source()->getType());
}

static bool isProperty(const FieldDecl *Field) {
  return Field && Field->getParent()->getIdentifier() &&
         Field->getParent()->getName() == "cudaDeviceProp";
}

/// The field of cudaDeviceProp, however the program got that, or the attribute.
static const NamedDecl *propertyOf(const UnknownTerm *Unknown) {
  if (const FieldDecl *Field = fieldOf(Unknown); isProperty(Field))
    return Field;
  return Unknown->is(Origin::Device) ? Unknown->variable() : nullptr;
}

namespace {
/// The unknown that another was read from, through fields and pointers.
struct Root {
  explicit Root(const UnknownTerm *From) : Unknown(From) {
    while (const Term *T = Unknown->arguments()) {
      if (const PairTerm *Part = projectionOf(Unknown))
        T = Part->rest()->type() == AddressType ? Part->rest() : Part->first();
      const auto *Outer = dyn_cast<UnknownTerm>(baseOf(T));
      if (!Outer)
        break;
      Unknown = Outer;
    }
  }

  const Term *baseOf(const Term *T) {
    T = T->canonical();
    if (const Term *Taken = ForFindings::presumptionOf(T))
      return baseOf(Taken);
    IsOffset |= isa<BinaryTerm>(T);
    return isa<BinaryTerm, MemberTerm>(T) ? baseOf(T->operands().front()) : T;
  }

  const UnknownTerm *Unknown;
  /// The way leads through an element other than the first.
  bool IsOffset = false;
};
} // namespace

static bool isPointer(const UnknownTerm *Unknown) {
  if (const auto *Variable = dyn_cast_or_null<ValueDecl>(Unknown->variable()))
    return Variable->getType()->isPointerType();
  return Unknown->source() && Unknown->source()->getType()->isPointerType();
}

/// Whether the call asks about an object, and is given no size to work on.
static bool isAccessor(const CallExpr *Call, const ASTContext &AST) {
  auto IsNumber = [](const Expr *E) {
    return E->getType()->isArithmeticType();
  };
  return (isa<CXXMemberCallExpr>(Call) ||
          !llvm::all_of(Call->arguments(), IsNumber)) &&
         llvm::all_of(Call->arguments(), [&](const Expr *E) {
           return !IsNumber(E) || E->isEvaluatable(AST);
         });
}

static bool asksForFirstAxis(const CallExpr *Call, const ASTContext &AST) {
  Expr::EvalResult Axis;
  return !Call->getNumArgs() || (Call->getArg(0)->EvaluateAsInt(Axis, AST) &&
                                 Axis.Val.getInt().isZero());
}

static std::optional<InputKind> modelledKind(const UnknownTerm *Unknown,
                                             const FileContext *File) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Unknown->source());
  return Call ? File->Models.traits(Call->getDirectCallee()).Gives
              : std::nullopt;
}

InputKind launchcheck::kindOf(const UnknownTerm *Unknown,
                              const FileContext *File) {
  if (const InputInfo *Info = Unknown->imported())
    return Info->Kind;
  if (isPointerOrStatus(Unknown) || isPointer(Unknown))
    return InputKind::NoSize;
  if (Unknown->is(Origin::Device) || propertyOf(Unknown))
    return InputKind::Device;
  if (Unknown->isLost())
    return InputKind::Unseen;
  if (isShape(Unknown))
    return InputKind::Shape;
  // The distance of two pointers is how a container knows its size.
  if (const auto *Distance = dyn_cast_or_null<BinaryTerm>(Unknown->arguments());
      Distance && Distance->opcode() == BO_Sub)
    return InputKind::Count;
  Root From(Unknown);
  if (const auto *Call = dyn_cast_or_null<CallExpr>(From.Unknown->source())) {
    std::optional<InputKind> Kind = modelledKind(From.Unknown, File);
    if (Kind == InputKind::Dimension && !From.IsOffset &&
        asksForFirstAxis(Call, File->AST))
      return InputKind::Count;
    // What a call writes through its arguments is no answer about an object.
    bool IsResult = From.Unknown->arguments();
    return Kind.value_or(IsResult && isAccessor(Call, File->AST)
                             ? InputKind::Accessor
                             : InputKind::Unseen);
  }
  return Unknown->is(Origin::Input) || From.Unknown->is(Origin::Input) ||
                 isa_and_nonnull<ArraySubscriptExpr, MemberExpr>(
                     Unknown->source())
             ? InputKind::Argument
             : InputKind::Unseen;
}

bool launchcheck::isFromParameter(const UnknownTerm *Unknown) {
  return isa_and_nonnull<ParmVarDecl>(Root(Unknown).Unknown->variable());
}

/// Whether \p Mask is a constant at the end of \p Keys, on every path. The last
/// key is the outermost.
static bool isUntouched(const Term *Mask, ArrayRef<const Term *> Keys) {
  constexpr unsigned DeepestMask = 12;
  if (const auto *Choice = dyn_cast<SelectTerm>(Mask))
    return Mask->depth() < DeepestMask &&
           isUntouched(Choice->arm(true), Keys) &&
           isUntouched(Choice->arm(false), Keys);
  if (const auto *Last = dyn_cast<UpdateTerm>(Mask); Last && !Keys.empty())
    return Last->key() == Keys.back()
               ? isUntouched(Last->value(), Keys.drop_back())
               : isUntouched(Last->base(), Keys);
  return isa<ConstantTerm>(Mask);
}

const Expr *launchcheck::borrowerOf(const Term *T, const Run &Whole) {
  const Term *Taken = ForFindings::presumptionOf(T);
  if (!Taken || isa<UnknownTerm>(Taken->canonical()) ||
      T->type() == AggregateType)
    return nullptr;
  // What unseen code has written anyway could be any value before.
  if (!ForFindings::isStrong(T) && !ForFindings::freeUnknownsOf(Taken).empty())
    return nullptr;
  SmallVector<const Term *> Keys;
  for (const auto *Part = cast<UnknownTerm>(T); Part && projectionOf(Part);
       Part = dyn_cast<UnknownTerm>(projectionOf(Part)->first())) {
    const PairTerm *From = projectionOf(Part);
    if (auto It = Whole.Loans.find({From->first(), From->rest()});
        It != Whole.Loans.end())
      return isUntouched(It->second.Untouched, Keys) ? nullptr
                                                     : It->second.Call;
    Keys.push_back(From->rest());
  }
  return nullptr;
}

bool launchcheck::countsAllItems(const UnknownTerm *Unknown,
                                 const FileContext *File) {
  return modelledKind(Unknown, File) == InputKind::Count;
}

bool launchcheck::isAboutDevice(const UnknownTerm *Result) {
  bool Found = false;
  if (isa_and_nonnull<CallExpr>(Result->source()) && Result->arguments())
    walkTerms(Result->arguments(), [&](const Term *T) {
      const auto *Part = dyn_cast<MemberTerm>(T);
      const auto *Key = Part ? dyn_cast<KeyTerm>(Part->key()) : nullptr;
      Found |= Key && isProperty(dyn_cast_or_null<FieldDecl>(Key->decl()));
      return !Found && !isa<UnknownTerm>(T);
    });
  return Found;
}

bool launchcheck::isThreadIndex(const UnknownTerm *Unknown) {
  const NamedDecl *Variable =
      Unknown->is(Origin::Device) ? Root(Unknown).Unknown->variable() : nullptr;
  return Variable && Variable->getName().ends_with("Idx");
}

static const DeviceProperty *findProperty(const UnknownTerm *Unknown) {
  const NamedDecl *Name =
      Unknown->type().isInteger() ? propertyOf(Unknown) : nullptr;
  if (!Name)
    return nullptr;
  const PairTerm *Part = projectionOf(Unknown);
  for (const DeviceProperty &P : deviceProperties())
    if (P.ValueOn &&
        (Name->getName() == P.Attribute ||
         (Name->getName() == P.Field &&
          (P.Element < 0 || (Part && Part->rest()->constant() == P.Element)))))
      return &P;
  return nullptr;
}

SmallVector<Binding, 2> launchcheck::bindDevice(ArrayRef<const Term *> Roots,
                                                const Device &Target) {
  SmallVector<Binding, 2> Bound;
  // What a program reads again is a new unknown, presumed to be the first.
  for (bool OnlyStrong : {true, false})
    for (const UnknownTerm *Each : ForFindings::unknownsOf(Roots, OnlyStrong))
      if (const DeviceProperty *P = findProperty(Each);
          P && (Target.Known || !P->Bounds))
        Bound.emplace_back(Each, P->ValueOn(Target));
  return Bound;
}
