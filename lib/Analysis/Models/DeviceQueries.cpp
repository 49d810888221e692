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

namespace {
/// One call, which sets its outputs if it succeeds.
struct Query {
  const Term *any(TermType Type = IntType) const {
    return Env.Terms.unknown(Type, Origin::Device, Call);
  }

  const Term *within(uint64_t Low, uint64_t High,
                     TermType Type = IntType) const {
    if (Low == High)
      return Env.Terms.constant(Low, Type);
    const Term *Value = any(Type);
    Env.bound(Value,
              {llvm::APInt(Type.Bits, Low), llvm::APInt(Type.Bits, High + 1)});
    return Value;
  }

  const Term *allProperties(const RecordDecl *Record) const {
    const Term *Result = any(AggregateType);
    for (const FieldDecl *Field : Record->fields()) {
      TermType Type = Env.typeOf(Env.AST.getBaseElementType(Field->getType()));
      for (const Property &P : properties()) {
        // A program may declare the structure itself, with other types.
        if (Field->getName() != P.Field || !Type.isInteger() || Type.Bits < 32)
          continue;
        const Term *Key = Env.Terms.key(Field);
        const Term *Value = within(P.Low, P.High, Type);
        if (P.Element >= 0)
          Value =
              Env.Terms.update(Env.Terms.project(Result, Key, AggregateType),
                               Env.Terms.index(P.Element), Value);
        Result = Env.Terms.update(Result, Key, Value);
      }
    }
    return Result;
  }

  const Term *attribute(StringRef Name) const {
    Name.consume_front("cudaDevAttr");
    for (const Property &P : properties())
      if (P.Attribute == Name)
        return within(P.Low, P.High);
    return any();
  }

  void set(const Term *Address, const Term *Value) const {
    const Term *Old = Env.load(Address, Value->type());
    // After a failure, a program that reads what it never set is undefined.
    Env.store(Address,
              Old->is(Origin::Uninitialized)
                  ? Value
                  : Env.Terms.select(Env.Terms.truth(Status), Old, Value));
  }

  Environment &Env;
  const CallExpr *Call;
  const Term *Status = Env.unknown(Call, Origin::Status);
};

class DeviceQueriesModel : public Model {
  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    StringRef Name = cudaName(Call->getDirectCallee());
    if (Name.empty() || Values.empty())
      return nullptr;
    Query Q{Env, Call};
    const RecordDecl *Record = Call->getArg(0)
                                   ->getType()
                                   ->getPointeeOrArrayElementType()
                                   ->getAsRecordDecl();
    if (Name == "cudaGetDeviceProperties" && Values.size() == 2 && Record &&
        Call->getArg(0)->getType()->isPointerType()) {
      Q.set(Values[0], Q.allProperties(Record));
    } else if (Name == "cudaDeviceGetAttribute" && Values.size() == 3) {
      Q.set(Values[0], Q.attribute(enumeratorName(Call->getArg(1)->getType(),
                                                  Values[1]->constant())));
    } else if (Name == "cudaOccupancyMaxPotentialBlockSize" &&
               Values.size() == 5) {
      // Only shared memory can leave no block size at all.
      bool Fits = Values[3]->constant() == 0;
      uint64_t Limit = Values[4]->constant().value_or(0),
               Most = Device().MaxThreadsPerBlock;
      Q.set(Values[0], Q.within(Fits, 1 << 20));
      Q.set(Values[1],
            Q.within(Fits, Limit > 1 && Limit < Most ? Limit : Most));
    } else if (Name.starts_with(
                   "cudaOccupancyMaxActiveBlocksPerMultiprocessor")) {
      Q.set(Values[0], Q.within(0, 64));
    } else if (Name == "cudaGetDeviceCount" && Values.size() == 1) {
      Q.set(Values[0], Q.any());
    } else if (Name == "cudaFuncGetAttributes" && Values.size() == 2) {
      Env.store(Values[0], Q.any(AggregateType));
    } else {
      return nullptr;
    }
    return Q.Status;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createDeviceQueriesModel() {
  return std::make_unique<DeviceQueriesModel>();
}
