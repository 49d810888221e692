//===- Origins.cpp - Which PTX the running code was made from -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin needs evidence: each text that the code can have come from has to be
// in the image. What is not understood is a failure.
//
//===----------------------------------------------------------------------===//

#include "Bytes.h"
#include "Containers.h"
#include "launchcheck/Rules/Text.h"
#include <set>

using namespace launchcheck;
using namespace launchcheck::ptx;

bool Origins::mayHide(std::string_view Name) const {
  return std::any_of(Code.begin(), Code.end(), [&](const std::string &Bytes) {
    std::string Sought = startsWith(Bytes, CubinMagic)
                             ? concat('\0', Name, '\0')
                             : std::string(Name);
    return memmem(Bytes.data(), Bytes.size(), Sought.data(), Sought.size());
  });
}

/// The text that the cubin itself was made from.
static Source sourceWithin(Cubin Made) {
  // Where the options are not known, these are right for any of them.
  return {std::move(Made.Ptx), Made.Options.value_or("--fmad false -dlcm cg"),
          Made.Toolkit};
}

static std::string lacksPtx(const std::set<std::string> &Targets) {
  std::string Options;
  for (const std::string &Each : Targets)
    Options +=
        concat("-gencode arch=compute_", Each, ",code=compute_", Each, ' ');
  return concat("the program lacks PTX that the running code may have been "
                "made from; add ",
                Options, "to nvcc's options, or ", BuildWithClang);
}

/// A cubin records the number of its PTX's target, and not the suffix. So
/// sm_90a may come from compute_90, which has other branches than compute_90a.
static std::vector<std::string_view> suffixesBehind(const Entry &E,
                                                    const Cubin &Made) {
  constexpr unsigned FirstFamily = 100, FirstToolkitWithFamilies = 129;
  std::vector<std::string_view> Suffixes = {""};
  if (E.Suffix == "a" && Made.Virtual == E.Architecture)
    Suffixes.emplace_back("a");
  if (!E.Suffix.empty() && Made.Virtual >= FirstFamily &&
      (!Made.Toolkit || Made.Toolkit >= FirstToolkitWithFamilies))
    Suffixes.emplace_back("f");
  return Suffixes;
}

namespace {
class FatBinary {
public:
  Failure read(std::string_view Image) { return readFatBinary(Image, Entries); }

  bool has(Entry::Kinds Kind) const {
    return std::any_of(Entries.begin(), Entries.end(),
                       [&](const Entry &E) { return E.Kind == Kind; });
  }

  /// Those that run on the device, for the newest architecture.
  std::vector<const Entry *> newest(Entry::Kinds Kind, unsigned Device) const {
    std::vector<const Entry *> Best;
    for (const Entry &E : Entries) {
      if (E.Kind != Kind || !E.runsOn(Device))
        continue;
      if (!Best.empty() && Best[0]->Architecture < E.Architecture)
        Best.clear();
      if (Best.empty() || Best[0]->Architecture == E.Architecture)
        Best.push_back(&E);
    }
    return Best;
  }

  /// For an image that the driver loads by itself. It has said which target's
  /// code it chose.
  Failure findLoaded(Target For, Origins &Out) {
    if (Failure F = addCubins(For.Device, For.Virtual, Out))
      return F;
    if (Out.Code.empty() || For.MayIgnoreCubins)
      for (const Entry &E : Entries)
        if (E.Kind == Entry::Ptx && E.Architecture == For.Virtual &&
            E.runsOn(For.Device))
          Chosen.insert(&E);
    if (Out.Code.empty() && Chosen.empty())
      Missing.insert(std::to_string(For.Virtual));
    return finish(Out);
  }

  /// For an object of a link, by nvlink for \p Linked or else by the driver.
  Failure findLinked(Target For, std::optional<unsigned> Linked, Origins &Out) {
    unsigned Device = Linked.value_or(For.Device);
    if (Failure F = addCubins(Device, std::nullopt, Out))
      return F;
    std::vector<const Entry *> Cubins = newest(Entry::Cubin, Device);
    for (const Entry *E : newest(Entry::Ptx, Device))
      if (Cubins.empty() || For.MayIgnoreCubins ||
          Cubins[0]->Architecture < E->Architecture)
        Chosen.insert(E);
    if (!Linked || !Cubins.empty())
      return finish(Out);
    Out.Lack = concat("nvlink compiled some of the program's PTX, with options "
                      "that are not known; compile each file with -arch=sm_",
                      Device);
    for (const Entry *E : Chosen)
      if (Failure F = E->expand(Out.Code.emplace_back()))
        return F;
    return std::nullopt;
  }

private:
  Failure addCubins(unsigned Device, std::optional<unsigned> Virtual,
                    Origins &Out) {
    for (const Entry *E : newest(Entry::Cubin, Device)) {
      std::string Bytes;
      Cubin Made;
      if (Failure F = E->expand(Bytes))
        return F;
      if (Failure F = readCubin(Bytes, Made))
        return F;
      if (Virtual && Made.Virtual != Virtual)
        continue;
      Out.Code.push_back(std::move(Bytes));
      addSourcesOf(*E, std::move(Made), Out);
    }
    return std::nullopt;
  }

  void addSourcesOf(const Entry &Machine, Cubin Made, Origins &Out) {
    std::vector<const Entry *> Found;
    std::set<std::string> Absent;
    for (std::string_view Suffix : suffixesBehind(Machine, Made)) {
      size_t Before = Found.size();
      for (const Entry &E : Entries)
        if (E.Kind == Entry::Ptx && E.Architecture == Made.Virtual &&
            E.Suffix == Suffix)
          Found.push_back(&E);
      if (Found.size() == Before)
        Absent.insert(concat(Made.Virtual, Suffix));
    }
    if (!Made.Ptx.empty() && (Found.size() != 1 || !Absent.empty())) {
      if (!Found.empty())
        Made.Options =
            concat(Found[0]->Options, ' ', Made.Options.value_or(""));
      Out.Candidates.push_back(sourceWithin(std::move(Made)));
      return;
    }
    Chosen.insert(Found.begin(), Found.end());
    Missing.merge(Absent);
    // nvcc does not note beside the PTX all that can reach ptxas.
    CubinOptions += Made.Options.value_or("");
    Toolkit = Made.Toolkit;
  }

  Failure finish(Origins &Out) const {
    if (!Missing.empty()) {
      Out.Candidates.clear();
      Out.Lack = lacksPtx(Missing);
      return std::nullopt;
    }
    Out.Code.clear();
    for (const Entry *E : Chosen) {
      Out.Candidates.push_back({"", concat(E->Options, CubinOptions), Toolkit});
      if (Failure F = E->expand(Out.Candidates.back().Text))
        return F;
    }
    return std::nullopt;
  }

  std::vector<Entry> Entries;
  std::set<const Entry *> Chosen;
  /// The targets whose PTX is needed, and is not there.
  std::set<std::string> Missing;
  std::string CubinOptions;
  unsigned Toolkit = 0;
};
} // namespace

static Failure readBareImage(std::string_view Image, Origins &Out) {
  if (!startsWith(Image, CubinMagic)) {
    Out.Candidates.push_back({std::string(untilNull(Image))});
    return std::nullopt;
  }
  Cubin Made;
  if (Failure F = readCubin(Image, Made))
    return F;
  if (!Made.Ptx.empty()) {
    Out.Candidates.push_back(sourceWithin(std::move(Made)));
    return std::nullopt;
  }
  Out.Code.emplace_back(Image);
  Out.Lack = "the kernel was loaded as a cubin that holds no PTX; for CuPy set "
             "CUPY_COMPILE_WITH_PTX=1, and otherwise load its PTX or compile "
             "it with -lineinfo";
  return std::nullopt;
}

Failure ptx::readOrigins(const std::vector<std::string_view> &Images,
                         Target For, std::vector<Origins> &Out) {
  if (Images.size() == 1 && !startsWith(Images[0], FatBinaryMagic))
    return readBareImage(Images[0], Out.emplace_back());
  std::vector<FatBinary> Parts(Images.size());
  for (size_t I = 0; I < Images.size(); ++I) {
    if (!startsWith(Images[I], FatBinaryMagic))
      return "the program was linked from code that is not understood";
    if (Failure F = Parts[I].read(Images[I]))
      return F;
    // It may shrink a variable or store a flag inverted, in any file.
    if (Parts[I].has(Entry::LinkTimeIr))
      return concat(
          "the program has code for link-time optimisation, and its "
          "PTX is from before that; drop -dlto and any code=lto_, or ",
          BuildWithClang);
  }
  if (Parts.size() == 1)
    return Parts[0].findLoaded(For, Out.emplace_back());
  // A linked image has no PTX. Its objects have.
  std::optional<unsigned> Linked;
  for (const Entry *E : Parts[0].newest(Entry::Cubin, For.Device))
    Linked = E->Architecture;
  if (Linked && For.MayIgnoreCubins)
    return "the driver is told to compile PTX, and how it links that is not "
           "known; unset CUDA_FORCE_PTX_JIT and CUDA_FORCE_JIT";
  for (size_t I = 1; I < Parts.size(); ++I)
    if (Failure F = Parts[I].findLinked(For, Linked, Out.emplace_back()))
      return F;
  return std::nullopt;
}
