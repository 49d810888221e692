//===- Reports.cpp - What the runtime says of each kind of finding --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Reports.h"
#include "Repair/Repair.h"
#include "Report/Reporter.h"
#include "Report/Session.h"
#include "launchcheck/Rules/KernelNames.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/Wording.h"

using namespace launchcheck;

static void abortIfAsked(const abi::Site *Site, bool Reported) {
  if (!Reported || Session::get().mode(Site) != Mode::Abort)
    return;
  Session::get().flushProfile();
  std::abort();
}

static void reportOrAbort(const Occurrence &Of, const Describer &Describe) {
  abortIfAsked(Of.Site, report(Of, Describe));
}

/// \p Subject gets the kernel's name, in quotes.
template <typename Phrase>
static Report describe(const Request &R, const Facts &F, const Fault &Broken,
                       const PythonLibrary &Library, Phrase Subject) {
  std::string Name = *F.Symbol ? F.kernelName() : "the kernel";
  Wording W =
      describeFault(Broken, R.Shape, F.Resources, *F.Target, Name, Library);
  Report Text{W.Message, Subject(concat("'", Name, "'")), W.Advice};
  Text.Tile = tileOfBlock(demangle(F.Symbol), R.Shape.Block);
  return Text;
}

static std::string launchedWith(const std::string &Name, const Request &R) {
  return concat(Name, " was launched with ", formatLaunch(R.Shape));
}

void launchcheck::reportFaults(const Request &R, const Facts &F,
                               const std::vector<Fault> &Faults,
                               const std::optional<Correction> &Outcome) {
  bool Corrected = Outcome && !std::holds_alternative<Refusal>(*Outcome);
  bool Reported = false;
  for (const Fault &Each : Faults)
    Reported |= report({R.Site, F.Symbol, Each.Id, Corrected},
                       [&](const PythonLibrary &Library) {
                         Report Text = describe(R, F, Each, Library,
                                                [&](const std::string &Name) {
                                                  return launchedWith(Name, R);
                                                });
                         if (Outcome)
                           Text.Outcome = describeCorrection(*Outcome, R, F);
                         return Text;
                       });
  abortIfAsked(R.Site, Reported);
}

void launchcheck::reportElsewhere(const Request &R, const Facts &There,
                                  const Fault &Broken) {
  reportOrAbort(
      {R.Site, There.Symbol, Broken.Id}, [&](const PythonLibrary &Library) {
        return describe(
            R, There, Broken, Library, [&](const std::string &Name) {
              return concat(Name, " runs on this device with ",
                            formatLaunch(R.Shape), ", and would fail on ",
                            There.Target->Name);
            });
      });
}

void launchcheck::reportRefusedOptIn(const Request &R, const Facts &F,
                                     const Fault &Broken) {
  reportOrAbort(
      {R.Site, F.Symbol, Broken.Id}, [&](const PythonLibrary &Library) {
        return describe(R, F, Broken, Library, [](const std::string &Name) {
          return "the driver refused this opt-in for " + Name;
        });
      });
}

void launchcheck::reportMissingImage(const abi::Site *Site,
                                     const std::string &Symbol,
                                     const Device *Target) {
  reportOrAbort(
      {Site, Symbol, Rule::KernelImage}, [&](const PythonLibrary &Library) {
        Report Text{std::string(ruleInfo(Rule::KernelImage).Summary)};
        if (const Device *D = Target) {
          Text.Message = concat("the binary has no code for ", D->Name, " (sm_",
                                D->Capability, ')');
          Text.Advice =
              Library.Kind == PythonLibrary::Closed
                  ? concat("install a build of ", Library.Name,
                           " that supports sm_", D->Capability)
                  : concat("build with --offload-arch=sm_", D->Capability,
                           ", or nvcc's -arch=sm_", D->Capability);
        }
        return Text;
      });
}

void launchcheck::reportUnexplained(const Request &R, const char *Symbol,
                                    const char *Refuser,
                                    const std::string &Result,
                                    const std::string &DriverSays) {
  reportOrAbort(
      {R.Site, Symbol, Rule::DriverRefused}, [&](const PythonLibrary &) {
        Report Text{concat(Refuser, " refused the launch with ", Result)};
        Text.Subject = launchedWith(
            *Symbol ? concat("'", kernelTitle(demangle(Symbol)), "'")
                    : "the kernel",
            R);
        Text.DriverSays = DriverSays;
        return Text;
      });
}

void launchcheck::reportNodeAccess(const abi::Site *Site, Rule Cause) {
  report({Site, "", Cause}, [](const PythonLibrary &) {
    Report Text{"this graph node holds a corrected launch, so it cannot be "
                "read or edited"};
    Text.Advice = "the call fails, since it would see the twin; fix the launch "
                  "that was captured";
    return Text;
  });
}
