//===- Kokkos.cpp - Kokkos's loops, and the tiles of an MDRangePolicy -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only a tile reaches the driver unchecked. Kokkos itself refuses a team that
// is too large for its kernel or its scratch memory, and shortens a vector.
//
//===----------------------------------------------------------------------===//

#include "Models/FrameworkLoop.h"
#include "launchcheck/Rules/Device.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// The arguments of an MDRangePolicy's constructor. The policy's value is an
/// unknown that was computed from them, so it tells a proof nothing, and a
/// write to any part of the policy makes them unknown.
struct Box {
  Arguments Lower, Upper, Tile;
};

/// How the headers that are being compiled launch a tile.
struct Release {
  bool CutsBlockZ;
  bool RefusesLargeBlocks;
};
} // namespace

static bool isTiledPolicy(const CXXRecordDecl *Class) {
  return isInFramework(Class, "Kokkos", {"MDRangePolicy"});
}

static const Term *pack(Environment &Env, const Box &Loop, const Expr *Source) {
  const Term *List = nullptr;
  for (size_t Axis = Loop.Tile.size(); Axis-- > 0;)
    for (const Term *Each :
         {Loop.Tile[Axis], Loop.Upper[Axis], Loop.Lower[Axis]})
      List = Env.Terms.pair(Each, List);
  return Env.Terms.unknown(AggregateType, Origin::Computed, Source, List,
                           classOf(Source->getType()));
}

static std::optional<Box> unpack(Environment &Env, const Term *Policy) {
  if (const auto *Choice = dyn_cast<SelectTerm>(Policy)) {
    std::optional<Box> First = unpack(Env, Choice->arm(true)),
                       Second = unpack(Env, Choice->arm(false));
    if (!First || !Second)
      return std::nullopt;
    for (Arguments Box::*Part : {&Box::Lower, &Box::Upper, &Box::Tile})
      for (auto [A, B] : llvm::zip(*First.*Part, *Second.*Part))
        A = Env.Terms.select(Choice->condition(), A, B);
    return First;
  }
  const auto *Packed = dyn_cast<UnknownTerm>(Policy);
  if (!Packed || !isa_and_nonnull<CXXRecordDecl>(Packed->variable()) ||
      !isa_and_nonnull<PairTerm>(Packed->arguments()))
    return std::nullopt;
  Box Loop;
  for (const auto *List = cast<PairTerm>(Packed->arguments()); List;)
    for (Arguments *Part : {&Loop.Lower, &Loop.Upper, &Loop.Tile}) {
      Part->push_back(List->first());
      List = cast_or_null<PairTerm>(List->rest());
    }
  return Loop;
}

static std::optional<Box> loadPolicy(Environment &Env, const Term *Address) {
  // Each branch on the way doubles the work of unpacking.
  constexpr unsigned MostChoices = 6;
  const Term *Policy = Env.load(Address, AggregateType);
  return Policy->canonical()->depth() <= 2 * MostChoices ? unpack(Env, Policy)
                                                         : std::nullopt;
}

/// Nothing for a release that this model was not checked against.
static std::optional<Release> releaseOf(const Environment &Env) {
  // The branch that became 4.5 called itself 4.4.99.
  constexpr uint64_t First = 3'07'00, CutsSince = 4'04'99, End = 4'07'00;
  const Preprocessor *PP = Env.File.Arch.preprocessor();
  auto Macro = [&](StringRef Name) {
    return PP ? PP->getMacroInfo(PP->getIdentifierInfo(Name)) : nullptr;
  };
  const MacroInfo *Definition = Macro("KOKKOS_VERSION");
  uint64_t Version = 0;
  if (!Definition || Definition->getNumTokens() != 1 ||
      !llvm::to_integer(PP->getSpelling(Definition->tokens()[0]), Version) ||
      Version < First || Version >= End)
    return std::nullopt;
  bool Asserts = !Macro("NDEBUG") || Macro("KOKKOS_ENABLE_DEBUG") ||
                 Macro("KOKKOS_ENFORCE_CONTRACTS");
  return Release{Version >= CutsSince, Version >= CutsSince && Asserts};
}

/// Nothing if the policy does not say.
static std::optional<bool> iteratesFromRight(const CXXRecordDecl *Policy) {
  const auto *Direction = findMember<VarDecl>(Policy, "inner_direction");
  const APValue *Value =
      Direction && Direction->hasInit() ? Direction->evaluateValue() : nullptr;
  if (!Value || !Value->isInt())
    return std::nullopt;
  return enumeratorName(Direction->getType(), Value->getInt().getZExtValue()) ==
         "Right";
}

/// Gives each extent that was left at 0 its default. Returns their product.
static const Term *completeTile(TermBuilder &Terms, Arguments &Tile,
                                bool FromRight) {
  constexpr uint64_t Innermost = 16, Other = 2, MostByDefault = 512;
  const Term *Points = Terms.index(1);
  for (size_t Step = 0; Step < Tile.size(); ++Step) {
    const Term *&Extent = Tile[FromRight ? Tile.size() - 1 - Step : Step];
    const Term *Default =
        Step ? Terms.select(Terms.binary(BO_LT, Points,
                                         Terms.index(MostByDefault / Other)),
                            Terms.index(Other), Terms.index(1))
             : Terms.index(Innermost);
    Extent = Terms.select(Terms.binary(BO_GT, Extent, Terms.index(0)), Extent,
                          Default);
    Points = Terms.binary(BO_Mul, Points, Extent);
  }
  return Points;
}

/// Above three dimensions, the first ones share an axis in pairs.
static void tileBlock(FrameworkLoop &Loop, ArrayRef<const Term *> Tile,
                      const Release &Headers) {
  TermBuilder &Terms = Loop.Env.Terms;
  Axes &Block = Loop.Launch.Block;
  for (size_t Axis = 0; Axis < Block.size() && !Tile.empty(); ++Axis) {
    const Term *Size = Tile.consume_front();
    if (Tile.size() > Block.size() - 1 - Axis)
      Size = Terms.binary(BO_Mul, Size, Tile.consume_front());
    Block[Axis] = Terms.convert(Size, AxisType);
  }
  const Device Any;
  const Term *MostZ = Terms.constant(Any.MaxBlock[2], AxisType);
  if (Headers.CutsBlockZ)
    Block[2] =
        Terms.select(Terms.binary(BO_LE, Block[2], MostZ), Block[2], MostZ);
  if (Headers.RefusesLargeBlocks)
    Loop.require(Terms.binary(
        BO_LE,
        Terms.binary(BO_Mul, Terms.binary(BO_Mul, Block[0], Block[1]),
                     Block[2]),
        Terms.constant(Any.MaxThreadsPerBlock, AxisType)));
}

/// A reduction has a thread for each point, up to a power of two. Kokkos may
/// take more, but only as many as fit.
static void reductionBlock(FrameworkLoop &Loop, const Term *Points) {
  constexpr uint64_t Largest = 2048;
  TermBuilder &Terms = Loop.Env.Terms;
  const Term *Threads = Terms.lost(AxisType);
  for (uint64_t Power = Largest; Power; Power /= 2)
    Threads = Terms.select(Terms.binary(BO_LE, Points, Terms.index(Power)),
                           Terms.constant(Power, AxisType), Threads);
  Loop.Launch.Block[0] = Terms.constant(1, AxisType);
  Loop.Launch.Block[1] = Threads;
}

/// Kokkos itself refuses a reduction whose values overflow shared memory, which
/// one number for each thread never does.
static bool reducesToOneNumber(const CallExpr *Call, unsigned Policy) {
  if (Call->getNumArgs() != Policy + 3)
    return false;
  QualType Result = Call->getArg(Policy + 2)->getType();
  if (const auto *Value =
          findMember<TypedefNameDecl>(classOf(Result), "value_type"))
    Result = Value->getUnderlyingType();
  return Result->isArithmeticType();
}

static std::string labelOf(const Expr *Argument) {
  const auto *String = dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
  const auto *Literal =
      String && String->getNumArgs()
          ? dyn_cast<StringLiteral>(String->getArg(0)->IgnoreParenImpCasts())
          : nullptr;
  return Literal && Literal->isOrdinary() ? Literal->getString().str() : "";
}

/// A loop on the host may lead to other kernels of Kokkos's.
static bool runsTiles(const FunctionDecl *Kernel) {
  const TemplateArgumentList *List =
      Kernel ? Kernel->getTemplateSpecializationArgs() : nullptr;
  return List && findInstance(List->asArray(), "MDRangePolicy");
}

static void recordTiledLoop(FrameworkLoop &Loop, unsigned Policy, Box Space) {
  const CallExpr *Call = Loop.Call;
  bool IsReduction = Call->getDirectCallee()->getName() == "parallel_reduce";
  std::optional<Release> Headers = releaseOf(Loop.Env);
  std::optional<bool> FromRight =
      iteratesFromRight(classOf(Call->getArg(Policy)->getType()));
  if (!Headers || !FromRight || !runsTiles(Loop.Way.Kernel) ||
      (IsReduction && !reducesToOneNumber(Call, Policy)))
    return;
  for (auto [Begin, End] : llvm::zip(Space.Lower, Space.Upper))
    Loop.requireWork(Begin, End);
  const Term *Points = completeTile(Loop.Env.Terms, Space.Tile, *FromRight);
  if (IsReduction)
    reductionBlock(Loop, Points);
  else
    tileBlock(Loop, Space.Tile, *Headers);
  // Kokkos refuses a tile that its index type cannot hold.
  Loop.Facts.Excluded.set(Rule::NarrowedSize);
  Loop.Facts.Label = labelOf(Call->getArg(0));
  Loop.Facts.Tile.assign(Space.Tile.begin(), Space.Tile.end());
  Loop.Facts.TilePoints = Points;
  Loop.record();
}

namespace {
class KokkosModel : public Model {
  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    std::optional<FrameworkLoop> Loop = FrameworkLoop::recognise(
        Env, Call, Values, "Kokkos", {"parallel_for", "parallel_reduce"});
    std::optional<unsigned> Policy =
        Loop ? Loop->findArgument({"MDRangePolicy"}) : std::nullopt;
    std::optional<Box> Space =
        Policy ? loadPolicy(Env, Values[*Policy]) : std::nullopt;
    if (!Space)
      return nullptr;
    recordTiledLoop(*Loop, *Policy, *Space);
    // The loop runs on a copy, and the next may use the same policy.
    Env.store(Values[*Policy], pack(Env, *Space, Call->getArg(*Policy)));
    Loop->Values[*Policy] = Env.newObject(Env.Terms.lost(AggregateType));
    return Loop->finish();
  }

  bool construct(Environment &Env, const Term *Address,
                 const CXXConstructExpr *E) const override {
    bool IsCopy = E->getConstructor()->isCopyOrMoveConstructor();
    if (!isTiledPolicy(classOf(E->getType())) ||
        (!IsCopy && E->getNumArgs() != 3 && E->getNumArgs() != 4) ||
        !llvm::all_of(E->arguments(),
                      [](const Expr *Each) { return Each->isGLValue(); }))
      return false;
    SmallVector<Object, 4> Given;
    std::optional<Box> Space;
    for (const Expr *Argument : E->arguments()) {
      const Term *Where = Env.evaluate(Argument);
      if (IsCopy)
        Space = loadPolicy(Env, Where);
      else if (Given.emplace_back(Env, Where, Argument->getType()).length() ==
               0)
        Env.escape(Where);
    }
    if (!IsCopy)
      Space = readBox(Env, ArrayRef(Given).take_back(3));
    // The policy holds an execution space, which another file builds.
    Env.forgetOutside();
    Env.store(Address,
              Space ? pack(Env, *Space, E) : Env.unknown(E, Origin::Computed));
    return true;
  }

  static std::optional<Box> readBox(Environment &Env, ArrayRef<Object> Given) {
    const Object &Lower = Given[0], &Upper = Given[1], &Tile = Given[2];
    if (!Lower.length() || !Tile.length())
      return std::nullopt;
    Box Space;
    for (uint64_t Axis = 0; Axis < Lower.length(); ++Axis) {
      Space.Lower.push_back(Lower.element(Axis).read(IndexType));
      Space.Upper.push_back(Upper.element(Axis).read(IndexType));
      Space.Tile.push_back(Axis < Tile.length()
                               ? Tile.element(Axis).read(IndexType)
                               : Env.Terms.index(0));
    }
    return Space;
  }

  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    if (!isInFramework(F, "Kokkos"))
      return;
    Traits.IsNeverFollowed = !F->isConstexpr();
    Traits.Effects = Origin::Computed;
  }

  void describeClass(const CXXRecordDecl *Class,
                     ClassTraits &Traits) const override {
    Traits.KeepsNoAddress |= isTiledPolicy(Class);
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createKokkosModel() {
  return std::make_unique<KokkosModel>();
}
