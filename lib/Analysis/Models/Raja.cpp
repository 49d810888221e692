//===- Raja.cpp - RAJA's forall and launch --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/FrameworkLoop.h"

using namespace clang;
using namespace launchcheck;

static constexpr StringRef Loops[] = {"forall", "forall_Icount", "kernel",
                                      "kernel_param", "launch"};

static ArrayRef<TemplateArgument> templateArguments(const FrameworkLoop &Loop) {
  const TemplateArgumentList *List =
      Loop.Call->getDirectCallee()->getTemplateSpecializationArgs();
  return List ? List->asArray() : ArrayRef<TemplateArgument>();
}

/// A policy with a fixed block size gives it to the kernel as its bound.
static void recordForall(FrameworkLoop &Loop) {
  // The axis, the block size, and any fixed grid size.
  const auto *Mapping = findInstance(templateArguments(Loop), "IndexGlobal");
  auto IsZero = [&](unsigned Position) {
    const TemplateArgumentList &List = Mapping->getTemplateArgs();
    return Position < List.size() &&
           List[Position].getKind() == TemplateArgument::Integral &&
           List[Position].getAsIntegral().isZero();
  };
  // RAJA itself refuses a range that a fixed grid without a loop does not
  // cover.
  if (Mapping && (!IsZero(0) || !IsZero(2)) &&
      !findInstance(templateArguments(Loop), "StridedLoop"))
    return Loop.Env.leaveUnjudged(Loop.Call,
                                  "RAJA checks a fixed grid by itself");
  if (std::optional<unsigned> Range =
          Loop.findArgument({"TypedRangeSegment"})) {
    Object Segment = Loop.object(*Range);
    Loop.requireWork(Segment["m_begin"]["val"].read(IndexType),
                     Segment["m_end"]["val"].read(IndexType));
  }
  if (std::optional<unsigned> Range =
          Loop.findArgument({"TypedRangeStrideSegment"}))
    Loop.requireWork(Loop.Env.Terms.index(0),
                     Loop.object(*Range)["m_size"].read(IndexType));
  Loop.Launch.Block[0] = Loop.launchBound();
  Loop.record();
}

static bool isOnCuda(const CXXRecordDecl *Policies, StringRef Which) {
  const auto *Policy = findMember<TypedefNameDecl>(Policies, Which);
  return Policy && isInFramework(classOf(Policy->getUnderlyingType()), "RAJA",
                                 {"cuda_launch_t", "cuda_launch_explicit_t"});
}

/// Whether the first argument asks for the device's policy, not the host's.
static const Term *choosesDevice(const FrameworkLoop &Loop) {
  TermBuilder &Terms = Loop.Env.Terms;
  const Expr *First = Loop.Call->getArg(0);
  if (Loop.findArgument({"LaunchParams"}) == 0)
    return Terms.boolean(false);
  if (const EnumDecl *Places = First->getType()->getAsEnumDecl())
    for (const EnumConstantDecl *Place : Places->enumerators())
      if (Place->getName() == "DEVICE")
        return Terms.binary(BO_EQ, Loop.number(0),
                            Terms.index(Place->getInitVal().getZExtValue()));
  // A resource hides its type, but may be made on the spot.
  const auto *Made =
      dyn_cast<CXXConstructExpr>(First->IgnoreCasts()->IgnoreImplicit());
  const CXXRecordDecl *Typed = Made && Made->getNumArgs() == 1
                                   ? classOf(Made->getArg(0)->getType())
                                   : nullptr;
  return Typed && Typed->getName() == "Cuda" ? Terms.boolean(true)
                                             : Terms.lost(BoolType);
}

static void recordLaunch(FrameworkLoop &Loop) {
  TermBuilder &Terms = Loop.Env.Terms;
  std::optional<unsigned> Position = Loop.findArgument({"LaunchParams"});
  const auto *Policies = findInstance(templateArguments(Loop), "LaunchPolicy");
  if (!Position || !Policies)
    return;
  const Term *OnGpu = Terms.select(
      choosesDevice(Loop), Terms.boolean(isOnCuda(Policies, "device_policy_t")),
      Terms.boolean(isOnCuda(Policies, "host_policy_t")));
  if (OnGpu->isLost())
    return Loop.Env.leaveUnjudged(
        Loop.Call, "the resource of this RAJA::launch may be the host's");
  Loop.require(OnGpu);
  Object Sizes = Loop.object(*Position);
  for (auto [Field, Part] :
       {std::pair("teams", &Loop.Launch.Grid), {"threads", &Loop.Launch.Block}})
    for (auto [Axis, Size] : llvm::enumerate(*Part)) {
      Size = Sizes[Field].element(Axis).read(AxisType);
      Loop.requireWork(Terms.constant(0, AxisType), Size);
    }
  Loop.Launch.Shared = Sizes["shared_mem_size"].read(SizeType);
  Loop.record();
}

namespace {
class RajaModel : public Model {
  bool concerns(const FunctionDecl *F) const override {
    return isInFramework(F, "RAJA", Loops);
  }

  const Term *call(Environment &Env, const CallExpr *Call,
                   ArrayRef<const Term *> Values) const override {
    std::optional<FrameworkLoop> Loop =
        FrameworkLoop::recognise(Env, Call, Values, "RAJA", Loops);
    // RAJA's own launch of a kernel has the same name, and is no template.
    if (!Loop || templateArguments(*Loop).empty())
      return nullptr;
    // RAJA::kernel fits its block to the device and to the segments.
    if (StringRef Name = Call->getDirectCallee()->getName(); Name == "launch")
      recordLaunch(*Loop);
    else if (Name.starts_with("forall"))
      recordForall(*Loop);
    else
      Env.leaveUnjudged(Call, "RAJA::kernel fits its block by itself");
    return Loop->finish();
  }

  void describeFunction(const FunctionDecl *F,
                        FunctionTraits &Traits) const override {
    if (isInFramework(F, "RAJA", Loops))
      Traits.Effects = Origin::Opaque;
    Traits.CarriesValues |= isInFramework(
        dyn_cast<CXXRecordDecl>(F->getDeclContext()), "RAJA", {"LaunchParams"});
  }
};
} // namespace

std::unique_ptr<Model> launchcheck::createRajaModel() {
  return std::make_unique<RajaModel>();
}
