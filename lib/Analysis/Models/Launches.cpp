//===- Launches.cpp - Reading the sizes of a launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"
#include "Models/Object.h"

using namespace clang;
using namespace launchcheck;

static Axes axesOf(const Object &Shape) {
  return {Shape["x"].read(AxisType), Shape["y"].read(AxisType),
          Shape["z"].read(AxisType)};
}

/// The runtime's structures hold dim3s, and the driver's three numbers.
static Axes axesOf(const Object &Config, const std::string &Name) {
  if (Object Shape = Config[Name]; !Shape.type().isNull())
    return axesOf(Shape);
  return {Config[Name + 'X'].read(AxisType), Config[Name + 'Y'].read(AxisType),
          Config[Name + 'Z'].read(AxisType)};
}

static void readSizes(const Object &Config, Visit &V) {
  V.Grid = axesOf(Config, "gridDim");
  V.Block = axesOf(Config, "blockDim");
  V.Shared = Config.either("dynamicSmemBytes", "sharedMemBytes").read(SizeType);
}

/// An attribute that cannot be read may be any that the toolkit declares.
static void applyEveryId(const Object &Attribute, Permissions &Modes) {
  QualType Id = Attribute["id"].type();
  if (const EnumDecl *Ids = Id.isNull() ? nullptr : Id->getAsEnumDecl())
    for (const EnumConstantDecl *Each : Ids->enumerators())
      Modes.apply(Each->getInitVal().getZExtValue(), std::nullopt);
}

static void readAttributes(const Object &Config, Visit &V) {
  constexpr uint64_t ClusterDimension = 4, MostAttributes = 16;
  std::optional<uint64_t> Count = Config["numAttrs"].read(AxisType)->constant();
  V.MayHaveAttributes = Count != 0;
  if (!Count || Count > MostAttributes)
    return applyEveryId(Config["attrs"].pointee(0), V.Modes);
  for (uint64_t I = 0; I < *Count; ++I) {
    Object Attribute = Config["attrs"].pointee(I),
           Value = Attribute.either("val", "value");
    std::optional<uint64_t> Id = Attribute["id"].read(AxisType)->constant();
    if (!Id) {
      V.Cluster.reset();
      applyEveryId(Attribute, V.Modes);
    } else if (*Id == ClusterDimension) {
      V.Cluster = axesOf(Value["clusterDim"]);
    } else {
      StringRef Mode = *Id == SharedMemoryModeAttribute
                           ? "sharedMemoryMode"
                           : "portableClusterSizeMode";
      V.Modes.apply(*Id, Value[Mode].read(AxisType)->constant());
    }
  }
}

/// A call has them in an array of pointers, or after the kernel.
static void readArguments(Environment &Env, const LaunchSite &Site,
                          ArrayRef<const Term *> Values, Visit &V) {
  const auto *Kernel = dyn_cast<FunctionTerm>(V.Kernel->canonical());
  unsigned First = Site.Form == LaunchForm::Runtime ? 3 : 2;
  if (!Kernel || Values.size() <= First)
    return;
  QualType Pointer = Env.AST.VoidPtrTy;
  bool IsArray = Env.AST.hasSameType(Site.Call->getArg(First)->getType(),
                                     Env.AST.getPointerType(Pointer));
  if (IsArray ? !Values[First]->hasAddress()
              : Values.size() - First != Kernel->decl()->getNumParams())
    return;
  for (auto [I, Parameter] : llvm::enumerate(Kernel->decl()->parameters())) {
    TermType Type = Env.typeOf(Parameter->getType());
    if (IsArray) {
      const Term *Item = Env.offset(Values[First], Env.Terms.index(I), Pointer);
      V.Arguments.push_back(Env.load(Env.load(Item, AddressType), Type));
      continue;
    }
    const Expr *Given = Site.Call->getArg(First + I);
    const Term *Value = Values[First + I];
    V.Arguments.push_back(
        Env.Terms.convert(Given->isGLValue() || Given->getType()->isRecordType()
                              ? Env.load(Value, Env.typeOf(Given->getType()))
                              : Value,
                          Type));
  }
}

static const Term *evaluateLaunch(Environment &Env, const LaunchSite &Site) {
  const CallExpr *Call = Site.Call;
  const CallExpr *Config = Site.configuration();
  Arguments Values = Env.evaluateArguments(Config);
  // The argument is a structure, or points to one.
  auto At = [&](unsigned I) {
    if (I >= Values.size())
      return Object(Env, nullptr, {});
    QualType Type = Config->getArg(I)->getType();
    return Object(Env, Values[I],
                  Type->isPointerType() ? Type->getPointeeType() : Type);
  };
  auto Bytes = [&](unsigned I) {
    return I < Values.size() ? Env.Terms.convert(Values[I], SizeType)
                             : Env.Terms.lost(SizeType);
  };

  Visit V{&Site};
  // These arguments are only read, so no address in them escapes.
  llvm::SmallVector<unsigned, 3> OnlyRead;
  switch (Site.Form) {
  case LaunchForm::Chevrons:
  case LaunchForm::Runtime: {
    unsigned Grid =
        llvm::find_if(Config->arguments(),
                      [](const Expr *E) { return isDim3(E->getType()); }) -
        Config->arg_begin();
    V.Grid = axesOf(At(Grid));
    V.Block = axesOf(At(Grid + 1));
    V.Shared = Bytes(Grid + (Site.Form == LaunchForm::Chevrons ? 2 : 3));
    V.Kernel = Site.Form == LaunchForm::Chevrons
                   ? Env.evaluate(Call->getCallee())
                   : Values[0];
    OnlyRead = {0, Grid, Grid + 1};
    break;
  }
  case LaunchForm::Driver:
    V.Kernel = Values[0];
    V.Grid = {Values[1], Values[2], Values[3]};
    V.Block = {Values[4], Values[5], Values[6]};
    V.Shared = Bytes(7);
    break;
  case LaunchForm::RuntimeConfig:
  case LaunchForm::DriverConfig:
    V.Kernel = Values[1];
    readSizes(At(0), V);
    readAttributes(At(0), V);
    OnlyRead = {0, 1};
    break;
  case LaunchForm::Node:
    V.Kernel = At(Values.size() - 1)["func"].read(AddressType);
    readSizes(At(Values.size() - 1), V);
    OnlyRead = {unsigned(Values.size() - 1)};
    break;
  case LaunchForm::AnyNode:
  case LaunchForm::NodeAccess:
    llvm_unreachable("not the form of a site");
  }
  if (Config != Call)
    for (const Term *Argument : Env.evaluateArguments(Call)) {
      const Term *Copied = isa<ObjectTerm>(Argument)
                               ? Env.load(Argument, AggregateType)
                               : Argument;
      V.Arguments.push_back(Copied);
      Env.escape(Argument);
    }
  if (Site.Form == LaunchForm::Runtime ||
      Site.Form == LaunchForm::RuntimeConfig)
    readArguments(Env, Site, Values, V);
  QualType ArgumentArray = Env.AST.getPointerType(Env.AST.VoidPtrTy);
  for (auto [I, Value] : llvm::enumerate(Values))
    if (const Expr *Argument = Config->getArg(I);
        !llvm::is_contained(OnlyRead, I) && !Argument->isGLValue())
      Env.escapeCopy(
          Value,
          Env.AST.hasSameType(Argument->getType(), ArgumentArray) ? 2 : 0);
  if (Site.Form == LaunchForm::Node)
    Env.forgetOutside();

  Env.visit(V);
  return Env.unknown(Call, Origin::Status);
}

namespace {
class LaunchesModel : public Model {
  bool concernsIndirectCalls() const override { return true; }

  const Term *intercept(Environment &Env, const CallExpr *Call) const override {
    const auto &Sites = Env.File.Calls.Sites;
    const auto *Site = Sites.find(Call);
    return Site == Sites.end() ? nullptr : evaluateLaunch(Env, Site->second);
  }

  /// Every launch has two dim3s, so they skip the cost of a call.
  bool construct(Environment &Env, const Term *Address,
                 const CXXConstructExpr *E) const override {
    if (E->getNumArgs() != 3 || !isDim3(E->getType()))
      return false;
    const CXXRecordDecl *Shape = E->getConstructor()->getParent();
    for (auto [Field, Axis] : llvm::zip(Shape->fields(), E->arguments())) {
      const Term *Size = Env.evaluate(Axis);
      // Advice goes to the expression, which several launches may share.
      Env.store(Env.fieldOf(Address, Field),
                Size->constant() ? Size : Env.named(Size, Shape, Axis));
    }
    return true;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createLaunchesModel() {
  return std::make_unique<LaunchesModel>();
}
