//===- Images.cpp - The device code that a command makes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Nvcc/Images.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;
using namespace launchcheck;

/// CUDA 13 calls this device sm_110.
static constexpr unsigned Renamed = 101;

std::optional<Image> Image::parse(std::string_view Source,
                                  std::string_view Code) {
  std::optional<Device> From = parseArchitecture(Source),
                        For = parseArchitecture(Code);
  if (!From || !For)
    return std::nullopt;
  return Image{From->Capability, For->Capability,
               Source.back() == 'a'   ? Reach::Specific
               : Source.back() == 'f' ? Reach::Family
                                      : Reach::Portable,
               startsWith(Code, "compute_")};
}

static bool runsOn(const Image &I, const Device &D) {
  if (I.Features == Image::Reach::Specific)
    return D.Capability == I.Target;
  return D.Capability >= I.Target &&
         (D.Capability / 10 == I.Target / 10 ||
          (I.IsPtx && I.Features == Image::Reach::Portable));
}

std::vector<Device> launchcheck::devicesFor(ArrayRef<Image> Images) {
  std::vector<Device> Devices;
  auto Add = [&](const Device &New) {
    if (none_of(Devices, [&](const Device &D) {
          return D.Capability == New.Capability;
        }))
      Devices.push_back(New);
  };
  for (const Image &I : Images)
    Add(architecture(I.Target));
  for (const Image &Ptx : Images) {
    if (any_of(Images, [&](const Image &I) {
          return !I.IsPtx && I.Source == Ptx.Source;
        }))
      continue;
    for (Device &D : knownArchitectures())
      if (runsOn(Ptx, D) && D.Capability != Renamed) {
        D.ByPtxFor = Ptx.Target;
        Add(D);
      }
  }
  return Devices;
}

const Image *launchcheck::imageFor(const Device &D, ArrayRef<Image> Images) {
  auto Rank = [&](const Image &I) {
    return std::tuple(runsOn(I, D), !I.IsPtx, I.Target, I.Features);
  };
  const Image *Best = max_element(Images, [&](const Image &A, const Image &B) {
    return Rank(A) < Rank(B);
  });
  return Best != Images.end() && runsOn(*Best, D) ? Best : nullptr;
}

std::vector<std::string> launchcheck::architectureMacros(ArrayRef<Image> Images,
                                                         const Image *Side) {
  std::vector<std::string> Flags;
  auto Define = [&](const std::string &Name, const auto &Value) {
    Flags.insert(Flags.end(), {"-U" + Name, concat("-D", Name, '=', Value)});
  };
  std::set<unsigned> Sources;
  for (const Image &I : Images)
    Sources.insert(I.Source);
  std::string List;
  for (unsigned Source : Sources)
    List += concat(List.empty() ? "" : ",", Source * 10);
  if (!List.empty())
    Define("__CUDA_ARCH_LIST__", List);
  if (!Side)
    return Flags;
  Define("__CUDA_ARCH__", Side->Source * 10);
  if (Side->Features != Image::Reach::Portable)
    Define("__CUDA_ARCH_FAMILY_SPECIFIC__", Side->Source * 10);
  if (Side->Features == Image::Reach::Specific) {
    Define("__CUDA_ARCH_SPECIFIC__", Side->Source * 10);
    Define(concat("__CUDA_ARCH_FEAT_SM", Side->Source, "_ALL"), 1);
  }
  return Flags;
}
