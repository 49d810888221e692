//===- DeviceQueries.cpp - What a program can learn of its device ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "launchcheck/Rules/Device.h"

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

static const Term *deviceValue(Environment &Env, const Expr *Call,
                               TermType Type, uint64_t Low, uint64_t High) {
  if (Low == High)
    return Env.Terms.constant(Low, Type);
  const Term *Value = Env.Terms.unknown(Type, Origin::Device, Call);
  Env.bound(Value,
            {llvm::APInt(Type.Bits, Low), llvm::APInt(Type.Bits, High + 1)});
  return Value;
}

static const Term *deviceProperties(Environment &Env, const CallExpr *Call) {
  const Term *Result = Env.Terms.unknown(AggregateType, Origin::Device, Call);
  for (const FieldDecl *Field : Call->getArg(0)
                                    ->getType()
                                    ->getPointeeType()
                                    ->getAsRecordDecl()
                                    ->fields()) {
    for (const Property &P : properties()) {
      if (Field->getName() != P.Field)
        continue;
      const Term *Value = deviceValue(
          Env, Call, Env.typeOf(Env.AST.getBaseElementType(Field->getType())),
          P.Low, P.High);
      if (P.Element >= 0)
        Value = Env.Terms.update(
            Env.Terms.project(Result, Env.Terms.key(Field), AggregateType),
            Env.Terms.constant(P.Element, IndexType), Value);
      Result = Env.Terms.update(Result, Env.Terms.key(Field), Value);
    }
  }
  return Result;
}

static void setOnSuccess(Environment &Env, const Term *Status,
                         const Term *Address, const Term *Value) {
  const Term *Old = Env.load(Address, Value->type());
  // After a failure, a program that reads what it never set is undefined.

  Env.store(Address,
            Old->is(Origin::Uninitialized)
                ? Value
                : Env.Terms.select(Env.Terms.truth(Status), Old, Value));
}

namespace {
class DeviceQueriesModel : public Model {
  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    StringRef Name = cudaName(Call->getDirectCallee());
    if (Name.empty())
      return nullptr;
    const Term *Status = Env.unknown(Call, Origin::Status);
    if (Name == "cudaGetDeviceProperties" && Values.size() == 2 &&
        Call->getArg(0)->getType()->getPointeeType()->isRecordType()) {
      setOnSuccess(Env, Status, Values[0], deviceProperties(Env, Call));
    } else if (Name == "cudaDeviceGetAttribute" && Values.size() == 3) {
      StringRef Attribute =
          enumeratorName(Call->getArg(1)->getType(), Values[1]->constant());
      Attribute.consume_front("cudaDevAttr");
      const Property *P =
          llvm::find_if(properties(), [&](const Property &Each) {
            return Each.Attribute == Attribute;
          });
      setOnSuccess(Env, Status, Values[0],
                   P == properties().end()
                       ? Env.Terms.unknown(IntType, Origin::Device, Call)
                       : deviceValue(Env, Call, IntType, P->Low, P->High));
    } else if (Name == "cudaOccupancyMaxPotentialBlockSize" &&
               Values.size() == 5) {
      // Only shared memory can leave no block size at all.
      bool Fits = Values[3]->constant() == 0;
      uint64_t Limit = Values[4]->constant().value_or(0),
               Most = Device().MaxThreadsPerBlock;
      setOnSuccess(Env, Status, Values[0],
                   deviceValue(Env, Call, IntType, Fits, 1 << 20));
      setOnSuccess(Env, Status, Values[1],
                   deviceValue(Env, Call, IntType, Fits,
                               Limit > 1 && Limit < Most ? Limit : Most));
    } else if (Name.starts_with(
                   "cudaOccupancyMaxActiveBlocksPerMultiprocessor") &&
               !Values.empty()) {
      setOnSuccess(Env, Status, Values[0],
                   deviceValue(Env, Call, IntType, 0, 64));
    } else if (Name == "cudaGetDeviceCount" && Values.size() == 1) {
      setOnSuccess(Env, Status, Values[0],
                   Env.Terms.unknown(IntType, Origin::Device, Call));
    } else if (Name == "cudaFuncGetAttributes" && Values.size() == 2) {
      Env.store(Values[0],
                Env.Terms.unknown(AggregateType, Origin::Device, Call));
    } else {
      return nullptr;
    }
    return Status;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createDeviceQueriesModel() {
  return std::make_unique<DeviceQueriesModel>();
}
