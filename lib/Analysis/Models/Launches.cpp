//===- Launches.cpp - Reads the configuration of a launch -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"

using namespace clang;
using namespace launchcheck;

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

Interpreter::Structure Interpreter::part(Structure Whole, StringRef Name) {
  const FieldDecl *Field = findField(Whole.Type, Name);
  return Field ? Structure{fieldOf(Whole.Address, Field),
                           recordOf(Field->getType())}
               : Structure{nullptr, nullptr};
}

const Term *Interpreter::readField(Structure Whole, StringRef Name,
                                   TermType Type) {
  const FieldDecl *Field = findField(Whole.Type, Name);
  if (!Field)
    return Terms.lost(Type);
  return Terms.convert(
      Store.load(S, fieldOf(Whole.Address, Field), typeOf(Field->getType())),
      Type);
}

Axes Interpreter::readAxes(Structure Whole, StringRef Prefix,
                           StringRef Letters) {
  Axes Result;
  for (auto [Axis, Letter] : llvm::zip(Result, Letters))
    Axis = readField(Whole, Prefix.str() + Letter, AxisType);
  return Result;
}

void Interpreter::readAttributes(Structure Config, Visit &V) {
  constexpr uint64_t ClusterDimension = 4, MostAttributes = 16;
  std::optional<uint64_t> Count =
      readField(Config, "numAttrs", AxisType)->constant();
  V.MayHaveAttributes = Count != 0;
  const Term *List = readField(Config, "attrs", PointerType);
  for (uint64_t I = 0; Count <= MostAttributes && I < Count.value_or(0); ++I) {
    Structure Attribute{offset(List, Terms.index(I)),
                        part(Config, "attrs").Type};
    std::optional<uint64_t> Id =
        readField(Attribute, "id", AxisType)->constant();
    Structure Value =
        part(Attribute, findField(Attribute.Type, "val") ? "val" : "value");
    if (!Id)
      V.Cluster.reset();
    else if (*Id == ClusterDimension)
      V.Cluster = readAxes(part(Value, "clusterDim"), "", "xyz");
  }
}

/// The runtime's structures hold dim3s, and the driver's six numbers.
void Interpreter::readConfiguration(Structure Config, Visit &V) {
  bool HasDim3 = findField(Config.Type, "gridDim");
  V.Grid = HasDim3 ? readAxes(part(Config, "gridDim"), "", "xyz")
                   : readAxes(Config, "gridDim", "XYZ");
  V.Block = HasDim3 ? readAxes(part(Config, "blockDim"), "", "xyz")
                    : readAxes(Config, "blockDim", "XYZ");
  V.Shared =
      readField(Config,
                findField(Config.Type, "dynamicSmemBytes") ? "dynamicSmemBytes"
                                                           : "sharedMemBytes",
                PointerType);
}

const Term *Interpreter::evaluateLaunch(const LaunchSite &Site) {
  const CallExpr *Call = Site.Call;
  const CallExpr *Config = Site.configuration();
  Arguments Values =
      evaluateArguments({Config->getArgs(), Config->getNumArgs()});
  auto At = [&](unsigned I) {
    return I < Values.size()
               ? Structure{Values[I], recordOf(Config->getArg(I)->getType())}
               : Structure{nullptr, nullptr};
  };
  auto Bytes = [&](unsigned I) {
    return I < Values.size() ? Terms.convert(Values[I], PointerType)
                             : Terms.lost(PointerType);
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
    V.Grid = readAxes(At(Grid), "", "xyz");
    V.Block = readAxes(At(Grid + 1), "", "xyz");
    V.Shared = Bytes(Grid + (Site.Form == LaunchForm::Chevrons ? 2 : 3));
    V.Kernel = Site.Form == LaunchForm::Chevrons ? evaluate(Call->getCallee())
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
    readConfiguration(At(0), V);
    readAttributes(At(0), V);
    OnlyRead = {0, 1};
    break;
  case LaunchForm::Node:
    V.Kernel = readField(At(Values.size() - 1), "func", PointerType);
    readConfiguration(At(Values.size() - 1), V);
    OnlyRead = {unsigned(Values.size() - 1)};
    break;
  case LaunchForm::AnyNode:
  case LaunchForm::NodeAccess:
    llvm_unreachable("not the form of a site");
  }
  if (Config != Call)
    for (const Term *Argument :
         evaluateArguments({Call->getArgs(), Call->getNumArgs()}))
      Store.escape(S, Argument);
  for (auto [I, Value] : llvm::enumerate(Values))
    if (!llvm::is_contained(OnlyRead, I) && !Config->getArg(I)->isGLValue())
      Store.escape(S, Value);
  if (Site.Form == LaunchForm::Node)
    Store.forgetOutside(S);

  V.InLoop = LoopDepth;
  V.Reached = S.Reached;
  V.Stack = Current->Trace;
  auto IsAxis = [](const Term *T) { return T->type() == AxisType; };
  if (!llvm::all_of(V.Grid, IsAxis) || !llvm::all_of(V.Block, IsAxis))
    giveUp();
  if (S)
    Out.Visits.push_back(V);
  return unknown(Call, Origin::Status);
}
