//===- Library.cpp - Models of C, C++ and CUDA functions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "launchcheck/Rules/Device.h"
#include "clang/Basic/Builtins.h"
#include <cmath>

using namespace clang;
using namespace launchcheck;

namespace {
/// A device property, which is within these bounds on every device.
struct Property {
  StringRef Field;
  /// The element of an array field, or -1.
  int Element;
  /// The enumerator's name after "cudaDevAttr".
  StringRef Attribute;
  uint64_t Low, High;
};
} // namespace

static ArrayRef<Property> properties() {
  static const std::vector<Property> Table = [] {
    Device D;
    auto Exactly = [](StringRef Field, int Element, StringRef Attribute,
                      uint64_t Value) {
      return Property{Field, Element, Attribute, Value, Value};
    };
    return std::vector<Property>{
        Exactly("warpSize", -1, "WarpSize", WarpSize),
        Exactly("maxThreadsPerBlock", -1, "MaxThreadsPerBlock",
                D.MaxThreadsPerBlock),
        Exactly("maxThreadsDim", 0, "MaxBlockDimX", D.MaxBlock[0]),
        Exactly("maxThreadsDim", 1, "MaxBlockDimY", D.MaxBlock[1]),
        Exactly("maxThreadsDim", 2, "MaxBlockDimZ", D.MaxBlock[2]),
        Exactly("maxGridSize", 0, "MaxGridDimX", D.MaxGrid[0]),
        Exactly("maxGridSize", 1, "MaxGridDimY", D.MaxGrid[1]),
        Exactly("maxGridSize", 2, "MaxGridDimZ", D.MaxGrid[2]),
        Exactly("sharedMemPerBlock", -1, "MaxSharedMemoryPerBlock",
                D.DefaultSharedPerBlock),
        {"sharedMemPerBlockOptin", -1, "MaxSharedMemoryPerBlockOptin", 0,
         1 << 24},
        {"maxThreadsPerMultiProcessor", -1, "MaxThreadsPerMultiProcessor", 1024,
         1 << 13},
        {"multiProcessorCount", -1, "MultiProcessorCount", 1, 1 << 12}};
  }();
  return Table;
}

static StringRef enumeratorName(const Expr *E, const Term *Value) {
  if (const EnumDecl *Enum = E->getType()->getAsEnumDecl();
      Enum && Value->constant())
    for (const EnumConstantDecl *Enumerator : Enum->enumerators())
      if (Enumerator->getInitVal().getExtValue() == int64_t(*Value->constant()))
        return Enumerator->getName();
  return "";
}

const Term *Interpreter::deviceValue(const Expr *Call, TermType Type,
                                     uint64_t Low, uint64_t High) {
  if (Low == High)
    return Terms.constant(Low, Type);
  const Term *Value = Terms.unknown(Type, Origin::Device, Call);
  bound(Value, {llvm::APInt(Type.Bits, Low), llvm::APInt(Type.Bits, High + 1)});
  return Value;
}

const Term *Interpreter::deviceProperties(const CallExpr *Call) {
  const Term *Result = Terms.unknown(AggregateType, Origin::Device, Call);
  for (const FieldDecl *Field : Call->getArg(0)
                                    ->getType()
                                    ->getPointeeType()
                                    ->getAsRecordDecl()
                                    ->fields()) {
    for (const Property &P : properties()) {
      if (Field->getName() != P.Field)
        continue;
      const Term *Value =
          deviceValue(Call, typeOf(AST.getBaseElementType(Field->getType())),
                      P.Low, P.High);
      if (P.Element >= 0)
        Value =
            Terms.update(Terms.project(Result, Terms.key(Field), AggregateType),
                         Terms.constant(P.Element, IndexType), Value);
      Result = Terms.update(Result, Terms.key(Field), Value);
    }
  }
  return Result;
}

void Interpreter::setOnSuccess(const Term *Status, const Term *Address,
                               const Term *Value) {
  const Term *Old = Store.load(S, Address, Value->type());
  // After a failure, a program that reads what it never set is undefined.

  Store.store(S, Address,
              Old->is(Origin::Uninitialized)
                  ? Value
                  : Terms.select(Terms.truth(Status), Old, Value));
}

const Term *Interpreter::modelCuda(StringRef Name, const CallExpr *Call,
                                   const Arguments &Values) {
  constexpr TermType Int{TermType::Signed, 32};
  const Term *Status = unknown(Call, Origin::Status);
  if (Name == "cudaGetDeviceProperties" && Values.size() == 2 &&
      Call->getArg(0)->getType()->getPointeeType()->isRecordType()) {
    setOnSuccess(Status, Values[0], deviceProperties(Call));
  } else if (Name == "cudaDeviceGetAttribute" && Values.size() == 3) {
    StringRef Attribute = enumeratorName(Call->getArg(1), Values[1]);
    Attribute.consume_front("cudaDevAttr");
    const Property *P = llvm::find_if(properties(), [&](const Property &Each) {
      return Each.Attribute == Attribute;
    });
    setOnSuccess(Status, Values[0],
                 P == properties().end()
                     ? Terms.unknown(Int, Origin::Device, Call)
                     : deviceValue(Call, Int, P->Low, P->High));
  } else if (Name == "cudaOccupancyMaxPotentialBlockSize" &&
             Values.size() == 5) {
    // Only shared memory can leave no block size at all.
    bool Fits = Values[3]->constant() == 0;
    uint64_t Limit = Values[4]->constant().value_or(0),
             Most = Device().MaxThreadsPerBlock;
    setOnSuccess(Status, Values[0], deviceValue(Call, Int, Fits, 1 << 20));
    setOnSuccess(
        Status, Values[1],
        deviceValue(Call, Int, Fits, Limit > 1 && Limit < Most ? Limit : Most));
  } else if (Name.starts_with(
                 "cudaOccupancyMaxActiveBlocksPerMultiprocessor") &&
             !Values.empty()) {
    setOnSuccess(Status, Values[0], deviceValue(Call, Int, 0, 64));
  } else if (Name == "cudaGetDeviceCount" && Values.size() == 1) {
    setOnSuccess(Status, Values[0], Terms.unknown(Int, Origin::Device, Call));
  } else if (Name == "cudaFuncGetAttributes" && Values.size() == 2) {
    Store.store(S, Values[0],
                Terms.unknown(AggregateType, Origin::Device, Call));
  } else if (Name == "cudaFuncSetAttribute" && Values.size() == 3) {
    StringRef Attribute = enumeratorName(Call->getArg(1), Values[1]);
    if (Attribute != "cudaFuncAttributePreferredSharedMemoryCarveout")
      Out.Changes.push_back(
          {Values[0],
           Attribute == "cudaFuncAttributeMaxDynamicSharedMemorySize"
               ? Values[2]
               : nullptr,
           Out.Visits.size()});
  } else if (!llvm::is_contained({"cudaGetLastError", "cudaPeekAtLastError",
                                  "cudaFuncSetCacheConfig", "cudaEventRecord"},
                                 Name)) {
    return nullptr;
  }
  return Status;
}

/// These write only the variable that they are given, and do not keep its
/// address, so the object that it is part of stays known.
const Term *Interpreter::modelOutputCall(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  bool Creates = llvm::is_contained(
      {"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc",
       "cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaEventCreate",
       "cudaEventCreateWithFlags"},
      cudaName(Callee));
  if ((!Creates && standardName(Callee) != "memset") || !Call->getNumArgs())
    return nullptr;
  const auto *Address =
      dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts());
  if (!Address || Address->getOpcode() != UO_AddrOf ||
      Address->getSubExpr()->getType()->isIncompleteType())
    return nullptr;
  QualType Type = Address->getSubExpr()->getType();
  auto Equals = [&](unsigned Position, int64_t Value) {
    Expr::EvalResult Result;
    return !Call->containsErrors() &&
           Call->getArg(Position)->EvaluateAsInt(Result, AST) &&
           Result.Val.getInt() == Value;
  };
  if (Creates ? !Type->isPointerType()
              : Call->getNumArgs() != 3 || !Equals(1, 0) ||
                    !Equals(2, AST.getTypeSizeInChars(Type).getQuantity()))
    return nullptr;
  const Term *Target = evaluate(Address);
  for (const Expr *Argument : llvm::drop_begin(Call->arguments()))
    Store.escape(S, evaluate(Argument));
  if (!Creates) {
    Store.store(S, Target, Terms.constant(0, typeOf(Type)));
    return Target;
  }
  // After a failure the old pointer stays.
  Store.escape(S, Store.load(S, Target, PointerType));
  Store.store(S, Target, Terms.unknown(PointerType, Origin::Opaque, Call));
  return unknown(Call, Origin::Status);
}

/// Nothing unless the result is the same with every C library.
static std::optional<double> foldMath(StringRef Name, ArrayRef<double> X) {
  Name.consume_back("f");
  if (X.size() == 1 && (Name == "sqrt" || Name == "round"))
    return Name == "sqrt" ? std::sqrt(X[0]) : std::round(X[0]);
  if (X.size() == 2 && (Name == "fmin" || Name == "fmax"))
    return Name == "fmin" ? std::fmin(X[0], X[1]) : std::fmax(X[0], X[1]);
  if (X.size() == 2 && Name == "pow" && X[0] == 2 && X[1] == std::round(X[1]))
    return std::exp2(X[1]);
  return std::nullopt;
}

const Term *Interpreter::modelMath(StringRef Name, const CallExpr *Call,
                                   const Arguments &Values) {
  TermType Type = typeOf(Call);
  if (!Call->getType()->isArithmeticType() || Call->isGLValue() ||
      Type == AggregateType || Values.empty() ||
      llvm::any_of(Call->arguments(), [](const Expr *E) {
        return E->isGLValue() || !E->getType()->isArithmeticType();
      }))
    return nullptr;
  const Term *A = Terms.convert(Values[0], Type);
  SmallVector<double, 2> Constants;
  for (const Term *Value : Values)
    if (std::optional<uint64_t> Bits = Terms.convert(Value, Type)->constant();
        Bits && Type.isFloat())
      Constants.push_back(llvm::bit_cast<double>(*Bits));
  if (std::optional<double> Result = Constants.size() == Values.size()
                                         ? foldMath(Name, Constants)
                                         : std::nullopt)
    return Terms.constant(llvm::bit_cast<uint64_t>(*Result), Type);
  if (Type.isFloat() &&
      llvm::is_contained({"ceil", "ceilf", "floor", "floorf"}, Name))
    return Terms.round(Name.starts_with("ceil") ? Rounding::Up : Rounding::Down,
                       A);
  if (Type.isSigned() && llvm::is_contained({"abs", "labs", "llabs"}, Name)) {
    const Term *Zero = Terms.constant(0, Type);
    return Terms.select(Terms.binary(BO_LT, A, Zero),
                        Terms.binary(BO_Sub, Zero, A), A);
  }
  return nullptr;
}

const Term *Interpreter::modelCall(const CallExpr *Call,
                                   const Arguments &Values) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !S)
    return nullptr;
  switch (Callee->getBuiltinID()) {
  // Clang treats the standard ones as casts, and instantiates no body.
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
  case Builtin::BIaddressof:
  case Builtin::BIas_const:
  case Builtin::BIforward:
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
    return Values[0];
  case Builtin::BI__builtin_is_constant_evaluated:
    return Terms.boolean(InConstant);
  default:
    break;
  }
  if (StringRef Name = cudaName(Callee); !Name.empty())
    return modelCuda(Name, Call, Values);
  StringRef Name = standardName(Callee);
  return Name.empty() ? nullptr : modelMath(Name, Call, Values);
}
