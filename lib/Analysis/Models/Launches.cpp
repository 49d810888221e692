//===- Launches.cpp - Reading the sizes of a launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Models.h"

using namespace clang;
using namespace launchcheck;

namespace {
/// A CUDA structure in memory. A field that it lacks is unknown.
class Structure {
public:
  explicit Structure(Environment &Env) : Env(Env) {}
  /// \p Type is that of the structure, or of a pointer to it.
  Structure(Environment &Env, const Term *Address, QualType Type)
      : Env(Env), Address(Address),
        Record((Type->isPointerType() ? Type->getPointeeType() : Type)
                   ->getAsRecordDecl()) {}

  const FieldDecl *find(StringRef Name) const {
    if (Record)
      for (const FieldDecl *Field : Record->fields())
        if (Field->getName() == Name)
          return Field;
    return nullptr;
  }

  Structure operator[](StringRef Name) const {
    const FieldDecl *Field = find(Name);
    return Field ? Structure(Env, Env.fieldOf(Address, Field), Field->getType())
                 : Structure(Env);
  }

  const Term *read(StringRef Name, TermType Type) const {
    const FieldDecl *Field = find(Name);
    if (!Field)
      return Env.Terms.lost(Type);
    return Env.Terms.convert(
        Env.load(Env.fieldOf(Address, Field), Env.typeOf(Field->getType())),
        Type);
  }

  Axes axes() const {
    return {read("x", AxisType), read("y", AxisType), read("z", AxisType)};
  }

  /// The runtime's structures hold dim3s, and the driver's three numbers.
  Axes axes(const std::string &Name) const {
    return find(Name)
               ? (*this)[Name].axes()
               : Axes{read(Name + 'X', AxisType), read(Name + 'Y', AxisType),
                      read(Name + 'Z', AxisType)};
  }

  void readSizes(Visit &V) const {
    V.Grid = axes("gridDim");
    V.Block = axes("blockDim");
    V.Shared =
        read(find("dynamicSmemBytes") ? "dynamicSmemBytes" : "sharedMemBytes",
             SizeType);
  }

  void readAttributes(Visit &V) const {
    constexpr uint64_t ClusterDimension = 4, MostAttributes = 16;
    std::optional<uint64_t> Count = read("numAttrs", AxisType)->constant();
    V.MayHaveAttributes = Count != 0;
    const Term *List = read("attrs", AddressType);
    Structure Attribute = (*this)["attrs"];
    if (!Count || Count > MostAttributes)
      return Attribute.applyEveryId(V.Modes);
    for (uint64_t I = 0; I < *Count; ++I) {
      Attribute.Address = Env.offset(List, Env.Terms.index(I));
      Structure Value = Attribute[Attribute.find("val") ? "val" : "value"];
      std::optional<uint64_t> Id = Attribute.read("id", AxisType)->constant();
      if (!Id) {
        V.Cluster.reset();
        Attribute.applyEveryId(V.Modes);
      } else if (*Id == ClusterDimension) {
        V.Cluster = Value["clusterDim"].axes();
      } else {
        StringRef Mode = *Id == SharedMemoryModeAttribute
                             ? "sharedMemoryMode"
                             : "portableClusterSizeMode";
        V.Modes.apply(*Id, Value.read(Mode, AxisType)->constant());
      }
    }
  }

private:
  /// An attribute that cannot be read may be any that the toolkit declares.
  void applyEveryId(Permissions &Modes) const {
    const FieldDecl *Id = find("id");
    if (const EnumDecl *Ids = Id ? Id->getType()->getAsEnumDecl() : nullptr)
      for (const EnumConstantDecl *Each : Ids->enumerators())
        Modes.apply(Each->getInitVal().getZExtValue(), std::nullopt);
  }

  Environment &Env;
  const Term *Address = nullptr;
  const RecordDecl *Record = nullptr;
};
} // namespace

static const Term *evaluateLaunch(Environment &Env, const LaunchSite &Site) {
  const CallExpr *Call = Site.Call;
  const CallExpr *Config = Site.configuration();
  Arguments Values = Env.evaluateArguments(Config);
  auto At = [&](unsigned I) {
    return I < Values.size()
               ? Structure(Env, Values[I], Config->getArg(I)->getType())
               : Structure(Env);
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
    V.Grid = At(Grid).axes();
    V.Block = At(Grid + 1).axes();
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
    At(0).readSizes(V);
    At(0).readAttributes(V);
    OnlyRead = {0, 1};
    break;
  case LaunchForm::Node:
    V.Kernel = At(Values.size() - 1).read("func", AddressType);
    At(Values.size() - 1).readSizes(V);
    OnlyRead = {unsigned(Values.size() - 1)};
    break;
  case LaunchForm::AnyNode:
  case LaunchForm::NodeAccess:
    llvm_unreachable("not the form of a site");
  }
  if (Config != Call)
    for (const Term *Argument : Env.evaluateArguments(Call))
      Env.escape(Argument);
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
