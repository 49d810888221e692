//===- Summarize.cpp - Making a file's summary ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/Summarize.h"
#include "Engine/Interpreter.h"
#include "Engine/Roots.h"
#include "Models/Models.h"
#include "Project/Export.h"
#include "Source/Attributes.h"
#include "Source/Callees.h"
#include "Source/KnownFunctions.h"
#include "Verdicts/Guards.h"
#include "Verdicts/Place.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Analysis/Sides.h"
#include "launchcheck/Formats/Packing.h"
#include "clang/AST/Attr.h"

using namespace clang;
using namespace launchcheck;

/// A function that computes a size is short.
static constexpr unsigned LongestGetter = 400;

using FunctionSet = llvm::SmallSetVector<const FunctionDecl *, 16>;

static bool isDefinedElsewhere(const FunctionDecl *F) {
  return !F->isDefined() && runsOnHost(F) && belongsToProject(F);
}

/// An option's assignment is left to the definition, if that is in this file.
static bool isChangedHere(const VarDecl *Variable, const Index &Calls) {
  return Calls.Writes.contains(Variable->getCanonicalDecl()) &&
         (Calls.alwaysOverwrites(Variable) || !Variable->hasDefinition());
}

/// A word in each file that uses \p D. Every C++ file has "operator", so a
/// class's name serves where there is one.
static std::string identifierFor(const NamedDecl *D) {
  if (D->getIdentifier())
    return D->getNameAsString();
  const NamedDecl *Owner = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    for (const ParmVarDecl *Parameter : F->parameters())
      if (!Owner)
        Owner = Parameter->getType().getNonReferenceType()->getAsTagDecl();
  // A lambda is reached through the function that has it.
  if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Owner);
      Class && Class->isLambda())
    if (const auto *Outer = dyn_cast<FunctionDecl>(Class->getDeclContext()))
      return identifierFor(Outer);
  return Owner && Owner->getIdentifier() ? Owner->getNameAsString()
                                         : "operator";
}

static bool isSharedGlobal(const VarDecl *Variable) {
  QualType Type = Variable->getType();
  return Variable->hasGlobalStorage() && Variable->isExternallyVisible() &&
         !Variable->isStaticLocal() && !Type.isVolatileQualified() &&
         (Type->isArithmeticType() || Type->isEnumeralType() ||
          Type->isRecordType()) &&
         !Variable->hasAttr<CUDADeviceAttr>() && belongsToProject(Variable);
}

/// Whether \p F is a kernel that another file may launch without its body.
static bool isForOtherFiles(const FunctionDecl *F) {
  return F->isDefined() && F->getDefinition()->hasAttr<CUDAGlobalAttr>() &&
         belongsToProject(F) && F->isExternallyVisible() &&
         (isOnlyDefinition(F) || F->getTemplateSpecializationKind() ==
                                     TSK_ExplicitInstantiationDefinition);
}

/// Whether it is given a grid and a block.
static bool takesLaunch(const FunctionDecl *F) {
  return llvm::count_if(F->parameters(), [](const ParmVarDecl *Each) {
           return isDim3(Each->getType().getNonReferenceType());
         }) > 1;
}

namespace {
/// Records calls, and gives an unknown that can be traced for each value from
/// another file.
class Recorder : public Model {
public:
  Recorder(const FunctionSet &Leading, std::vector<PendingCall> &Calls)
      : Leading(Leading), Calls(Calls) {}

private:
  const Term *foresee(Environment &Env, const Expr *Call,
                      const FunctionDecl *Callee, const Term *This,
                      ArrayRef<const Term *> Values) const override {
    if (!Leading.contains(Callee->getCanonicalDecl()))
      return nullptr;
    PendingCall New{Call, Callee, {}, Env.path()};
    bool Constructs = isa<CXXConstructorDecl>(Callee);
    auto Pointee = [&](const Term *Address, QualType Type) -> const Term * {
      return llvm::count(Values, Address) + (Address == This) > 1 ||
                     Type.isNull() || Type->isIncompleteType()
                 ? nullptr
                 : Env.load(Address, Env.typeOf(Type));
    };
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
        This && Method && Method->isInstance() && !Constructs)
      New.Arguments.push_back(
          {StepToThis, This,
           Pointee(This, Method->getFunctionObjectParameterType())});
    for (auto [Parameter, Value] : llvm::zip(Callee->parameters(), Values)) {
      QualType Type = Parameter->getType();
      New.Arguments.push_back(
          {stepTo(Parameter),
           Type->isRecordType() ? Env.load(Value, AggregateType) : Value,
           Pointee(Value, Type->getPointeeType())});
    }
    Env.noteCall(Calls.size(), isa<CallExpr>(Call) &&
                                   !cast<CallExpr>(Call)->getDirectCallee());
    PendingCall &Made = Calls.emplace_back(std::move(New));
    if (Callee->isDefined() || Env.File.Models.traits(Callee).Effects)
      return nullptr;

    for (const PendingCall::Argument &Each : Made.Arguments)
      Made.Inputs =
          Env.Terms.pair(Each.Pointee ? Each.Pointee : Each.Value, Made.Inputs);
    // This identifies the call, also where it has no argument.
    Made.Inputs = Env.Terms.pair(Env.Terms.boolean(false), Made.Inputs);
    return Env.Terms.unknown(Env.typeOf(Call), Origin::Opaque, Call,
                             Made.Inputs);
  }

  const Term *valueOfGlobal(Environment &Env, const VarDecl *Variable,
                            const Expr *) const override {
    if (!isSharedGlobal(Variable) || isChangedHere(Variable, Env.File.Calls))
      return nullptr;
    // Unlike the global's address, its value is computed from something.
    return Env.Terms.unknown(Env.typeOf(Variable->getType()), Origin::Opaque,
                             nullptr, Env.Terms.boolean(false), Variable);
  }

  const FunctionSet &Leading;
  std::vector<PendingCall> &Calls;
};

class Summarizer {
public:
  Summarizer(ASTContext &AST, const Index &Calls, const ArchDependence &Arch,
             const AnalysisOptions &Options, KernelTable &Kernels,
             FootprintTable &Footprints, MutableArrayRef<Advice> Advised,
             ArrayRef<Advisor::Source> Sources)
      : Options(Options), File{AST, Calls, Arch, Models}, Kernels(Kernels),
        Footprints(Footprints), Names(AST), Comments(AST.getSourceManager()) {
    Models.add(std::make_unique<Recorder>(Leading, Pending));
    for (auto [Each, From] : llvm::zip(Advised, Sources))
      AdviceFrom[From].push_back(&Each);
  }

  summary::File run() && {
    findLeadingFunctions();
    for (const auto &[F, Info] : File.Calls.Functions)
      if (Info.Relevant && F->isDefined())
        Shallow.CostlyHelpers.insert(F->getDefinition());
    // Owners come first, since their runs may account for their lambdas.
    std::multimap<size_t, const FunctionDecl *> Own;
    for (const FunctionDecl *F : File.Calls.Functions.keys())
      if (F->isDefined() && runsOnHost(F->getDefinition()) &&
          belongsToProject(F))
        Own.emplace(ownersOfLambda(F).size(), F);
    for (const FunctionDecl *F : llvm::make_second_range(Own))
      if (!Accounted.contains(F))
        addFunction(F, File.Calls.info(F));
    for (const VarDecl *Variable : File.Calls.Globals)
      if (isSharedGlobal(Variable) && !Variable->isInline() &&
          !isTemplateInstantiation(Variable->getTemplateSpecializationKind()))
        addGlobal(Variable);
    addUnaccounted();
    addKernels();
    for (const auto &[D, Symbol] : Names.known())
      if (D->isExternallyVisible())
        Out.Identifiers.emplace_back(Symbol, identifierFor(D));
    return std::move(Out);
  }

private:
  /// Those that launch or are in another file, and all that lead to them.
  void findLeadingFunctions() {
    for (const auto &[F, Info] : File.Calls.Functions)
      if (isDefinedElsewhere(F) || (Info.Relevant && belongsToProject(F)))
        Leading.insert(F);
    auto Add = [&](const FunctionDecl *F) {
      if (F && File.Calls.Users.holds(F->getLocation()) && belongsToProject(F))
        Leading.insert(F->getCanonicalDecl());
    };
    for (size_t Next = 0; Next < Leading.size(); ++Next) {
      const FunctionDecl *F = Leading[Next];
      for (const auto &[Call, Caller] : File.Calls.info(F).Calls)
        Add(Caller);
      // A dispatch over many types is too long for a helper's budget.
      if (ownerOfLambda(F)) {
        File.Wanted.insert(F);
        File.Wanted.insert_range(
            llvm::make_second_range(File.Calls.info(F).Calls));
      }
      for (const FunctionDecl *Owner : ownersOfLambda(F)) {
        Add(Owner);
        Lambdas[Owner->getCanonicalDecl()].push_back(F);
      }
    }
  }

  /// Whether \p R, a whole run of its owner, has all the calls that \p Lambda
  /// makes.
  bool covers(const Run &R, const FunctionDecl *Lambda) const {
    const FunctionInfo &Info = File.Calls.info(Lambda);
    return R.KeptLambdas.lookup_or(
        Lambda, !Info.AddressTaken && !Info.Calls.empty() &&
                    !R.Skipped.contains(Lambda) &&
                    !File.CostlyHelpers.contains(Lambda) &&
                    llvm::all_of(Info.Calls, [&](auto Call) {
                      return R.FollowedCalls.contains(Call.first);
                    }));
  }

  summary::Definition &addDefinition(const NamedDecl *D) {
    summary::Definition &New = Out.Definitions.emplace_back();
    New.Symbol = Names.of(D);
    New.Where = placeOf(D->getLocation(), File.AST.getSourceManager());
    return New;
  }

  void addFunction(const FunctionDecl *F, const FunctionInfo &Info) {
    bool Constructs = isa<CXXConstructorDecl>(F);
    bool GivesValue =
        isOnlyDefinition(F) && Info.Size <= LongestGetter &&
        (Constructs || !F->getReturnType()->isVoidType()) &&
        effectOfAttributes(F->getDefinition()) != AttributeEffect::Unknown;
    if (isOnlyDefinition(F))
      addDefinition(F->getDefinition());
    if (!GivesValue &&
        !(Leading.contains(F) && File.Calls.Users.holds(F->getLocation())))
      return;

    Pending.clear();
    std::optional<RootKind> Kind = rootKindOf(F, Info);
    std::unique_ptr<Run> R = interpretFunction(
        Kind || Lambdas.contains(F) ? File : Shallow, F,
        [&](Environment &Env, const ParmVarDecl *Parameter) {
          return Constructs && !Parameter
                     ? Env.newObject(Env.Terms.lost(AggregateType))
                     : nullptr;
        });
    Exporter Export(Out, File, Names, F->getDefinition(), Pending);
    Escaped.insert_range(R->Escaped);
    if (R->Complete) {
      Accounted.insert(F);
      for (const FunctionDecl *Lambda : Lambdas.lookup(F))
        if (covers(*R, Lambda))
          Accounted.insert(Lambda);
    }
    if (GivesValue && R->Complete && R->Result)
      Out.Definitions.back().Value = Export.node(R->Result);

    uint32_t Position = Out.Functions.size();
    bool IsEntry = Kind == RootKind::Entry;
    Out.Functions.push_back({Names.of(F), kernelName(F), IsEntry,
                             F->isExternallyVisible() && !isOnlyDefinition(F)});
    for (auto [Order, Each] : llvm::enumerate(R->DirectCalls)) {
      summary::NodeId Reached = Export.node(Pending[Each].Reached);
      uint32_t Exported = Export.call(Each);
      summary::Call &Call = Out.Calls[Exported];
      Call.IsDirect = true;
      Call.IsRepeat = Order >= R->FirstRepeatedCall;
      Call.IsInKeptLambda = Order >= R->CertainCalls && !Call.IsRepeat;
      Call.Caller = Position;
      Call.Reached = Reached;
      SourceLocation Loc = Pending[Each].Call->getBeginLoc();
      Call.Where = placeOf(Loc, File.AST.getSourceManager());
      Call.HandsOnLaunch = !Call.IsRepeat &&
                           !Pending[Each].Callee->isDefined() &&
                           takesLaunch(Pending[Each].Callee);
      Call.Silenced = Comments.covered(Loc);
    }
    if (IsEntry)
      for (const Visit &V : R->Visits)
        addVisit(V, R->Frames.front().Function, Position, Export);
  }

  void addVisit(const Visit &V, const FunctionDecl *Function, uint32_t Root,
                Exporter &Export) {
    if (V.hasConstantSizes() && V.Shared->constant() == 0)
      return;
    summary::Visit New{Root, Export.node(V.Reached)};
    for (int Axis = 0; Axis < 3; ++Axis) {
      New.Grid[Axis] = Export.node(V.Grid[Axis]);
      New.Block[Axis] = Export.node(V.Block[Axis]);
    }
    New.Shared = Export.node(V.Shared);
    if (const FunctionDecl *Kernel = asKernel(V.Kernel);
        Kernel && !Kernel->isInvalidDecl()) {
      New.Kernel = Names.of(Kernel);
      New.LaunchBound = Kernels.facts(Kernel, false).LaunchBound.value_or(0);
      for (const Device &Target : Options.Targets)
        New.Registers =
            std::max(New.Registers, Kernels.registers(Kernel, Target));
    }
    for (Advice *Each : AdviceFrom.lookup({usersLaunch(V, File), Function}))
      Each->Visits.push_back(Out.Visits.size());
    Out.Visits.push_back(std::move(New));
  }

  void addGlobal(const VarDecl *Variable) {
    std::unique_ptr<Run> R = interpretInitializer(File, Variable);
    summary::Definition &New = addDefinition(Variable);
    New.Value = R->Result ? Exporter(Out, File, Names).node(R->Result) : 0;
    New.IsMutable = !Variable->getType().isConstant(File.AST);
  }

  void addKernels() {
    llvm::SmallSetVector<const FunctionDecl *, 8> Launched;
    for (const LaunchSite &Site : llvm::make_second_range(File.Calls.Sites))
      if (const FunctionDecl *Kernel = Site.Form == LaunchForm::Chevrons
                                           ? Site.Call->getDirectCallee()
                                           : nullptr)
        Launched.insert(Kernel->getCanonicalDecl());
    for (const auto &[F, Info] : File.Calls.Functions)
      if (Info.AddressTaken)
        Launched.insert(F);
    for (const FunctionDecl *F : Launched)
      if (F->getMostRecentDecl()->hasAttr<CUDAGlobalAttr>() &&
          !F->isDefined() && belongsToProject(F))
        Out.Launched.push_back(Names.of(F));
    for (const FunctionDecl *F : File.Calls.Functions.keys())
      if (const Footprint *Own =
              isForOtherFiles(F) ? Footprints.of(F) : nullptr)
        Out.Footprints.emplace_back(Names.of(F), withPlaces(*Own));
  }

  Footprint withPlaces(Footprint Kernel) {
    const SourceManager &SM = File.AST.getSourceManager();
    for (Footprint::Source &Each : llvm::drop_begin(Kernel.Sources)) {
      SourceLocation Loc = SourceLocation::getFromRawEncoding(Each.Begin);
      Each = {0,
              0,
              {placeOf(Loc, SM), sourceLine(SM.getFileLoc(Loc), SM).str()},
              Comments.covered(Loc)};
    }
    return Kernel;
  }

  /// Whether a call through its address may be missing from the summary.
  bool mayBeCalledByPointer(const FunctionDecl *F,
                            const FunctionInfo &Info) const {
    return Info.AddressTaken &&
           (Info.Namers.empty() || Escaped.contains(F) ||
            isa<CXXMethodDecl>(F) ||
            !llvm::all_of(Info.Namers, [&](const FunctionDecl *Namer) {
              return Accounted.contains(Namer);
            }));
  }

  void addUnaccounted() {
    for (const auto &[F, Info] : File.Calls.Functions) {
      // One file may include as a system header what is another's own.
      if (!belongsToProject(F)) {
        if (F->isExternallyVisible() && !F->isTemplated() &&
            !F->isInvalidDecl() && !F->getBuiltinID() && !F->isImplicit() &&
            (!F->isDefined() || F->hasAttr<CUDAGlobalAttr>()) &&
            (Info.AddressTaken || !Info.Calls.empty()))
          Out.Unaccounted.push_back(Names.of(F));
        continue;
      }
      const auto *Method = dyn_cast<CXXMethodDecl>(F);
      if (F->getMostRecentDecl()->hasAttr<CUDAGlobalAttr>()) {
        if (Info.AddressTaken && Kernels.isUsedInSight(F))
          Out.OptIns.emplace_back(Names.of(F), Kernels.largestOptIn(F));
        else if (Info.AddressTaken)
          Out.Unaccounted.push_back(Names.of(F));
      } else if (Leading.contains(F) &&
                 (mayBeCalledByPointer(F, Info) ||
                  (Method && Method->isVirtual()) ||
                  llvm::any_of(Info.Calls, [&](auto Call) {
                    return !Accounted.contains(Call.second);
                  }))) {
        Out.Unaccounted.push_back(Names.of(F));
      }
    }
    for (const auto &[Variable, Writes] : File.Calls.Writes)
      if (Variable->isExternallyVisible() && !Variable->isTemplated() &&
          !Variable->isInvalidDecl() && isChangedHere(Variable, File.Calls))
        Out.Unaccounted.push_back(Names.of(Variable));
  }

  const AnalysisOptions &Options;
  FunctionSet Leading;
  /// Those of them that are lambdas, by each function that they are within.
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 1>>
      Lambdas;
  std::vector<PendingCall> Pending;
  ModelSet Models = createModels();
  FileContext File;
  /// It follows no call that launches. The runs of the roots have seen those.
  FileContext Shallow = File;
  KernelTable &Kernels;
  FootprintTable &Footprints;
  Symbols Names;
  NoLintComments Comments;
  /// The functions whose calls are all in the summary.
  llvm::DenseSet<const FunctionDecl *> Accounted;
  /// Those whose addresses reach code that no run has followed.
  llvm::DenseSet<const FunctionDecl *> Escaped;
  llvm::DenseMap<Advisor::Source, SmallVector<Advice *, 1>> AdviceFrom;
  summary::File Out;
};
} // namespace

std::string launchcheck::summarize(ASTContext &AST, const Index &Calls,
                                   const ArchDependence &Arch,
                                   const AnalysisOptions &Options,
                                   KernelTable &Kernels,
                                   FootprintTable &Footprints,
                                   MutableArrayRef<Advice> Advised,
                                   ArrayRef<Advisor::Source> Sources) {
  return pack(Summarizer(AST, Calls, Arch, Options, Kernels, Footprints,
                         Advised, Sources)
                  .run());
}
