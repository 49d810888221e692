//===- Reports.cpp - What is said of each kind of finding -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Reports.h"
#include "Report/Reporter.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"

using namespace launchcheck;

static std::string nameOf(const Facts &F) {
  return *F.Symbol ? kernelTitle(demangle(F.Symbol)) : "the kernel";
}

static std::string quotedName(const Facts &F) {
  return *F.Symbol ? concat("'", nameOf(F), "'") : nameOf(F);
}

static std::string launchedWith(const Request &R, const Facts &F) {
  return concat(quotedName(F), " was launched with ", formatLaunch(R.Shape));
}

static Report describe(const Request &R, const Facts &F, const Fault &Broken,
                       const PythonLibrary &Library, std::string Subject) {
  Wording W = describeFault(Broken, R.Shape, F.Resources, *F.Target, nameOf(F),
                            Library);
  Report Text{W.Message, std::move(Subject), W.Advice};
  Text.Tile = tileOfBlock(demangle(F.Symbol), R.Shape.Block);
  return Text;
}

void launchcheck::reportFaults(const Request &R, const Facts &F,
                               const std::vector<Fault> &Faults,
                               const std::optional<Correction> &Outcome) {
  Occurrence Of{R.Site,
                F.Symbol,
                {},
                Outcome && !std::holds_alternative<Refusal>(*Outcome)};
  for (const Fault &Each : Faults)
    Of.Broken.push_back(Each.Id);
  report(Of, [&](size_t Index, const PythonLibrary &Library) {
    Report Text = describe(R, F, Faults[Index], Library, launchedWith(R, F));
    if (Outcome)
      Text.Outcome = describeCorrection(*Outcome, R, F);
    return Text;
  });
}

void launchcheck::reportFault(const Request &R, const Facts &F,
                              const Fault &Broken, const std::string &Before,
                              const std::string &After) {
  report({R.Site, F.Symbol, {Broken.Id}}, [&](size_t,
                                              const PythonLibrary &Library) {
    return describe(R, F, Broken, Library, Before + quotedName(F) + After);
  });
}

void launchcheck::reportMissingImage(const abi::Site *Site,
                                     const std::string &Symbol,
                                     const Device *Target) {
  auto Describe = [&](size_t, const PythonLibrary &Library) -> Report {
    if (!Target)
      return {std::string(ruleInfo(Rule::KernelImage).Summary)};
    std::string Arch = concat("sm_", Target->Capability);
    return {
        concat("the binary has no code for ", Target->Name, " (", Arch, ')'),
        "",
        Library.Kind == PythonLibrary::Closed
            ? concat("install a build of ", Library.Name, " that supports ",
                     Arch)
            : concat("build with --offload-arch=", Arch,
                     ", or nvcc's -arch=", Arch)};
  };
  report({Site, Symbol, {Rule::KernelImage}}, Describe);
}

void launchcheck::reportUnexplained(const Request &R, const Facts &F,
                                    const std::string &Error,
                                    const std::string &DriverSays) {
  const char *Refuser =
      R.IsRefusedByCudart ? "CUDA's runtime library" : "the driver";
  report({R.Site, F.Symbol, {Rule::DriverRefused}}, [&](size_t, const auto &) {
    return Report{concat(Refuser, " refused the launch with ", Error),
                  launchedWith(R, F), "", "", DriverSays};
  });
}

void launchcheck::reportNodeAccess(const abi::Site *Site, Rule Cause) {
  report({Site, "", {Cause}}, [](size_t, const auto &) {
    return Report{"this graph node holds a corrected launch, so it cannot be "
                  "read or edited",
                  "",
                  "the call fails, since it would see the twin; fix the launch "
                  "that was captured"};
  });
}

std::string launchcheck::describeCorrection(const Correction &C,
                                            const Request &R, const Facts &F) {
  if (const auto *No = std::get_if<Refusal>(&C)) {
    if (No->DriverError)
      return concat(No->Reason, ", with ", errorName(No->DriverError));
    return No->Reason ? No->Reason : FindTwins.load()(R, F)->whyMissing();
  }
  if (std::holds_alternative<SkipLaunch>(C))
    return "skipped the launch, which has no threads";
  if (const auto *Raise = std::get_if<RaiseAllowance>(&C))
    return concat("raised the kernel's allowance to ", Raise->Bytes,
                  " bytes, and launched it as asked");
  const auto &[Kind, Twin, Shape, Asserts, HasFailed] = std::get<TwinLaunch>(C);
  std::string Text =
      concat("launched a twin as grid ", formatExtent(Shape.Grid), ", block ",
             formatExtent(Shape.Block));
  if (Shape.Parameter.Parts.Value > 1)
    Text += concat(", with each block split in ", Shape.Parameter.Parts.Value);
  if (Kind != TwinKind::Plain)
    Text += concat(", compiled for ", Twin.Resources.Registers, " registers");
  Text += "; the kernel sees the shape that was asked for";
  return Asserts ? concat(Text, ", but a failed assert prints the twin's ",
                          describePhysicalIndices(R.Shape, Shape))
                 : Text;
}
