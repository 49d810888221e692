//===- Indices.cpp - The indices that a twin's code sees ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Indices.h"
#include "Device/Twins.h"
#include "launchcheck/Twin/Prologue.h"

using namespace llvm;
using namespace launchcheck;

static constexpr StringLiteral ReadPrefix = "llvm.nvvm.read.ptx.sreg.";

Type *launchcheck::indicesType(LLVMContext &Context) {
  return ArrayType::get(Type::getInt32Ty(Context), IndexCount);
}

std::optional<unsigned> launchcheck::indexReadBy(const CallBase &Call) {
  if (std::optional<StringRef> Text = assemblyOf(Call))
    return Call.getType()->isIntegerTy(32)
               ? indexNamed(registerMovedBy(*Text).value_or(""))
               : std::nullopt;
  StringRef Name = Call.getCalledOperand()->getName();
  return Name.consume_front(ReadPrefix) ? indexNamed(("%" + Name).str())
                                        : std::nullopt;
}

namespace {
class IndexEmitter final : public PrologueBuilder {
public:
  IndexEmitter(IRBuilder<> &B, llvm::Value *Parameter)
      : B(B), Parameter(Parameter) {}

  llvm::Value *emit() {
    llvm::Value *Indices = PoisonValue::get(indicesType(B.getContext()));
    for (auto [Position, Index] : enumerate(buildPrologue(*this)))
      Indices = B.CreateInsertValue(Indices, get(Index), Position);
    return Indices;
  }

private:
  Value constant(unsigned Number) override { return add(B.getInt32(Number)); }

  Value read(unsigned Index) override {
    return add(
        B.CreateIntrinsic(Intrinsic::lookupIntrinsicID(
                              ReadPrefix.str() + indexName(Index).substr(1)),
                          {}));
  }

  Value load(size_t Offset, unsigned Bits) override {
    return add(B.CreateLoad(
        B.getIntNTy(Bits),
        B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Parameter, Offset)));
  }

  Value apply(Operation Kind, Value Left, Value Right) override {
    constexpr Instruction::BinaryOps Opcodes[] = {
        Instruction::Add, Instruction::Sub,  Instruction::Mul, Instruction::Mul,
        Instruction::Shl, Instruction::LShr, Instruction::And};
    Type *Used = B.getIntNTy(Left.Bits * (Kind == MultiplyHigh ? 2 : 1));
    llvm::Value *First = B.CreateZExt(get(Left), Used);
    llvm::Value *Result =
        B.CreateBinOp(Opcodes[Kind], First, B.CreateZExt(get(Right), Used));
    if (Kind == MultiplyHigh)
      Result = B.CreateLShr(Result, Left.Bits);
    return add(B.CreateTrunc(Result, B.getIntNTy(Left.Bits)));
  }

  Value convert(Value From) override {
    return add(
        B.CreateZExtOrTrunc(get(From), B.getIntNTy(From.Bits == 32 ? 64 : 32)));
  }

  void exitUnlessBelow(Value Position, Value Count) override {
    BasicBlock *Used = newBlock("twin.used"), *Exit = newBlock("twin.padding");
    ReturnInst::Create(B.getContext(), Exit);
    B.CreateCondBr(B.CreateICmpULT(get(Position), get(Count)), Used, Exit);
    B.SetInsertPoint(Used);
  }

  std::vector<Value> choose(Value Flag, const Branch &IfSet,
                            const Branch &IfClear) override {
    BasicBlock *Clear = newBlock("twin.clear"), *Set = newBlock("twin.set");
    BasicBlock *Join = newBlock("twin.join");
    B.CreateCondBr(B.CreateIsNull(get(Flag)), Clear, Set);
    auto Write = [&](BasicBlock *&Block, const Branch &Code) {
      B.SetInsertPoint(Block);
      std::vector<Value> Results = Code();
      Block = B.CreateBr(Join)->getParent();
      return Results;
    };
    std::vector<Value> Results = Write(Clear, IfClear),
                       Others = Write(Set, IfSet);
    B.SetInsertPoint(Join);
    for (auto [Result, Other] : zip(Results, Others)) {
      PHINode *Phi = B.CreatePHI(B.getInt32Ty(), 2);
      Phi->addIncoming(get(Other), Set);
      Phi->addIncoming(get(Result), Clear);
      Result = add(Phi);
    }
    return Results;
  }

  BasicBlock *newBlock(StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name,
                              B.GetInsertBlock()->getParent());
  }

  Value add(llvm::Value *New) {
    Values.push_back(New);
    return {Values.size() - 1, New->getType()->getIntegerBitWidth()};
  }
  llvm::Value *get(Value V) const { return Values[V.Id]; }

  IRBuilder<> &B;
  llvm::Value *Parameter;
  SmallVector<llvm::Value *, 0> Values;
};
} // namespace

Value *launchcheck::emitIndices(IRBuilder<> &B, Value *Parameter) {
  return IndexEmitter(B, Parameter).emit();
}
