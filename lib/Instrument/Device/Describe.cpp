//===- Describe.cpp - LLVM IR for the judge of waits ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Twins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace launchcheck;
using flow::Operation;

static flow::Access reading(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address, /*MaxLookup=*/0);
  unsigned Space = Object->getType()->getPointerAddressSpace();
  const auto *Parameter = dyn_cast<Argument>(Object);
  const auto *Variable = dyn_cast<GlobalVariable>(Object);
  if (Space == NVPTXAS::ADDRESS_SPACE_CONST ||
      (Variable && Variable->isConstant()))
    return {};
  bool IsNearby = isa<AllocaInst>(Object) ||
                  Space == NVPTXAS::ADDRESS_SPACE_SHARED ||
                  (Parameter && Parameter->hasByValAttr());
  return {!IsNearby, IsNearby};
}

/// For a function that has no body here.
static flow::Access accessOfCall(const CallBase &Call) {
  if (std::optional<StringRef> Text = assemblyOf(Call))
    return accessOfAssembly(*Text);
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Call))
    return reading(Copy->getRawSource());
  StringRef Name = Call.getCalledOperand()->getName();
  if (!Name.consume_front("llvm.nvvm."))
    return accessOfDriversFunction(Name);
  // The others are named after their instructions.
  if (Name.consume_front("atomic."))
    return accessOfInstruction(("atom." + Name).str());
  if (Name.consume_front("ldg."))
    return accessOfInstruction(("ld." + Name).str());
  return accessOfInstruction(Name);
}

static bool isLong(const Value *V) {
  Type *T = V->getType();
  return T->isPointerTy() || T->isIntegerTy(32) || T->isIntegerTy(64);
}

namespace {
using CalleeAccesses = DenseMap<const Function *, flow::Access>;

class Describer {
public:
  explicit Describer(CalleeAccesses &Callees) : Callees(Callees) {}

  flow::Function describe(Function &F) {
    DenseMap<const BasicBlock *, size_t> Positions;
    for (const BasicBlock &Each : F)
      Positions.try_emplace(&Each, Positions.size());
    flow::Function Blocks;
    for (BasicBlock &Each : F) {
      flow::Block &Into = Blocks.emplace_back();
      Steps = &Into.Steps;
      for (Instruction &I : Each)
        describe(I);
      for (BasicBlock *Next : successors(&Each)) {
        Into.Successors.push_back(Positions[Next]);
        for (PHINode &Phi : Next->phis())
          Steps->push_back({Operation::Copy,
                            {incoming(Phi)},
                            {valueOf(Phi.getIncomingValueForBlock(&Each))}});
      }
      if (Into.Successors.size() < 2)
        continue;
      // A switch has other ways than true and false.
      const Instruction *Last = Each.getTerminator();
      Number Chooser = valueOf(Last->getOperand(0));
      Into.Condition =
          (isa<BranchInst>(Last) ? Chooser : add(Operation::Pure, {Chooser}))
              .Name;
    }
    return Blocks;
  }

private:
  using Number = flow::Operand;

  /// Each value has two: itself, and what its predecessors hand to a phi.
  flow::Variable variable(const Value *V) {
    auto [It, IsNew] = Variables.try_emplace(V, Count);
    Count += IsNew ? 2 : 0;
    return It->second;
  }
  flow::Variable incoming(const PHINode &Phi) { return variable(&Phi) + 1; }

  Number valueOf(const Value *V) {
    const auto *Known = dyn_cast<ConstantInt>(V);
    return Known && Known->getBitWidth() <= 64
               ? Number::constant(Known->getSExtValue())
               : Number{variable(V)};
  }

  Number add(Operation Kind, std::vector<Number> Inputs) {
    Steps->push_back({Kind, {Count}, std::move(Inputs)});
    return {Count++};
  }

  void describe(Instruction &I) {
    if (std::optional<Number> Result = compute(I))
      return Steps->push_back({Operation::Copy, {variable(&I)}, {*Result}});
    flow::Step Step{Operation::Other, {variable(&I)}, {}, accessOf(I)};
    for (const Value *Input : I.operand_values())
      Step.Inputs.push_back(valueOf(Input));
    const auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
    if (isa<LoadInst>(I) && Step.Memory.ReadsGlobal)
      Step.Kind = Operation::Load;
    else if (Atomic && Atomic->getOperation() == AtomicRMWInst::Add &&
             Step.Memory.ReadsGlobal)
      Step.Kind = Operation::FetchAdd;
    else if (!isa<CallBase>(I) && !Step.Memory.ReadsGlobal &&
             !Step.Memory.ReadsNearby)
      Step.Kind = Operation::Pure;
    Steps->push_back(std::move(Step));
  }

  flow::Access accessOf(Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? calleeOf(*Call) : nullptr;
    if (Callee && !Callee->isDeclaration()) {
      if (auto [It, IsNew] = Callees.try_emplace(Callee); !IsNew)
        return It->second;
      flow::Access Whole = summarize(Describer(Callees).describe(*Callee));
      return Callees[Callee] = Whole;
    }
    flow::Access A;
    if (Call)
      A = accessOfCall(*Call);
    else if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
      A = reading(I.getOperand(0));
    A.Writes |= I.mayWriteToMemory();
    if (A.ReadsGlobal && isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      const auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
      A.Adds = Atomic && is_contained({AtomicRMWInst::Add, AtomicRMWInst::FAdd,
                                       AtomicRMWInst::UIncWrap},
                                      Atomic->getOperation());
      A.Exchanges = !A.Adds;
    } else {
      A.Polls |= isa<FenceInst>(I) ||
                 (A.ReadsGlobal && (I.isAtomic() || I.isVolatile()));
    }
    return A;
  }

  std::optional<Number> compute(Instruction &I) {
    if (const auto *Phi = dyn_cast<PHINode>(&I))
      return Number{incoming(*Phi)};
    if (I.getType()->isIntegerTy(1))
      return computeCondition(I);
    if (!isLong(&I))
      return std::nullopt;
    if (const auto *Element = dyn_cast<GEPOperator>(&I))
      return computeAddress(*Element, I.getDataLayout());
    auto Input = [&](unsigned At) { return valueOf(I.getOperand(At)); };
    auto Apply = [&](Operation Kind) {
      return add(Kind, {Input(0), Input(1)});
    };
    uint64_t By = 0;
    if (isa<CastInst, FreezeInst>(I) && isLong(I.getOperand(0)))
      return Input(0);
    if (isa<SelectInst>(I))
      return add(Operation::Select, {Input(0), Input(1), Input(2)});
    if (match(&I, m_AddLike(m_Value(), m_Value())))
      return Apply(Operation::Add);
    if (match(&I, m_Sub(m_Value(), m_Value())))
      return Apply(Operation::Subtract);
    if (match(&I, m_Mul(m_Value(), m_Value())))
      return Apply(Operation::Multiply);
    if (match(&I, m_Xor(m_Value(), m_AllOnes())))
      return add(Operation::Subtract, {Input(1), Input(0)});
    if (match(&I, m_Shl(m_Value(), m_ConstantInt(By))) && By < 32)
      return add(Operation::Multiply, {Input(0), Number::constant(1LL << By)});
    if (match(&I, m_Shr(m_Value(), m_One())) ||
        match(&I, m_IDiv(m_Value(), m_SpecificInt(2))))
      return add(Operation::Halve, {Input(0)});
    return std::nullopt;
  }

  std::optional<Number> computeCondition(Instruction &I) {
    Value *A, *B;
    if (match(&I, m_Not(m_Value(A))))
      return add(Operation::Not, {valueOf(A)});
    if (match(&I, m_LogicalAnd(m_Value(A), m_Value(B))))
      return add(Operation::And, {valueOf(A), valueOf(B)});
    if (match(&I, m_LogicalOr(m_Value(A), m_Value(B))))
      return add(Operation::Or, {valueOf(A), valueOf(B)});
    CmpPredicate Test;
    if (!match(&I, m_ICmp(Test, m_Value(A), m_Value(B))) || !isLong(A))
      return std::nullopt;
    if (ICmpInst::isEquality(Test)) {
      Number Equal = add(Operation::Equal, {valueOf(A), valueOf(B)});
      return Test == ICmpInst::ICMP_EQ ? Equal : add(Operation::Not, {Equal});
    }
    if (ICmpInst::isGT(Test) || ICmpInst::isGE(Test))
      std::swap(A, B);
    return add(ICmpInst::isStrictPredicate(Test) ? Operation::Less
                                                 : Operation::LessOrEqual,
               {valueOf(A), valueOf(B)});
  }

  std::optional<Number> computeAddress(const GEPOperator &Element,
                                       const DataLayout &Layout) {
    unsigned Bits = Layout.getIndexTypeSizeInBits(Element.getType());
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(Bits, 0);
    if (!Element.collectOffset(Layout, Bits, Indices, Offset))
      return std::nullopt;
    Number Sum = add(Operation::Add, {valueOf(Element.getPointerOperand()),
                                      Number::constant(Offset.getSExtValue())});
    for (const auto &[Index, Scale] : Indices)
      Sum = add(
          Operation::Add,
          {Sum, add(Operation::Multiply,
                    {valueOf(Index), Number::constant(Scale.getSExtValue())})});
    return Sum;
  }

  CalleeAccesses &Callees;
  DenseMap<const Value *, flow::Variable> Variables;
  flow::Variable Count = 0;
  std::vector<flow::Step> *Steps = nullptr;
};
} // namespace

const char *launchcheck::findWait(const SetVector<Function *> &Functions) {
  CalleeAccesses Callees;
  for (Function *F : Functions)
    if (const char *Reason = flow::findWait(Describer(Callees).describe(*F)))
      return Reason;
  return nullptr;
}
