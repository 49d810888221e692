//===- Indices.cpp - The indices that a twin's code sees ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Indices.h"
#include "launchcheck/Rules/TwinShape.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace launchcheck;

Type *launchcheck::indicesType(LLVMContext &Context) {
  return ArrayType::get(Type::getInt32Ty(Context),
                        std::size(IndexRegisters) * 3);
}

std::optional<unsigned> launchcheck::indexPosition(StringRef Register) {
  auto [Name, Axis] = Register.split('.');
  const StringLiteral *It = find(IndexRegisters, Name);
  if (It == std::end(IndexRegisters) || !is_contained({"x", "y", "z"}, Axis))
    return std::nullopt;
  return (It - IndexRegisters) * 3 + (Axis[0] - 'x');
}

namespace {
class IndexEmitter {
public:
  IndexEmitter(IRBuilder<> &B, Value *Parameter) : B(B), Parameter(Parameter) {}

  Value *emit() {
    BasicBlock *Narrow = newBlock("twin.narrow"), *Wide = newBlock("twin.wide");
    BasicBlock *Join = newBlock("twin.join");
    Exit = newBlock("twin.padding");
    ReturnInst::Create(B.getContext(), Exit);
    Value *X = read(Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
    B.CreateCondBr(B.CreateIsNull(field(offsetof(TwinParameter, Wide))), Narrow,
                   Wide);

    B.SetInsertPoint(Narrow);
    std::array<Value *, 4> FromNarrow =
        splitBlockIndex(X, read(Intrinsic::nvvm_read_ptx_sreg_tid_x));
    B.CreateBr(Join);

    B.SetInsertPoint(Wide);
    auto ReadWide = [&](Intrinsic::ID Id) {
      return B.CreateZExt(read(Id), B.getInt64Ty());
    };
    Value *Linear = ReadWide(Intrinsic::nvvm_read_ptx_sreg_ctaid_z);
    Linear =
        B.CreateMul(Linear, ReadWide(Intrinsic::nvvm_read_ptx_sreg_nctaid_y));
    Linear =
        B.CreateAdd(Linear, ReadWide(Intrinsic::nvvm_read_ptx_sreg_ctaid_y));
    Linear =
        B.CreateMul(Linear, ReadWide(Intrinsic::nvvm_read_ptx_sreg_nctaid_x));
    Linear = B.CreateAdd(Linear, B.CreateZExt(X, B.getInt64Ty()));
    exitUnlessBelow(Linear, field(offsetof(TwinParameter, UsedBlocks), 64));
    auto [Requested, Part] = divide(Linear, offsetof(TwinParameter, Parts));
    Value *Thread =
        B.CreateMul(Part, read(Intrinsic::nvvm_read_ptx_sreg_ntid_x));
    Thread = B.CreateAdd(Thread, read(Intrinsic::nvvm_read_ptx_sreg_tid_x));
    exitUnlessBelow(Thread, field(offsetof(TwinParameter, Threads)));
    std::array<Value *, 4> FromWide = splitBlockIndex(Requested, Thread);
    Wide = B.CreateBr(Join)->getParent();

    B.SetInsertPoint(Join);
    std::array<Value *, 4> Block;
    for (unsigned I = 0; I < Block.size(); ++I) {
      PHINode *Phi = B.CreatePHI(B.getInt32Ty(), 2);
      Phi->addIncoming(FromNarrow[I], Narrow);
      Phi->addIncoming(FromWide[I], Wide);
      Block[I] = Phi;
    }
    auto [Row, ThreadX] = divide(Block[3], offsetof(TwinParameter, BlockX));
    auto [ThreadZ, ThreadY] = divide(Row, offsetof(TwinParameter, BlockY));

    Value *Indices = PoisonValue::get(indicesType(B.getContext()));
    unsigned Position = 0;
    for (Value *V :
         {ThreadX, ThreadY, ThreadZ, divisor(offsetof(TwinParameter, BlockX)),
          divisor(offsetof(TwinParameter, BlockY)),
          field(offsetof(TwinParameter, BlockZ)), Block[0], Block[1], Block[2],
          divisor(offsetof(TwinParameter, GridX)),
          divisor(offsetof(TwinParameter, GridY)),
          field(offsetof(TwinParameter, GridZ))})
      Indices = B.CreateInsertValue(Indices, V, Position++);
    return Indices;
  }

private:
  BasicBlock *newBlock(StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name,
                              B.GetInsertBlock()->getParent());
  }

  Value *read(Intrinsic::ID Register) {
    return B.CreateIntrinsic(Register, {});
  }

  Value *field(size_t Offset, unsigned Bits = 32) {
    return B.CreateLoad(
        B.getIntNTy(Bits),
        B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Parameter, Offset));
  }

  Value *divisor(size_t Offset) {
    return field(Offset + offsetof(Divisor, Value));
  }

  void exitUnlessBelow(Value *Index, Value *Count) {
    BasicBlock *Used = newBlock("twin.used");
    B.CreateCondBr(B.CreateICmpULT(Index, Count), Used, Exit);
    B.SetInsertPoint(Used);
  }

  /// The quotient, and the remainder in 32 bits, by the Divisor at \p Offset.
  std::pair<Value *, Value *> divide(Value *N, size_t Offset) {
    unsigned Bits = N->getType()->getIntegerBitWidth();
    Type *Double = B.getIntNTy(2 * Bits);
    Value *Multiplier =
        field(Offset + (Bits == 64 ? offsetof(Divisor, Multiplier)
                                   : offsetof(Divisor, NarrowMultiplier)),
              Bits);
    Multiplier = B.CreateZExt(Multiplier, Double);
    Value *Product =
        B.CreateMul(B.CreateZExt(B.CreateShl(N, 1), Double), Multiplier);
    Value *High = B.CreateTrunc(B.CreateLShr(Product, Bits), N->getType());
    Value *Quotient = B.CreateLShr(
        High,
        B.CreateZExt(field(Offset + offsetof(Divisor, Shift)), N->getType()));
    Value *Size = divisor(Offset);
    Value *Multiple =
        B.CreateMul(B.CreateTrunc(Quotient, B.getInt32Ty()), Size);
    return {Quotient, B.CreateSub(B.CreateTrunc(N, B.getInt32Ty()), Multiple)};
  }

  /// blockIdx.x, y and z, then the linear index of the thread.
  std::array<Value *, 4> splitBlockIndex(Value *Block, Value *Thread) {
    auto [Row, X] = divide(Block, offsetof(TwinParameter, GridX));
    auto [Z, Y] = divide(Row, offsetof(TwinParameter, GridY));
    return {X, Y, B.CreateTrunc(Z, B.getInt32Ty()), Thread};
  }

  IRBuilder<> &B;
  Value *Parameter;
  BasicBlock *Exit = nullptr;
};
} // namespace

Value *launchcheck::emitIndices(IRBuilder<> &B, Value *Parameter) {
  return IndexEmitter(B, Parameter).emit();
}
