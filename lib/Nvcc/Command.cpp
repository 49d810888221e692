//===- Command.cpp - A compile command, as Clang's ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "HostCompiler.h"
#include "NvccFlags.h"
#include "launchcheck/Nvcc/Toolkit.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace launchcheck;

static bool isLauncher(StringRef Argument) {
  return is_contained({"ccache", "sccache", "distcc", "buildcache", "env"},
                      sys::path::filename(Argument)) ||
         (Argument.contains('=') && !Argument.starts_with("-"));
}

/// \p Object gets the value of -o, if there is one.
static std::vector<std::string> withoutOutputs(ArrayRef<std::string> Arguments,
                                               std::string &Object) {
  constexpr StringLiteral WithValue[] = {"-o",
                                         "--output-file",
                                         "-MF",
                                         "-MT",
                                         "-MQ",
                                         "--dependency-output",
                                         "--dependency-target-name",
                                         "-odir",
                                         "--output-directory"};
  constexpr StringLiteral Alone[] = {
      "-MD",   "-MMD",   "-MP",         "--generate-dependencies-with-compile",
      "-keep", "--keep", "-save-temps", "--save-temps"};
  std::vector<std::string> Kept;
  while (!Arguments.empty()) {
    StringRef Flag = Arguments.consume_front();
    auto [Name, Value] = Flag.split('=');
    if (is_contained(WithValue, Flag) && !Arguments.empty())
      Value = Arguments.consume_front();
    else if (!is_contained(Alone, Flag) && !is_contained(WithValue, Name))
      Kept.push_back(Flag.str());
    if (Name == "-o" || Name == "--output-file")
      Object = Value;
  }
  return Kept;
}

/// The option has one name, whether it is for nvcc or is passed on to ptxas.
static uint32_t registerCapOf(ArrayRef<std::string> Options) {
  SmallVector<StringRef> Words;
  for (const std::string &Each : Options)
    SplitString(Each, Words, " ,=\"");
  uint32_t Cap = MaxRegistersPerThread;
  for (auto [Name, Value] :
       zip(Words, ArrayRef(Words).drop_front(!Words.empty())))
    if (Name == "-maxrregcount" || Name == "--maxrregcount")
      to_integer(Value, Cap, 10);
  return Cap;
}

static bool isSameFile(StringRef A, StringRef B, StringRef Directory) {
  SmallString<128> Paths[] = {A, B};
  for (SmallString<128> &Path : Paths) {
    sys::path::make_absolute(Directory, Path);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  }
  return Paths[0] == Paths[1];
}

static void translateClang(ArrayRef<std::string> Arguments,
                           const std::string &Directory,
                           const std::string &File,
                           const std::string &CompatFolder, Toolkit &Cuda,
                           Command &Out) {
  while (!Arguments.empty()) {
    StringRef Flag = Arguments.consume_front();
    if (Flag.consume_front("--offload-arch=") ||
        Flag.consume_front("--cuda-gpu-arch=")) {
      for (StringRef Name : split(Flag, ','))
        if (std::optional<Image> Parsed = Image::parse(Name, Name))
          Out.Images.push_back(*Parsed);
    } else if (Flag.consume_front("--cuda-path=")) {
      Cuda = Toolkit::at(Flag.str());
    } else if (Flag.consume_front("-x")) {
      Out.IsCuda = (Flag.empty() && !Arguments.empty()
                        ? StringRef(Arguments.consume_front())
                        : Flag) == "cuda";
    } else if (Flag == "--launchcheck-nvcc-compat") {
      Out.Flags.insert(Out.Flags.end(),
                       {"-include", CompatFolder + "/nvcc_compat.h"});
    } else if (!Flag.starts_with("-fplugin") &&
               !Flag.starts_with("--launchcheck") &&
               !is_contained({"-c", "--", "--cuda-device-only"}, Flag) &&
               !isSameFile(Flag, File, Directory)) {
      Out.Flags.push_back(Flag.str());
    }
  }
}

/// Its value for the command: one that \p Launchers set, else ours.
static StringRef variable(const char *Name, ArrayRef<std::string> Launchers) {
  for (StringRef Setting : reverse(Launchers))
    if (Setting.split('=').first == Name)
      return Setting.split('=').second;
  return std::getenv(Name);
}

/// Adds the options that nvcc takes from its environment.
static Failure addEnvironment(ArrayRef<std::string> Launchers,
                              const std::string &Directory,
                              std::vector<std::string> &Options) {
  std::vector<std::string> All;
  if (StringRef Host = variable("NVCC_CCBIN", Launchers); !Host.empty())
    All = {"-ccbin", Host.str()};
  append_range(All, splitVariable(variable("NVCC_PREPEND_FLAGS", Launchers)));
  append_range(All, Options);
  append_range(All, splitVariable(variable("NVCC_APPEND_FLAGS", Launchers)));
  Options = std::move(All);
  unsigned FilesRead = 0;
  return expandFiles(Options, Directory, /*IsNvcc=*/true, FilesRead);
}

static void addVersionMacros(unsigned Version, Command &Out) {
  for (const char *Name : {"-D__CUDACC_VER_", "-D__CUDA_API_VER_"})
    Out.Flags.insert(Out.Flags.end(),
                     {concat(Name, "MAJOR__=", Version / 1000),
                      concat(Name, "MINOR__=", Version % 1000 / 10)});
  Out.Flags.insert(Out.Flags.end(), {"-D__CUDACC_VER_BUILD__=0",
                                     "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1"});
}

/// Adds the headers of the toolkit, and those that make Clang more like nvcc.
static void addHeaders(const Toolkit &Cuda, const std::string &CompatFolder,
                       Command &Out) {
  auto Add = [&](std::initializer_list<std::string> Flags) {
    append_range(Out.Flags, Flags);
  };
  std::vector<std::string> Folders = Cuda.includeFolders();
  if (Out.IsCuda)
    Add({"--cuda-path=" + Cuda.Root, "--cuda-host-only",
         "--no-cuda-version-check", "-Wno-unknown-cuda-version"});
  // Clang takes a folder with no programs or no libdevice for no toolkit.
  bool IsWhole = sys::fs::exists(Cuda.Root + "/bin") &&
                 sys::fs::exists(Cuda.Root + "/nvvm/libdevice");
  if (Out.IsCuda && !IsWhole) {
    Add({"-nocudainc", "-nocudalib", "--cuda-feature=+ptx87", "-Xclang",
         concat("-target-sdk-version=", Cuda.release())});
  }
  if (Out.IsCuda ? IsWhole : Out.Compiler != CompilerKind::Nvcc)
    Folders.pop_back();
  for (const std::string &Folder : Folders)
    Add({"-isystem", Folder});
  if (Out.IsCuda)
    Add({"-idirafter", CompatFolder + "/prelude", "-imacros",
         CompatFolder + "/prelude/missing_macros.h"});
  if (Out.Compiler != CompilerKind::Clang)
    Add({"-idirafter", CompatFolder, "-Wno-everything"});
  // As in nvcc, it comes before the files that the command itself includes.
  if (Out.isNvccDialect())
    Out.Flags.insert(find(Out.Flags, "-include"),
                     {"-include", CompatFolder + "/nvcc_dialect.h"});
  if (Out.IsCuda && !IsWhole)
    Out.Flags.insert(Out.Flags.begin(),
                     {"-include", "__clang_cuda_runtime_wrapper.h"});
}

Failure launchcheck::translateCommand(ArrayRef<std::string> Arguments,
                                      const std::string &Directory,
                                      const std::string &File,
                                      const std::string &CompatFolder,
                                      Command &Out) {
  // A caller needs this of a command that cannot be translated, too.
  Out.IsCuda = sys::path::extension(File) == ".cu";
  ArrayRef<std::string> Launchers = Arguments.take_while(isLauncher);
  Arguments = Arguments.drop_front(Launchers.size());
  // Kokkos's launcher takes its wrapper, the compiler to stand in for, and then
  // the command.
  std::vector<std::string> Expanded = Arguments;
  if (Arguments.size() > 3 &&
      sys::path::filename(Arguments[0]) == "kokkos_launch_compiler") {
    Expanded = Arguments.drop_front(3);
    if (is_contained(Arguments, "-DKOKKOS_DEPENDENCE"))
      Expanded[0] = Arguments[1];
  }
  if (Expanded.empty())
    return "its command names no compiler";
  std::string Program = Expanded[0];
  StringRef Name = sys::path::filename(Program);
  Out.Compiler = Name.contains("nvcc")    ? CompilerKind::Nvcc
                 : Name.contains("clang") ? CompilerKind::Clang
                                          : CompilerKind::Other;
  unsigned FilesRead = 0;
  if (Failure F = expandFiles(Expanded, Directory,
                              Out.Compiler == CompilerKind::Nvcc, FilesRead))
    return F;
  Out.Object.Path = sys::path::stem(File).str() + ".o";
  Out.Own = withoutOutputs(Expanded, Out.Object.Path);
  if (Out.Own.empty())
    return "its command names no compiler";
  Out.IsHip = Name.starts_with("hipcc") ||
              sys::path::extension(File) == ".hip" ||
              contains(join(Out.Own, " ") + ' ', " -x hip ") ||
              is_contained(Out.Own, "-xhip");
  if (Out.IsHip)
    return "HIP is not supported";
  Out.IsCuda |= Name == "nvcc_wrapper";

  std::vector<std::string> Options = ArrayRef(Out.Own).drop_front();
  Toolkit Cuda =
      Toolkit::find(Out.Compiler == CompilerKind::Nvcc ? Program : "");
  std::string HostCompiler = Program;
  if (Out.Compiler == CompilerKind::Clang) {
    translateClang(Options, Directory, File, CompatFolder, Cuda, Out);
  } else if (Out.Compiler == CompilerKind::Other) {
    translateHostFlags(Options, Out);
  } else {
    HostCompiler = "gcc";
    if (Failure F = addEnvironment(Launchers, Directory, Options))
      return F;
    // When the command is run again, no launcher will set these.
    if (any_of(Launchers, [](StringRef L) { return L.starts_with("NVCC_"); })) {
      Out.Own.resize(1);
      append_range(Out.Own, withoutOutputs(Options, Out.Object.Path));
    }
    if (Failure F = translateNvcc(Options, Cuda.version(), HostCompiler, Out))
      return F;
  }
  if (Out.IsCuda && Cuda.Root.empty())
    return "no CUDA Toolkit was found; set CUDA_HOME, or install "
           "launchcheck[cu12] or [cu13] with pip";
  if (Out.isNvccDialect() && findProgram(Program).empty())
    Out.StandIn = concat("there is no '", Program, "', so the headers of CUDA ",
                         Cuda.release(), " in '", Cuda.Root, "' stand in");
  Out.Object.RegisterCap = registerCapOf(Options);
  Out.CudaRoot = Cuda.Root;
  Out.Targets = devicesFor(Out.Images);
  addHeaders(Cuda, CompatFolder, Out);
  adoptHostCompiler(HostCompiler, Directory, Out);
  if (Out.Compiler == CompilerKind::Nvcc)
    addVersionMacros(Cuda.version(), Out);
  Out.Flags.insert(Out.Flags.end(),
                   {"-x", Out.IsCuda                           ? "cuda"
                          : sys::path::extension(File) == ".c" ? "c"
                                                               : "c++"});
  return std::nullopt;
}
