//===- Wording.cpp - What a fault says to the user ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Wording.h"
#include "Advice.h"
#include "launchcheck/Rules/Text.h"
#include <cstdlib>
#include <cxxabi.h>
#include <memory>

using namespace launchcheck;

static std::string sharedBytes(const Launch &L, const Kernel &K) {
  if (!K.StaticShared)
    return concat(L.DynamicShared, " bytes of shared memory");
  return concat(K.StaticShared + L.DynamicShared, " bytes of shared memory (",
                K.StaticShared, " static and ", L.DynamicShared, " dynamic)");
}

static Wording describeOverflow(const Fault &F, const Device &D) {
  std::string Size = concat(operandName(F.Part, F.Axis), " is ", F.Value);
  constexpr const char *Look =
      "look for a negative or overflowed value where the size is computed";
  if (F.Part == Operand::Shared)
    return {int64_t(F.Value) < 0 ? concat(Size, ", which is ", int64_t(F.Value),
                                          " as a signed number")
                                 : concat(Size, ", which the driver cuts to ",
                                          uint32_t(F.Value)),
            Look};
  bool IsGrid = F.Part == Operand::Grid;
  return {concat(Size, ", above the limit of ",
                 (IsGrid ? D.MaxGrid : D.MaxBlock)[F.Axis], " on ", D.Name,
                 ", or ", int32_t(F.Value), " as a signed number"),
          concat(IsGrid ? "if that is the real size, loop in the kernel or "
                          "split the launch; if not, "
                        : "",
                 Look)};
}

static Wording describeCluster(const Fault &F, const Launch &L, const Kernel &K,
                               const Device &D, std::string_view Name) {
  switch (F.Problem) {
  case ClusterProblem::Unsupported:
    return {concat("the launch has clusters of ", F.Value, " blocks, and ",
                   D.Name, " has no clusters"),
            "clusters need sm_90 or later"};
  case ClusterProblem::Mismatch:
    return {concat("the cluster is ", formatExtent(*L.Cluster), ", and '", Name,
                   "' requires ", formatExtent(*K.RequiredCluster)),
            "drop the launch attribute, or make it match __cluster_dims__"};
  case ClusterProblem::TooLarge:
    return {concat("the cluster has ", F.Value, " blocks, above the limit of ",
                   F.Limit, " on ", D.Name),
            concat("a cluster holds 8 blocks, or 16 with ",
                   L.Modes.ClusterSize == Permission::OfKernel
                       ? "cudaFuncAttributeNonPortableClusterSizeAllowed"
                       : "cudaLaunchPortableClusterModeAllowNonPortable")};
  case ClusterProblem::AboveBound:
    return {concat("the cluster has ", F.Value,
                   " blocks, above the __launch_bounds__ of ", F.Limit,
                   " blocks on '", Name, "'"),
            "use smaller clusters, or raise the bound's third argument"};
  default:
    return {concat(operandName(F.Part, F.Axis), " is ", F.Value,
                   ", which is not a multiple of the cluster's ", F.Limit),
            "round the grid up to whole clusters, and let the extra blocks do "
            "nothing"};
  }
}

std::string launchcheck::adviseOptIn(std::string_view Name,
                                     std::string_view Bytes) {
  return concat("opt in before the launch: cudaFuncSetAttribute(", Name,
                ", cudaFuncAttributeMaxDynamicSharedMemorySize, ", Bytes, ")");
}

static Wording describeInCudaTerms(const Fault &F, const Launch &L,
                                   const Kernel &K, const Device &D,
                                   std::string_view Name) {
  std::string Part = operandName(F.Part, F.Axis);
  std::string AboveLimit =
      concat(", above the limit of ", F.Limit, " on ", D.Name);
  uint64_t Threads = volume(L.Block);
  std::string SmallerBlocks = concat("use at most ", largestBlock(K, D),
                                     " threads in a block, and more blocks");
  switch (F.Id) {
  case Rule::SizeOverflow:
    return describeOverflow(F, D);
  case Rule::GridDim:
    return {concat(Part, " is ", F.Value, AboveLimit),
            concat("grid.x holds up to ", D.MaxGrid[0],
                   ": put the long axis there, or cap ", Part, " and loop")};
  case Rule::BlockDim:
    return {concat(Part, " is ", F.Value, AboveLimit),
            Threads > D.MaxThreadsPerBlock
                ? SmallerBlocks
                : concat("block.x holds up to ", D.MaxBlock[0],
                         ": put the long axis there")};
  case Rule::BlockThreads:
    return {concat("block ", formatExtent(L.Block), " has ", F.Value,
                   " threads", AboveLimit),
            SmallerBlocks};
  case Rule::LaunchBounds:
    if (K.RequiredBlock)
      return {concat("the block is ", formatExtent(L.Block),
                     ", and the __block_size__ of '", Name, "' is ",
                     formatExtent(*K.RequiredBlock)),
              "give the block as 1, and the kernel gets its own size"};
    return {concat("the block has ", F.Value,
                   " threads, above the __launch_bounds__ of ", F.Limit,
                   " on '", Name, "'"),
            Threads > D.MaxThreadsPerBlock
                ? SmallerBlocks
                : concat(SmallerBlocks, ", or raise the bound to ", Threads)};
  case Rule::Registers:
    return {concat(Threads, " threads at ", K.Registers,
                   " registers each need ", F.Value, " registers, and ", D.Name,
                   " has ", F.Limit, " for a block"),
            concat("'", Name, "' fits at most ",
                   threadsFittingRegisters(K.Registers, D), " threads",
                   Threads > D.MaxThreadsPerBlock
                       ? ""
                       : concat("; __launch_bounds__(", Threads,
                                ") makes the compiler fit ", Threads))};
  case Rule::SharedMemory:
    return {concat("the block needs ", sharedBytes(L, K), AboveLimit),
            "no opt-in raises this limit: use smaller tiles, or global memory"};
  case Rule::SharedOptIn:
    if (L.Modes.SharedMemory == Permission::Denied)
      return {concat("the block needs ", sharedBytes(L, K),
                     ", and the launch's attributes allow ", F.Limit,
                     " dynamic bytes"),
              "give the launch cudaSharedMemoryModeAllowNonPortable"};
    return {concat("the block needs ", sharedBytes(L, K), ", and '", Name,
                   "' is allowed ", F.Limit, " dynamic bytes"),
            adviseOptIn(Name, concat(F.Value))};
  case Rule::Cluster:
    return describeCluster(F, L, K, D, Name);
  case Rule::Cooperative:
    return {concat("the cooperative grid has ", F.Value, " blocks, and ",
                   D.Name, D.Multiprocessors ? " holds " : " holds fewer than ",
                   F.Limit, " of them at once"),
            "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, "
            "and loop in the kernel"};
  case Rule::EmptyLaunch:
    return {concat(Part, " is 0, so the launch is refused"),
            "round the division up, or skip the launch when there is no work"};
  default:
    return {std::string(ruleInfo(F.Id).Summary), ""};
  }
}

Wording launchcheck::describeFault(const Fault &F, const Launch &L,
                                   const Kernel &K, const Device &D,
                                   std::string_view Name,
                                   const PythonLibrary &Library) {
  Wording W = describeInCudaTerms(F, L, K, D, Name);
  // No opt-in helps a launch that rules it out.
  if (F.Id == Rule::SharedOptIn && L.Modes.SharedMemory == Permission::Denied)
    return W;
  FaultyLaunch Faulty{F, K, D, volume(L.Block), largestBlock(K, D)};
  std::string Advice = advisePythonUser(Faulty, Library);
  if (Advice.empty())
    Advice = adviseFrameworkUser(Faulty, Name);
  if (!Advice.empty())
    W.Advice = Advice;
  return W;
}

std::string launchcheck::describeLoop(std::string_view Title,
                                      std::string_view Label,
                                      const std::vector<uint64_t> &Tile) {
  if (Label.empty() && Tile.empty())
    return "";
  std::string Text = concat("in ", Title.substr(0, Title.find('<')));
  if (!Label.empty())
    Text += concat(" \"", Label, '"');
  for (const uint64_t &Size : Tile)
    Text += concat(&Size == Tile.data() ? ": the tile (" : ", ", Size);
  return Tile.empty() ? Text : Text + ") becomes the block";
}

/// Keeps \p Levels levels of template arguments.
static std::string elideBelow(std::string_view Name, int Levels) {
  std::string Text;
  int Depth = 0;
  for (char C : Name) {
    Depth -= C == '>';
    if (Depth <= Levels)
      Text += C;
    if (C == '<' && Depth++ == Levels)
      Text += "...";
  }
  return Text;
}

std::string launchcheck::shortenName(std::string_view Name) {
  constexpr size_t Comfortable = 100;
  if (startsWith(Name, "void "))
    Name.remove_prefix(5);
  if (size_t Close = Name.rfind(')');
      Close != std::string_view::npos &&
      Name.find_first_of(":>", Close) == std::string_view::npos) {
    int Depth = 0;
    for (size_t I = Close + 1; I-- > 0;) {
      Depth += (Name[I] == ')') - (Name[I] == '(');
      if (Depth == 0) {
        // Debug information gives a lambda's name with no parameters.
        if (Name != "operator()")
          Name = Name.substr(0, I);
        break;
      }
    }
  }
  std::string Text(Name);
  for (int Levels = 2; Levels >= 0 && Text.size() > Comfortable; --Levels)
    Text = elideBelow(Name, Levels);
  return Text;
}

std::string_view launchcheck::mangledPart(std::string_view Symbol) {
  if (size_t Start = Symbol.find("__Z");
      startsWith(Symbol, "__nv_static_") && Start != Symbol.npos)
    Symbol.remove_prefix(Start + 1);
  return Symbol.substr(0, Symbol.find("__intern__"));
}

std::string launchcheck::demangle(const std::string &Symbol) {
  std::string Mangled(mangledPart(Symbol));
  // Without the prefix, a kernel named "f" would come back as "float".
  if (!startsWith(Mangled, "_Z"))
    return Symbol;
  std::unique_ptr<char, void (*)(void *)> Text(
      abi::__cxa_demangle(Mangled.c_str(), nullptr, nullptr, nullptr),
      std::free);
  return Text ? Text.get() : Symbol;
}

bool launchcheck::isQuickToDemangle(std::string_view Symbol) {
  constexpr unsigned MostReferences = 12;
  unsigned References = 0, Packs = 0;
  char Previous = 0;
  bool InReference = false;
  for (char C : mangledPart(Symbol)) {
    References += C == '_' && InReference;
    InReference =
        C == 'S' || C == 'T' ||
        (InReference && ((C >= '0' && C <= '9') || (C >= 'A' && C <= 'Z')));
    Packs += C == 'p' && (Previous == 'D' || Previous == 's');
    Previous = C;
  }
  return References <= MostReferences && Packs <= 1;
}

std::string launchcheck::printable(std::string_view Text) {
  std::string Safe;
  unsigned Pending = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    unsigned char C = Text[I];
    // The second block of controls has single bytes, and a UTF-8 form.
    bool Continues = Pending && (C & 0xC0) == 0x80;
    bool IsControl =
        (C < ' ' && C != '\t') || (C >= 0x7F && C < 0xA0 && !Continues) ||
        (C == 0xC2 && I + 1 < Text.size() && (Text[I + 1] & 0xE0) == 0x80);
    Pending = Continues   ? Pending - 1
              : IsControl ? 0
                          : (C >= 0xC2) + (C >= 0xE0) + (C >= 0xF0);
    if (IsControl)
      Safe += concat("\\x", std::hex, C >> 4, C & 15);
    else
      Safe += C;
  }
  return Safe;
}
