//===- CheckFile.cpp - Checking one file ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckFile.h"
#include "BuiltRegisters.h"
#include "Reads.h"
#include "Registers.h"
#include "Vocabulary.h"
#include "launchcheck/Analysis/Conversion.h"
#include "launchcheck/Formats/Packing.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <iomanip>
#include <set>

using namespace clang;
using namespace launchcheck;

static std::string describe(const ParseErrors &Errors) {
  return concat(
      Errors.Count,
      Errors.Count == 1 ? " error: " : " errors, the first: ", Errors.First);
}

/// For a parse whose summary and advice nothing would read.
static AnalysisOptions forFaultsAlone(AnalysisOptions Options) {
  Options.Wanted = AnalysisOptions::Output::Verdicts;
  Options.Advised = {};
  for (const RuleInfo &Info : AllRules)
    if (Info.When == Stage::Advice)
      Options.Rules.set(Info.Id, false);
  return Options;
}

namespace {
/// Most files take one parse. The results of any others are added to its own.
class FileChecker {
public:
  FileChecker(const Job &J, HeadStart Start, AnalysisOptions Options,
              Outcome &Made)
      : J(J), Start(Start), Options(std::move(Options)), Made(Made) {}

  void run() {
    if (checkHostSide() && Unseen.any() != Varies::Never)
      chooseDeviceSides();
  }

  void summarize() { checkHostSide(); }

  void checkDeviceSide() {
    Options = forFaultsAlone(Options);
    Options.Rules -= RuleSet::onKernels();
    ParseErrors Errors = parseDeviceSide();
    list(Errors);
    if (Errors.Count)
      Out.Notices.push_back(
          {J.File, concat("what depends on __CUDA_ARCH__ may be missed, "
                          "since the code for ",
                          J.Translated.Targets.front().Name, " has ",
                          describe(Errors))});
  }

private:
  /// What is kept of a parse that has errors.
  enum class Salvage { Nothing, Faults, All };

  void readRegisters(const ASTContext &Context) {
    if (Options.Registers.kernels().empty() &&
        Options.Wanted != AnalysisOptions::Output::Summary)
      Options.RegistersObject =
          readBuiltRegisters(J, Context.getSourceManager(), Options.Registers);
  }

  ParseErrors parseHostSide(Outcome &To, Salvage AfterErrors) {
    return parseFile(
        J, How, std::exchange(Start, {}),
        [&](ASTContext &Context, const ArchDependence &Arch,
            ArrayRef<Place> Errors) {
          Salvage Kept = Errors.empty() ? Salvage::All : AfterErrors;
          if (Kept == Salvage::Nothing ||
              (Kept == Salvage::Faults &&
               Options.Wanted == AnalysisOptions::Output::Summary))
            return;
          readRegisters(Context);
          Analysis Result =
              analyze(Context, Arch,
                      Kept == Salvage::All ? Options : forFaultsAlone(Options));
          Unseen.add(Result.Unseen);
          To.Summary = std::move(Result.Summary);
          To.Advised = std::move(Result.Advised);
          addToResults(Result, Context.getSourceManager(), To.Found);
        });
  }

  /// Returns whether there was anything to check.
  bool checkHostSide() {
    ParseErrors Whole = parseHostSide(
                    Made, J.Translated.IsCuda ? Salvage::Faults : Salvage::All),
                Errors = Whole;
    if (Whole.AreFatal) {
      Out.Problems.push_back({J.File, "not checked: " + Whole.First});
      return false;
    }
    // An error in a kernel can make Clang drop the host's launches of it.
    if (Errors.Count && J.Translated.IsCuda) {
      How.SkipsDeviceCode = true;
      Errors = parseHostSide(Made, Salvage::All);
    }
    if (Errors.Count && !checkWithoutNvccMacro(Errors)) {
      Out.Problems.push_back(
          {J.File, concat("only partly checked, after ", describe(Errors), "; ",
                          Errors.Cure,
                          Errors.Count > 1 && !J.ListsErrors
                              ? "; --show-errors lists them all"
                              : "")});
    } else if (Whole.Count && !Errors.Count) {
      Out.Notices.push_back({J.File, "device code was left out, and with it "
                                     "static shared memory, after " +
                                         describe(Whole)});
    }
    list(Errors.Count ? Errors : Whole);
    return true;
  }

  void list(const ParseErrors &Errors) {
    // Notices are sorted by their text.
    size_t Width = std::to_string(Errors.Count).size();
    for (auto [Index, Text] : llvm::enumerate(Errors.All))
      if (J.ListsErrors)
        Out.Notices.push_back({J.File, concat("error ", std::setw(Width),
                                              Index + 1, ": ", Text)});
  }

  /// Some libraries take __NVCC__ as leave to use what only nvcc has.
  bool checkWithoutNvccMacro(const ParseErrors &WithMacro) {
    if (J.Translated.Compiler != CompilerKind::Nvcc)
      return false;
    Outcome Other;
    How.DefinesNvcc = false;
    if (parseHostSide(Other, Salvage::Nothing).Count) {
      How.DefinesNvcc = true;
      return false;
    }
    Other.Found.add(Out);
    Made = std::move(Other);
    Out.Notices.push_back(
        {J.File,
         "checked without __NVCC__, with which it has " + describe(WithMacro)});
    return true;
  }

  void chooseDeviceSides() {
    Made.ForSides = How;
    Made.ForSides.IsForDevice = true;
    Made.ForSides.SkipsDeviceCode = Unseen.StaticShared == Varies::Never;
    std::set<std::pair<unsigned, Image::Reach>> Chosen;
    for (auto [Index, D] : llvm::enumerate(Options.Targets)) {
      const Image *Code = imageFor(D, J.Translated.Images);
      if (!D.Known ||
          !Chosen
               .emplace(Code ? Code->Source : D.Capability,
                        Code ? Code->Features : Image::Reach::Portable)
               .second)
        continue;
      Made.Sides.push_back(Index);
      if (Unseen.any() == Varies::BetweenHostAndDevice)
        return;
    }
  }

  ParseErrors parseDeviceSide() {
    return parseFile(
        J, How, Start,
        [&](ASTContext &Context, const ArchDependence &Arch, ArrayRef<Place>) {
          readRegisters(Context);
          Analysis Result = analyze(Context, Arch, Options);
          // The host side has the last word on all else.
          llvm::erase_if(Result.Findings, [](const Diagnosis &D) {
            return D.Basis == Varies::Never;
          });
          llvm::erase_if(Result.Sites, [&](const SiteVerdict &Site) {
            return llvm::none_of(Result.Findings, [&](const Diagnosis &D) {
              return D.Message == Site.Reason;
            });
          });
          addToResults(Result, Context.getSourceManager(), Out);
        });
  }

  const Job &J;
  HeadStart Start;
  AnalysisOptions Options;
  Outcome &Made;
  Results &Out = Made.Found;
  ParseOptions How = J.How;
  UnseenFacts Unseen;
};
} // namespace

/// A fix is made only in the text that its finding is from.
static void noteDigests(Outcome &Made) {
  auto Note = [](Finding &F) {
    for (Defect &D : F.Defects)
      D.Digest = digestAsRead(D.Where.File);
  };
  llvm::for_each(Made.Found.Findings, Note);
  for (Advice &A : Made.Advised.Items)
    Note(A.Shown);
}

bool launchcheck::enterDirectory(const Job &J, Results &Out) {
  noteRead(Read::Type, J.Directory);
  std::error_code Error = llvm::sys::fs::set_current_path(J.Directory);
  if (Error)
    Out.Problems.push_back(
        {J.File, concat("not checked: cannot enter '", J.Directory,
                        "': ", Error.message())});
  return !Error;
}

Outcome launchcheck::listIdentifiers(const Job &J) {
  Outcome Made;
  if (!enterDirectory(J, Made.Found))
    return Made;
  ParseErrors Errors =
      preprocessFile(J, [&](const Identifiers &Met, const SourceManager &) {
        Made.Summary = Vocabulary::ofIdentifiers(Met).pack();
      });
  if (Errors.Count)
    Made.Found.Problems.push_back({J.File, describe(Errors)});
  return Made;
}

uint64_t launchcheck::hashOfPath(StringRef Path) {
  return llvm::xxh3_64bits(Path);
}

Outcome launchcheck::listIncludes(const Job &J) {
  Outcome Made;
  std::vector<uint64_t> Hashes;
  if (enterDirectory(J, Made.Found))
    preprocessFile(J, [&](const Identifiers &, const SourceManager &SM) {
      for (const auto &Entry :
           llvm::make_range(SM.fileinfo_begin(), SM.fileinfo_end()))
        Hashes.push_back(
            hashOfPath(SM.getFileManager().getCanonicalName(Entry.first)));
    });
  Made.Summary = pack(Hashes);
  return Made;
}

Outcome launchcheck::summarizeFile(const Job &J, HeadStart Start,
                                   AnalysisOptions Options) {
  Outcome Made;
  Options.Wanted = AnalysisOptions::Output::Summary;
  if (enterDirectory(J, Made.Found))
    FileChecker(J, Start, std::move(Options), Made).summarize();
  return Made;
}

Outcome launchcheck::checkDeviceSide(const Job &J, HeadStart Start,
                                     AnalysisOptions Options) {
  Outcome Made;
  if (enterDirectory(J, Made.Found))
    FileChecker(J, Start, std::move(Options), Made).checkDeviceSide();
  noteDigests(Made);
  return Made;
}

Outcome launchcheck::checkFile(const Job &J, HeadStart Start,
                               AnalysisOptions Options, bool MeasureRegisters) {
  Outcome Made;
  Results &Out = Made.Found;
  if (!enterDirectory(J, Out))
    return Made;
  if (MeasureRegisters && J.Translated.IsCuda) {
    for (const std::vector<std::string> &Own : J.OwnCommands)
      if (Failure F = measureRegisters(J, Own, Out))
        Out.Problems.push_back({J.File, "registers not measured: " + *F});
    Options.Registers = Out.Kernels;
  }
  FileChecker(J, Start, std::move(Options), Made).run();
  noteDigests(Made);
  return Made;
}
