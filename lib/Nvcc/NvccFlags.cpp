//===- NvccFlags.cpp - nvcc's options, as Clang's -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NvccFlags.h"
#include "Arguments.h"
#include "HostCompiler.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace launchcheck;

namespace {
/// Reads -arch, -code and -gencode.
class TargetOptions {
public:
  explicit TargetOptions(unsigned Version) : IsCuda13(Version >= 13000) {}

  bool take(ArrayRef<std::string> &Arguments) {
    StringRef Value;
    if (::take(Arguments, {"-gencode", "--generate-code"}, Value)) {
      StringRef Source = Value.split("arch=").second.split(',').first;
      Pairs.emplace_back(Source,
                         Value.contains("code=")
                             ? Value.split("code=").second.split(",arch=").first
                             : Value.split('=').second);
    } else if (::take(Arguments, {"-code", "--gpu-code"}, Value)) {
      Codes.push_back(Value);
    } else if (::take(Arguments, {"-arch", "--gpu-architecture"}, Value)) {
      Arch = Value;
    } else {
      return false;
    }
    return true;
  }

  Failure addImages(std::vector<Image> &Images) {
    if (Arch.empty() && Pairs.empty() && Codes.empty())
      Arch = IsCuda13 ? "sm_75" : "sm_52";
    for (StringRef List : Codes)
      Pairs.emplace_back(Arch, List);
    for (auto [Source, List] : Pairs)
      for (StringRef Code : split(List, ','))
        if (Failure F = add(unquoted(Source), unquoted(Code), Images))
          return F;
    if (!Codes.empty() || Arch.empty())
      return std::nullopt;
    if (Failure F = add("", unquoted(Arch), Images))
      return F;
    // Alone, a real architecture also stands for its PTX.
    if (Arch.starts_with("sm_"))
      Images.push_back({Images.back().Source, Images.back().Source,
                        Image::Reach::Portable, /*IsPtx=*/true});
    return std::nullopt;
  }

private:
  static StringRef unquoted(StringRef Name) { return Name.trim("\\\"'[] "); }

  Failure add(StringRef Source, StringRef Code,
              std::vector<Image> &Images) const {
    if (Code == "all" || Code == "all-major") {
      // CUDA 13 dropped what is older than sm_75, and renamed sm_101.
      for (const Device &D : knownArchitectures())
        if (unsigned N = D.Capability;
            (IsCuda13 ? N >= 75 && N != 101 : N != 88 && N != 110) &&
            (Code == "all" || N % 10 == 0 || (N == 75 && IsCuda13)))
          Images.push_back({N, N});
    } else if (Code != "native") {
      Code.consume_front("lto_");
      std::optional<Image> Parsed =
          Image::parse(parseArchitecture(Source) ? Source : Code, Code);
      if (!Parsed)
        return concat("'", Code.str(),
                      "' is not an architecture such as sm_90");
      Images.push_back(*Parsed);
    }
    return std::nullopt;
  }

  bool IsCuda13;
  StringRef Arch;
  SmallVector<StringRef> Codes;
  /// Each holds a virtual architecture, and a list of what to make of it.
  SmallVector<std::pair<StringRef, StringRef>> Pairs;
};
} // namespace

static bool takePreprocessorOption(ArrayRef<std::string> &Arguments,
                                   Command &Out) {
  constexpr std::pair<StringLiteral, StringLiteral> Options[] = {
      {"-I", "--include-path"},
      {"-isystem", "--system-include"},
      {"-D", "--define-macro"},
      {"-U", "--undefine-macro"},
      {"-include", "--pre-include"}};
  for (auto [Short, Long] : Options) {
    StringRef Value;
    if (!take(Arguments, {Short, Long}, Value))
      continue;
    for (const std::string &Item : splitValues(Value))
      Out.Flags.insert(Out.Flags.end(),
                       {Short.str(), Short == "-D"
                                         ? Item
                                         : StringRef(Item).trim('"').str()});
    return true;
  }
  return false;
}

/// The values of these could pass for the host compiler's options.
static bool skipOtherToolsOption(ArrayRef<std::string> &Arguments) {
  StringRef Value;
  return take(Arguments,
              {"-Xptxas", "--ptxas-options", "-Xlinker", "--linker-options",
               "-Xnvlink", "--nvlink-options", "-Xarchive", "--archive-options",
               "-Xcudafe", "-Xcicc", "-Xfatbin", "-run-args", "--run-args",
               "-Ofc", "--Ofast-compile"},
              Value);
}

/// The macros by which a CUDA file can tell its options.
static void addFeatureMacros(ArrayRef<std::string> Switches, bool Relocatable,
                             bool OptimizesDevice, Command &Out) {
  auto Has = [&](std::initializer_list<StringRef> Names) {
    return any_of(Switches, [&](StringRef Switch) {
      return Switch.starts_with("-") && is_contained(Names, Switch.ltrim('-'));
    });
  };
  if (Relocatable || Has({"dlto", "lto", "dlink-time-opt"}))
    Out.Flags.insert(Out.Flags.end(), {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (Has({"extended-lambda", "expt-extended-lambda"}))
    Out.Flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (Has({"expt-relaxed-constexpr"}))
    Out.Flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (Has({"ewp", "extensible-whole-program"}))
    Out.Flags.emplace_back("-D__CUDACC_EWP__");
  if (Has({"G", "device-debug"}) && !OptimizesDevice)
    Out.Flags.emplace_back("-D__CUDACC_DEBUG__");
}

Failure launchcheck::translateNvcc(ArrayRef<std::string> Arguments,
                                   unsigned Version, std::string &HostCompiler,
                                   Command &Out) {
  TargetOptions Targets(Version);
  std::vector<std::string> Host, Others;
  StringRef Value, Optimization;
  bool Relocatable = false, OptimizesDevice = false;
  while (!Arguments.empty()) {
    if (takePreprocessorOption(Arguments, Out) ||
        skipOtherToolsOption(Arguments) || Targets.take(Arguments))
      continue;
    if (take(Arguments, {"-O", "--optimize"}, Value)) {
      Optimization = Value;
    } else if (take(Arguments, {"-Xcompiler", "--compiler-options"}, Value)) {
      for (const std::string &Item : splitValues(Value))
        appendWords(StringRef(Item).trim('"'), Host);
    } else if (take(Arguments, {"-ccbin", "--compiler-bindir"}, Value)) {
      HostCompiler = Value.trim('"');
    } else if (take(Arguments, {"-std", "--std"}, Value)) {
      Out.Flags.push_back("-std=" + Value.str());
    } else if (take(Arguments, {"-ftemplate-depth", "--ftemplate-depth"},
                    Value)) {
      Host.push_back("-ftemplate-depth=" + Value.str());
    } else if (take(Arguments, {"--x", "-x"}, Value)) {
      Out.IsCuda = Value == "cu";
    } else if (take(Arguments, {"-default-stream", "--default-stream"},
                    Value)) {
      if (Value == "per-thread")
        Out.Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    } else if (take(Arguments, {"-rdc", "--relocatable-device-code"}, Value)) {
      Relocatable = Value == "true";
    } else if (take(Arguments, {"-dopt", "--dopt"}, Value)) {
      OptimizesDevice = true;
    } else {
      StringRef Flag = Others.emplace_back(Arguments.consume_front());
      Relocatable |= Flag == "-dc" || Flag == "--device-c";
      // nvcc_wrapper and -forward-unknown-to-host-compiler pass the rest on.
      Host.emplace_back(Flag == "-noeh" || Flag == "--no-exceptions"
                            ? "-fno-exceptions"
                            : Flag);
    }
  }
  // nvcc puts its own level last.
  if (!Optimization.empty())
    Host.push_back("-O" + Optimization.str());
  translateHostFlags(Host, Out);
  if (Out.IsCuda)
    addFeatureMacros(Others, Relocatable, OptimizesDevice, Out);
  return Targets.addImages(Out.Images);
}
