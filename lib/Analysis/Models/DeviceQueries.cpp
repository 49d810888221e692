//===- DeviceQueries.cpp - What a program can learn of its device ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Source/DeviceProperties.h"
#include "launchcheck/Rules/Device.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// One call, which sets its outputs if it succeeds.
struct Query {
  const Term *any(TermType Type = IntType,
                  const NamedDecl *Name = nullptr) const {
    return Env.Terms.unknown(Type, Origin::Device, Call, nullptr, Name);
  }

  const Term *within(uint64_t Low, uint64_t High, TermType Type = IntType,
                     const NamedDecl *Name = nullptr) const {
    if (Low == High)
      return Env.Terms.constant(Low, Type);
    const Term *Value = any(Type, Name);
    Env.bound(Value,
              {llvm::APInt(Type.Bits, Low), llvm::APInt(Type.Bits, High + 1)});
    return Value;
  }

  const Term *property(const DeviceProperty &P, TermType Type,
                       const NamedDecl *Name) const {
    return P.Bounds ? within(P.Bounds->first, P.Bounds->second, Type, Name)
                    : Env.Terms.constant(P.ValueOn(Device()), Type);
  }

  const Term *allProperties(const RecordDecl *Record) const {
    const Term *Result = any(AggregateType);
    for (const FieldDecl *Field : Record->fields()) {
      TermType Type = Env.typeOf(Env.AST.getBaseElementType(Field->getType()));
      for (const DeviceProperty &P : deviceProperties()) {
        // A program may declare the structure itself, with other types.
        if (Field->getName() != P.Field || !Type.isInteger() || Type.Bits < 32)
          continue;
        const Term *Key = Env.Terms.key(Field);
        const Term *Value = property(P, Type, Field);
        if (P.Element >= 0)
          Value =
              Env.Terms.update(Env.Terms.project(Result, Key, AggregateType),
                               Env.Terms.index(P.Element), Value);
        Result = Env.Terms.update(Result, Key, Value);
      }
    }
    return Result;
  }

  const Term *attribute(const EnumConstantDecl *Name) const {
    for (const DeviceProperty &P : deviceProperties())
      if (Name && P.Attribute == Name->getName())
        return property(P, IntType, Name);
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
  bool concerns(const FunctionDecl *F) const override {
    return !cudaName(F).empty();
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    StringRef Name = cudaName(Call->getDirectCallee());
    if (Values.empty())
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
      Q.set(Values[0], Q.attribute(findEnumerator(Call->getArg(1)->getType(),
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
