//===- Launches.cpp - Reading the sizes of a launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// A pointer to a CUDA structure, and its type. Both are null if it is missing.
struct Structure {
  const Term *Address;
  const RecordDecl *Type;
};
} // namespace

static const FieldDecl *findField(const RecordDecl *Record, StringRef Name) {
  if (Record)
    for (const FieldDecl *Field : Record->fields())
      if (Field->getName() == Name)
        return Field;
  return nullptr;
}

static const RecordDecl *recordOf(QualType Type) {
  return (Type->isPointerType() ? Type->getPointeeType() : Type)
      ->getAsRecordDecl();
}

static Structure part(Environment &Env, Structure Whole, StringRef Name) {
  const FieldDecl *Field = findField(Whole.Type, Name);
  return Field ? Structure{Env.fieldOf(Whole.Address, Field),
                           recordOf(Field->getType())}
               : Structure{nullptr, nullptr};
}

static const Term *readField(Environment &Env, Structure Whole, StringRef Name,
                             TermType Type) {
  const FieldDecl *Field = findField(Whole.Type, Name);
  if (!Field)
    return Env.Terms.lost(Type);
  return Env.Terms.convert(
      Env.load(Env.fieldOf(Whole.Address, Field), Env.typeOf(Field->getType())),
      Type);
}

static Axes readAxes(Environment &Env, Structure Whole, StringRef Prefix,
                     StringRef Letters) {
  Axes Result;
  for (auto [Axis, Letter] : llvm::zip(Result, Letters))
    Axis = readField(Env, Whole, Prefix.str() + Letter, AxisType);
  return Result;
}

static void readAttributes(Environment &Env, Structure Config, Visit &V) {
  constexpr uint64_t ClusterDimension = 4, MostAttributes = 16;
  std::optional<uint64_t> Count =
      readField(Env, Config, "numAttrs", AxisType)->constant();
  V.MayHaveAttributes = Count != 0;
  const Term *List = readField(Env, Config, "attrs", AddressType);
  for (uint64_t I = 0; Count <= MostAttributes && I < Count.value_or(0); ++I) {
    Structure Attribute{Env.offset(List, Env.Terms.index(I)),
                        part(Env, Config, "attrs").Type};
    std::optional<uint64_t> Id =
        readField(Env, Attribute, "id", AxisType)->constant();
    Structure Value = part(Env, Attribute,
                           findField(Attribute.Type, "val") ? "val" : "value");
    if (!Id)
      V.Cluster.reset();
    else if (*Id == ClusterDimension)
      V.Cluster = readAxes(Env, part(Env, Value, "clusterDim"), "", "xyz");
  }
}

/// The runtime's structures hold dim3s, and the driver's six numbers.
static void readConfiguration(Environment &Env, Structure Config, Visit &V) {
  bool HasDim3 = findField(Config.Type, "gridDim");
  V.Grid = HasDim3 ? readAxes(Env, part(Env, Config, "gridDim"), "", "xyz")
                   : readAxes(Env, Config, "gridDim", "XYZ");
  V.Block = HasDim3 ? readAxes(Env, part(Env, Config, "blockDim"), "", "xyz")
                    : readAxes(Env, Config, "blockDim", "XYZ");
  V.Shared =
      readField(Env, Config,
                findField(Config.Type, "dynamicSmemBytes") ? "dynamicSmemBytes"
                                                           : "sharedMemBytes",
                SizeType);
}

static const Term *evaluateLaunch(Environment &Env, const LaunchSite &Site) {
  const CallExpr *Call = Site.Call;
  const CallExpr *Config = Site.configuration();
  Arguments Values = Env.evaluateArguments(Config);
  auto At = [&](unsigned I) {
    return I < Values.size()
               ? Structure{Values[I], recordOf(Config->getArg(I)->getType())}
               : Structure{nullptr, nullptr};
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
    V.Grid = readAxes(Env, At(Grid), "", "xyz");
    V.Block = readAxes(Env, At(Grid + 1), "", "xyz");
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
    readConfiguration(Env, At(0), V);
    readAttributes(Env, At(0), V);
    OnlyRead = {0, 1};
    break;
  case LaunchForm::Node:
    V.Kernel = readField(Env, At(Values.size() - 1), "func", AddressType);
    readConfiguration(Env, At(Values.size() - 1), V);
    OnlyRead = {unsigned(Values.size() - 1)};
    break;
  case LaunchForm::AnyNode:
  case LaunchForm::NodeAccess:
    llvm_unreachable("not the form of a site");
  }
  if (Config != Call)
    for (const Term *Argument : Env.evaluateArguments(Call))
      Env.escape(Argument);
  for (auto [I, Value] : llvm::enumerate(Values))
    if (!llvm::is_contained(OnlyRead, I) && !Config->getArg(I)->isGLValue())
      Env.escape(Value);
  if (Site.Form == LaunchForm::Node)
    Env.forgetOutside();

  Env.visit(V);
  return Env.unknown(Call, Origin::Status);
}

namespace {
class LaunchesModel : public Model {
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
    for (auto [Field, Axis] :
         llvm::zip(E->getConstructor()->getParent()->fields(), E->arguments()))
      Env.initialize(Env.fieldOf(Address, Field), Axis);
    return true;
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createLaunchesModel() {
  return std::make_unique<LaunchesModel>();
}
