//===- LaunchSite.cpp - A launch in the source ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Source/LaunchSite.h"
#include "Source/KnownFunctions.h"

using namespace clang;
using namespace launchcheck;

static unsigned leastArguments(LaunchForm Form) {
  switch (Form) {
  case LaunchForm::Runtime:
    return 6;
  case LaunchForm::Driver:
    return 10;
  case LaunchForm::DriverConfig:
    return 4;
  default:
    return 2;
  }
}

std::optional<LaunchSite> LaunchSite::classify(const CallExpr *Call,
                                               StringRef CudaName) {
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Call);
      Chevrons && Chevrons->getConfig())
    return LaunchSite{Call, LaunchForm::Chevrons};
  const LaunchApi *Api = CudaName.empty() ? nullptr : findLaunchApi(CudaName);
  if (!Api || !Api->isSite() || Call->getNumArgs() < leastArguments(Api->Form))
    return std::nullopt;
  return LaunchSite{Call, Api->Form, Api->isCooperative()};
}

const CallExpr *LaunchSite::configuration() const {
  return Form == LaunchForm::Chevrons
             ? cast<CUDAKernelCallExpr>(Call)->getConfig()
             : Call;
}

const Expr *LaunchSite::operand(Operand Part, int Axis) const {
  const CallExpr *Config = configuration();
  unsigned Position = Part == Operand::Block;
  if (Part == Operand::Cluster)
    return nullptr;
  if (Form == LaunchForm::Driver)
    Position =
        Part == Operand::Shared ? 7 : 1 + 3 * Position + std::max(Axis, 0);
  else if (Form == LaunchForm::Runtime)
    Position = Part == Operand::Shared ? 4 : 1 + Position;
  else if (Form == LaunchForm::Chevrons)
    Position = Part == Operand::Shared ? 2 : Position;
  else
    return nullptr;
  if (Position >= Config->getNumArgs() ||
      isa<CXXDefaultArgExpr>(Config->getArg(Position)))
    return nullptr;
  const Expr *Argument = Config->getArg(Position)->IgnoreImplicit();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Argument))
    Argument = Cast->getSubExpr()->IgnoreImplicit();
  const auto *Sizes = dyn_cast<CXXConstructExpr>(Argument);
  if (Sizes && Sizes->getNumArgs() == 3 && Axis >= 0 &&
      !isa<CXXDefaultArgExpr>(Sizes->getArg(Axis)))
    return Sizes->getArg(Axis);
  return Config->getArg(Position);
}

/// The parameter that \p E is a copy or a field of, or null.
static const ParmVarDecl *parameterIn(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return parameterIn(Member->getBase());
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
      Copy && Copy->getNumArgs() == 1)
    return parameterIn(Copy->getArg(0));
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
}

bool LaunchSite::passesOn(Operand Part, int Axis) const {
  const Expr *Size = operand(Part, Axis);
  const ParmVarDecl *Given = Size ? parameterIn(Size) : nullptr;
  return Given && (isDim3(Given->getType().getNonReferenceType()) ||
                   parameterIn(Form == LaunchForm::Chevrons ? Call->getCallee()
                                                            : Call->getArg(0)));
}
