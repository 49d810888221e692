//===- Indices.cpp - The indices that a twin's code sees ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Indices.h"
#include "launchcheck/Rules/TwinShape.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/Regex.h"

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

std::optional<unsigned> launchcheck::indexReadBy(const CallBase &Call) {
  if (const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    static const Regex Move(
        R"(^[[:space:]]*mov\.[bsu]32[[:space:]]+\$0[[:space:]]*,[[:space:]]*%([a-z]+\.[xyz])[[:space:]]*;[[:space:]]*$)");
    SmallVector<StringRef, 2> Groups;
    return Call.getType()->isIntegerTy(32) &&
                   Move.match(Asm->getAsmString(), &Groups)
               ? indexPosition(Groups[1])
               : std::nullopt;
  }
  StringRef Name = Call.getCalledOperand()->getName();
  return Name.consume_front("llvm.nvvm.read.ptx.sreg.") ? indexPosition(Name)
                                                        : std::nullopt;
}

namespace {
class IndexEmitter {
public:
  IndexEmitter(IRBuilder<> &B, Value *Parameter) : B(B), Parameter(Parameter) {}

  Value *emit() {
    // The quick formulas come first, so that they need not wait for the branch.
    Position Quick = emitQuick();
    BasicBlock *Entry = B.GetInsertBlock(), *General = newBlock("twin.general");
    BasicBlock *Ready = newBlock("twin.ready");
    B.CreateCondBr(B.CreateIsNull(quickField(offsetof(QuickIndices, Apply))),
                   General, Ready);
    B.SetInsertPoint(General);
    Position Other = emitGeneral();
    General = B.CreateBr(Ready)->getParent();

    B.SetInsertPoint(Ready);
    Position At = join(Quick, Entry, Other, General);
    Value *Indices = PoisonValue::get(indicesType(B.getContext()));
    unsigned Next = 0;
    for (Value *V :
         {At[0], At[1], At[2], divisor(offsetof(TwinParameter, BlockX)),
          divisor(offsetof(TwinParameter, BlockY)),
          field(offsetof(TwinParameter, BlockZ)), At[3], At[4], At[5],
          divisor(offsetof(TwinParameter, GridX)),
          divisor(offsetof(TwinParameter, GridY)),
          field(offsetof(TwinParameter, GridZ))})
      Indices = B.CreateInsertValue(Indices, V, Next++);
    return Indices;
  }

private:
  /// threadIdx.x, y and z, then blockIdx.x, y and z.
  using Position = std::array<Value *, 6>;

  Position emitQuick() {
    Value *Thread = read(Intrinsic::nvvm_read_ptx_sreg_tid_x);
    Value *Block = read(Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
    Value *Next = B.CreateAdd(Block, B.getInt32(1));
    Value *Row = multiplyHigh(Next, quickField(offsetof(QuickIndices, ToRow)));
    Value *Plane =
        multiplyHigh(Next, quickField(offsetof(QuickIndices, ToPlane)));
    auto Remainder = [&](Value *N, Value *Quotient, size_t MinusDivisor) {
      return B.CreateAdd(N, B.CreateMul(Quotient, quickField(MinusDivisor)));
    };
    Value *AboveX =
        B.CreateLShr(Thread, quickField(offsetof(QuickIndices, ShiftY)));
    return {B.CreateAnd(Thread, quickField(offsetof(QuickIndices, MaskX))),
            B.CreateAnd(AboveX, quickField(offsetof(QuickIndices, MaskY))),
            B.CreateLShr(Thread, quickField(offsetof(QuickIndices, ShiftZ))),
            Remainder(Block, Row, offsetof(QuickIndices, MinusGridX)),
            Remainder(Row, Plane, offsetof(QuickIndices, MinusGridY)),
            Plane};
  }

  Position emitGeneral() {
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
    std::array<Value *, 4> Block = join(FromNarrow, Narrow, FromWide, Wide);
    auto [Row, ThreadX] = divide(Block[3], offsetof(TwinParameter, BlockX));
    auto [ThreadZ, ThreadY] = divide(Row, offsetof(TwinParameter, BlockY));
    return {ThreadX, ThreadY, ThreadZ, Block[0], Block[1], Block[2]};
  }

  template <typename Values>
  Values join(Values First, BasicBlock *FromFirst, const Values &Second,
              BasicBlock *FromSecond) {
    for (auto [One, Other] : zip(First, Second)) {
      PHINode *Phi = B.CreatePHI(B.getInt32Ty(), 2);
      Phi->addIncoming(One, FromFirst);
      Phi->addIncoming(Other, FromSecond);
      One = Phi;
    }
    return First;
  }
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

  Value *quickField(size_t Offset) {
    return field(offsetof(TwinParameter, Quick) + Offset);
  }

  Value *multiplyHigh(Value *N, Value *Multiplier) {
    unsigned Bits = N->getType()->getIntegerBitWidth();
    Type *Double = B.getIntNTy(2 * Bits);
    Multiplier = B.CreateZExt(Multiplier, Double);
    Value *Product = B.CreateMul(B.CreateZExt(N, Double), Multiplier);
    return B.CreateTrunc(B.CreateLShr(Product, Bits), N->getType());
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
    Value *Multiplier =
        field(Offset + (Bits == 64 ? offsetof(Divisor, Multiplier)
                                   : offsetof(Divisor, NarrowMultiplier)),
              Bits);
    Value *High = multiplyHigh(B.CreateShl(N, 1), Multiplier);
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
