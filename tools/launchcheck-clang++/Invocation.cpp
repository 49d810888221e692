//===- Invocation.cpp - What a clang++ command does -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;
using namespace clang::driver;
using namespace launchcheck;
using llvm::opt::Arg;

static bool hasInputToLink(const Driver &D,
                           const llvm::opt::InputArgList &Parsed) {
  llvm::opt::DerivedArgList All(Parsed);
  for (Arg *A : Parsed)
    All.append(A);
  if (D.getFinalPhase(All) != phases::Link)
    return false;
  types::ID Chosen = types::TY_Nothing;
  auto IsLinked = [&](StringRef File) {
    types::ID Type = Chosen != types::TY_Nothing
                         ? Chosen
                         : types::lookupTypeForExtension(
                               llvm::sys::path::extension(File).substr(1));
    return Type == types::TY_INVALID ||
           llvm::is_contained(types::getCompilationPhases(Type), phases::Link);
  };
  for (const Arg *A : Parsed) {
    const llvm::opt::Option &Option = A->getOption();
    if (Option.matches(options::OPT_x))
      Chosen = types::lookupTypeForTypeSpecifier(A->getValue());
    else if (Option.matches(options::OPT_INPUT) ||
                     Option.matches(options::OPT__DASH_DASH)
                 ? llvm::any_of(A->getValues(), IsLinked)
                 : Option.hasFlag(options::LinkerInput))
      return true;
  }
  return false;
}

static bool isForThisMachine(const llvm::opt::ArgList &Parsed) {
  llvm::Triple Host(llvm::sys::getProcessTriple());
  llvm::Triple Target(llvm::Triple::normalize(
      Parsed.getLastArgValue(options::OPT_target, Host.str())));
  return Target.getArch() == Host.getArch() && Target.getOS() == Host.getOS() &&
         !Parsed.hasArg(options::OPT_m32, options::OPT_mx32);
}

Invocation
launchcheck::readInvocation(const std::vector<std::string> &Arguments) {
  Invocation Result{Arguments};
  SmallVector<const char *> Expanded;
  for (const std::string &Argument : Arguments)
    Expanded.push_back(Argument.c_str());
  llvm::BumpPtrAllocator Arena;
  if (errorToBool(
          expandResponseFiles(Expanded, /*ClangCLMode=*/false, Arena)) ||
      (!Expanded.empty() && StringRef(Expanded[0]).starts_with("-cc1")))
    return Result;
  unsigned MissingAt, Missing;
  llvm::opt::InputArgList Parsed = getDriverOptTable().ParseArgs(
      Expanded, MissingAt, Missing,
      llvm::opt::Visibility(options::ClangOption));
  if (Missing)
    return Result;

  DiagnosticOptions Options;
  DiagnosticsEngine Ignored(DiagnosticIDs::create(), Options,
                            new IgnoringDiagConsumer);
  Driver D("clang++", llvm::sys::getDefaultTargetTriple(), Ignored);
  const Arg *Side = Parsed.getLastArg(options::OPT_offload_device_only,
                                      options::OPT_offload_host_only,
                                      options::OPT_offload_host_device);
  Result.TakesMoreOptions = true;
  Result.Links =
      hasInputToLink(D, Parsed) && isForThisMachine(Parsed) &&
      !Parsed.hasArg(options::OPT_r, options::OPT_emit_static_lib) &&
      !(Side && Side->getOption().matches(options::OPT_offload_device_only));
  Result.AsksForHelp = Parsed.hasArg(options::OPT_help);
  Result.CudaPath = Parsed.getLastArgValue(options::OPT_cuda_path_EQ);
  Result.WarnsOfSpills = llvm::any_of(Expanded, [](StringRef Argument) {
    return Argument.contains("warn-on-spills") ||
           Argument.contains("warn-spills") ||
           Argument.contains("warn-on-local") || Argument.contains("warn-lmem");
  });
  // The runtime has to follow the inputs, and nothing can follow "--".
  if (const Arg *Rest = Parsed.getLastArg(options::OPT__DASH_DASH)) {
    Result.Arguments.assign(Expanded.begin(),
                            Expanded.begin() + Rest->getIndex());
    for (StringRef File : Rest->getValues())
      Result.Arguments.push_back(
          ((File.starts_with("-") && File != "-" ? "./" : "") + File).str());
  }
  return Result;
}
