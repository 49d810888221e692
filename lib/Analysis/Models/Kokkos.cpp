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
  /// From 5.1 on: its default tiles are wider, it refuses one of over 512
  /// points or above the policy's bound, and the inner dimension is always
  /// block.x.
  bool FitsTiles;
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
  // The branch that became 4.5 called itself 4.4.99. Those that became 5.0 and
  // 5.1 changed on the way, so their numbers do not tell.
  constexpr uint64_t First = 3'07'00, CutsSince = 4'04'99, Before5 = 4'07'99,
                     BeforeFitting = 5'00'99, End = 5'02'99;
  const Preprocessor *PP = Env.File.Arch.preprocessor();
  auto Macro = [&](StringRef Name) {
    return PP ? PP->getMacroInfo(PP->getIdentifierInfo(Name)) : nullptr;
  };
  const MacroInfo *Definition = Macro("KOKKOS_VERSION");
  uint64_t Version = 0;
  if (!Definition || Definition->getNumTokens() != 1 ||
      !llvm::to_integer(PP->getSpelling(Definition->tokens()[0]), Version) ||
      Version < First || Version >= End || Version == Before5 ||
      Version == BeforeFitting)
    return std::nullopt;
  bool Asserts = !Macro("NDEBUG") || Macro("KOKKOS_ENABLE_DEBUG") ||
                 Macro("KOKKOS_ENFORCE_CONTRACTS");
  return Release{Version >= CutsSince && Version < Before5,
                 Version >= CutsSince && Asserts, Version > BeforeFitting};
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

/// The same from 5.1 on. A default is halved until the tile has at most \p Most
/// points.
static const Term *fitTile(TermBuilder &Terms, Arguments &Tile, bool FromRight,
                           uint64_t Most) {
  constexpr uint64_t Defaults[6][6] = {
      {256},         {64, 4},          {32, 2, 4},
      {16, 2, 2, 4}, {16, 2, 4, 2, 1}, {8, 4, 2, 2, 2, 1}};
  const Term *Points = Terms.index(1);
  for (size_t Step = 0; Step < Tile.size(); ++Step) {
    const Term *&Extent = Tile[FromRight ? Tile.size() - 1 - Step : Step];
    const Term *Default = Terms.index(1);
    for (uint64_t Size = 2; Size <= Defaults[Tile.size() - 1][Step]; Size *= 2)
      Default =
          Terms.select(Terms.binary(BO_LE, Points, Terms.index(Most / Size)),
                       Terms.index(Size), Default);
    Extent = Terms.select(Terms.binary(BO_GT, Extent, Terms.index(0)), Extent,
                          Default);
    Points = Terms.binary(BO_Mul, Points, Extent);
  }
  return Points;
}

/// Above three dimensions, the first ones share an axis in pairs.
static void tileBlock(FrameworkLoop &Loop, ArrayRef<const Term *> Tile) {
  TermBuilder &Terms = Loop.Env.Terms;
  Axes &Block = Loop.Launch.Block;
  for (size_t Axis = 0; Axis < Block.size() && !Tile.empty(); ++Axis) {
    const Term *Size = Tile.consume_front();
    if (Tile.size() > Block.size() - 1 - Axis)
      Size = Terms.binary(BO_Mul, Size, Tile.consume_front());
    Block[Axis] = Terms.convert(Size, AxisType);
  }
}

static const Term *lesser(TermBuilder &Terms, const Term *A, const Term *B) {
  return Terms.select(Terms.binary(BO_LE, A, B), A, B);
}

/// A thread runs one point of a tile, so those that the cut takes away leave
/// theirs out. That is a finding of its own, about block.z alone.
static void recordSkippedPoints(FrameworkLoop Loop, const Box &Space,
                                bool FromRight) {
  TermBuilder &Terms = Loop.Env.Terms;
  auto Length = [&](size_t Axis) {
    return Terms.binary(BO_Sub, Space.Upper[Axis], Space.Lower[Axis]);
  };
  auto LastInTile = [&](size_t Axis) {
    return Terms.binary(BO_Sub, lesser(Terms, Space.Tile[Axis], Length(Axis)),
                        Terms.index(1));
  };
  // That the tile is too long is the fault, and a test of it would pass for a
  // guard.
  const Term *LastThread =
      Terms.binary(BO_Sub, Length(Space.Tile.size() - 1), Terms.index(1));
  if (size_t Inner = FromRight ? 5 : 4, Outer = FromRight ? 4 : 5;
      Space.Tile.size() == 6)
    LastThread = Terms.binary(
        BO_Add, LastInTile(Inner),
        Terms.binary(BO_Mul, LastInTile(Outer), Space.Tile[Inner]));
  Loop.Facts.SkipsPoints = true;
  Loop.Facts.MayBeShort = !Loop.requireIfKnown(
      Terms.binary(BO_GE, LastThread, Terms.index(MaxBlockOfAll[2])));
  for (const RuleInfo &Info : AllRules)
    Loop.Facts.Excluded.set(Info.Id, Info.Id != Rule::BlockDim);
  Loop.Launch.Block[0] = Loop.Launch.Block[1] = Terms.constant(1, AxisType);
  Loop.record();
}

static void recordFor(FrameworkLoop &Loop, const Box &Space,
                      const Release &Headers, bool FromRight) {
  TermBuilder &Terms = Loop.Env.Terms;
  Axes &Block = Loop.Launch.Block;
  Loop.Facts.IsReversed = FromRight && Headers.FitsTiles;
  tileBlock(Loop, Loop.Facts.IsReversed ? Arguments(llvm::reverse(Space.Tile))
                                        : Space.Tile);
  const Term *Z =
      Headers.CutsBlockZ
          ? lesser(Terms, Block[2], Terms.constant(MaxBlockOfAll[2], AxisType))
          : Block[2];
  if (Headers.RefusesLargeBlocks)
    Loop.require(Terms.binary(
        BO_LE,
        Terms.binary(BO_Mul, Terms.binary(BO_Mul, Block[0], Block[1]), Z),
        Terms.constant(MaxThreadsOfAll, AxisType)));
  if (Z->canonical() != Block[2]->canonical())
    recordSkippedPoints(Loop, Space, FromRight);
  Block[2] = Z;
  Loop.record();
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
  const auto *Literal = dyn_cast<StringLiteral>(
      (String && String->getNumArgs() ? String->getArg(0) : Argument)
          ->IgnoreParenImpCasts());
  return Literal && Literal->isOrdinary() ? Literal->getString().str() : "";
}

/// A loop on the host may lead to other kernels of Kokkos's.
static bool runsTiles(const FunctionDecl *Kernel) {
  const TemplateArgumentList *List = Kernel->getTemplateSpecializationArgs();
  return List && findInstance(List->asArray(), "MDRangePolicy");
}

/// Returns why it could not, or empty.
static StringRef recordTiledLoop(FrameworkLoop &Loop, unsigned Policy,
                                 Box Space) {
  constexpr uint64_t MostFitted = 512, MostDimensions = 6;
  const CallExpr *Call = Loop.Call;
  TermBuilder &Terms = Loop.Env.Terms;
  bool IsReduction = Call->getDirectCallee()->getName() == "parallel_reduce";
  std::optional<Release> Headers = releaseOf(Loop.Env);
  std::optional<bool> FromRight =
      iteratesFromRight(classOf(Call->getArg(Policy)->getType()));
  if (!Headers || !FromRight || Space.Tile.size() > MostDimensions)
    return "this release of Kokkos has no model";
  if (Loop.Way.Kernels.empty() || !llvm::all_of(Loop.Way.Kernels, runsTiles))
    return "the loop runs on the host, and Kokkos's code below it is not "
           "followed";
  if (IsReduction && !reducesToOneNumber(Call, Policy))
    return "the block of a Kokkos reduction to several values is not modelled";
  // 5.2 chooses by the range between two kernels, which have the same bounds.
  Loop.Facts.Excluded.set(Rule::Registers, Loop.Way.Kernels.size() > 1);
  Loop.Launch.Kernel = Terms.function(Loop.Way.Kernels.front());
  for (auto [Begin, End] : llvm::zip(Space.Lower, Space.Upper))
    Loop.requireWork(Begin, End);
  uint64_t Most =
      std::min(Loop.launchBound()->constant().value_or(MostFitted), MostFitted);
  const Term *Points = Headers->FitsTiles
                           ? fitTile(Terms, Space.Tile, *FromRight, Most)
                           : completeTile(Terms, Space.Tile, *FromRight);
  if (Headers->FitsTiles)
    Loop.require(Terms.binary(BO_LE, Points, Terms.index(Most)));
  // Kokkos refuses a tile that its index type cannot hold.
  Loop.Facts.Excluded.set(Rule::NarrowedSize);
  Loop.Facts.Label = labelOf(Call->getArg(0));
  Loop.Facts.Tile.assign(Space.Tile.begin(), Space.Tile.end());
  Loop.Facts.TilePoints = Points;
  if (IsReduction) {
    reductionBlock(Loop, Points);
    Loop.record();
  } else {
    recordFor(Loop, Space, *Headers, *FromRight);
  }
  return "";
}

namespace {
class KokkosModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return isInFramework(F, "Kokkos");
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    std::optional<FrameworkLoop> Loop = FrameworkLoop::recognise(
        Env, Call, Values, "Kokkos", {"parallel_for", "parallel_reduce"});
    std::optional<unsigned> Policy =
        Loop ? Loop->findArgument({"MDRangePolicy"}) : std::nullopt;
    std::optional<Box> Space =
        Policy ? loadPolicy(Env, Values[*Policy]) : std::nullopt;
    if (Loop)
      Env.leaveUnjudged(
          Call,
          Space ? recordTiledLoop(*Loop, *Policy, *Space)
          : Policy
              ? "the tile of this Kokkos policy is not followed"
              : "Kokkos chooses or checks the block of such a loop by itself");
    if (!Space)
      return nullptr;
    // The loop runs on a copy, and the next may use the same policy.
    Env.store(Values[*Policy], pack(Env, *Space, Call->getArg(*Policy)));
    Loop->Values[*Policy] = Env.newObject(Env.Terms.lost(AggregateType));
    return Loop->finish();
  }

  bool construct(Environment &Env, const Term *Address,
                 const CXXConstructExpr *E) const override {
    bool IsCopy = E->getConstructor()->isCopyOrMoveConstructor();
    // One constructor copies a policy into another execution space.
    if (!isTiledPolicy(classOf(E->getType())) ||
        (E->getNumArgs() > 1 &&
         isTiledPolicy(classOf(E->getArg(1)->getType()))) ||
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
