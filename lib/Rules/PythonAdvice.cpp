//===- PythonAdvice.cpp - Advice in a library's words ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Advice.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

namespace {
class Adviser : FaultyLaunch {
public:
  explicit Adviser(const FaultyLaunch &Faulty) : FaultyLaunch(Faulty) {}

  std::string onTriton() const {
    if (hasLongGrid())
      return onGrid("grid", "tl.program_id(0)");
    // Triton takes only a power of two.
    if (hasTooManyThreads())
      return concat("use num_warps of at most ",
                    roundDownToPowerOfTwo(Most / WarpSize),
                    orFewerRegisters("pass maxnreg=", ""));
    if (F.Part == Operand::Shared)
      return "use smaller block sizes, or a lower num_stages";
    return F.Id == Rule::Cluster ? "use a lower num_ctas" : "";
  }

  std::string onNumba() const {
    if (hasLongGrid())
      return onGrid("blocks_per_grid", "cuda.blockIdx.x");
    if (F.Part == Operand::Block)
      return onBlock("threads_per_block",
                     orFewerRegisters("use @cuda.jit(max_registers=", ")"));
    if (F.Part == Operand::Shared)
      return concat("keep sharedmem in kernel[grid, block, stream, sharedmem] "
                    "to ",
                    K.SharedAllowance.value_or(D.DefaultSharedPerBlock),
                    " bytes, or use global memory");
    return F.Id == Rule::Cooperative
               ? "size the grid with max_cooperative_grid_blocks, and loop in "
                 "the kernel"
               : "";
  }

  std::string onCupy() const {
    if (hasLongGrid())
      return onGrid("grid", "blockIdx.x");
    if (F.Part == Operand::Block)
      return onBlock("block", orFewerRegisters("give the kernel options=(\""
                                               "--maxrregcount=",
                                               "\",)"));
    return F.Id == Rule::SharedOptIn
               ? concat("opt in before the launch: "
                        "kernel.max_dynamic_shared_size_bytes = ",
                        F.Value)
               : "";
  }

  std::string onClosed(const std::string &Library) const {
    std::string Inside = concat("the kernel is inside ", Library);
    std::string Size = operandName(F.Part, F.Axis);
    if (hasLongGrid())
      return concat(Inside, ", which sets ", Size, " from the call's inputs: ",
                    F.Id == Rule::SizeOverflow ? "if " : "", F.Value,
                    F.Id == Rule::SizeOverflow ? " is their real size, "
                                               : " is too large, so ",
                    "split the call into ", parts(), " or more parts",
                    orOverflow());
    if (F.Id == Rule::EmptyLaunch)
      return concat(Inside, ", which sets ", Size,
                    " from the call's inputs: skip the call when one is empty");
    return concat(Inside,
                  ", which may set this size from the call's inputs: "
                  "split the call into smaller ones, and tell ",
                  Library, "'s authors");
  }

private:
  bool hasLongGrid() const {
    return F.Part == Operand::Grid &&
           (F.Id == Rule::GridDim || F.Id == Rule::SizeOverflow);
  }

  bool hasTooManyThreads() const {
    return F.Part == Operand::Block && Threads > Most &&
           F.Id != Rule::SizeOverflow;
  }

  uint64_t parts() const {
    return (F.Value + D.MaxGrid[F.Axis] - 1) / D.MaxGrid[F.Axis];
  }

  const char *orOverflow() const {
    return F.Id == Rule::SizeOverflow
               ? "; if not, a size was negative or overflowed"
               : "";
  }

  std::string onGrid(const char *Grid, const char *Index) const {
    if (F.Id == Rule::SizeOverflow)
      return concat("if ", Grid, '[', F.Axis, "] is really ", F.Value,
                    ", loop in the kernel or split the launch into ", parts(),
                    " or more", orOverflow());
    return concat(Grid, '[', F.Axis, "] holds ", F.Limit, ", and ", Grid,
                  "[0] holds ", D.MaxGrid[0],
                  ": put the long axis first and read it with ", Index,
                  ", or loop in the kernel");
  }

  std::string onBlock(const char *Block, const std::string &Otherwise) const {
    if (hasTooManyThreads())
      return concat("give ", Block, " at most ", Most,
                    " threads in all, and launch more blocks", Otherwise);
    return F.Id == Rule::BlockDim
               ? concat(Block, '[', F.Axis, "] holds ", F.Limit, ", and ",
                        Block, "[0] holds ", D.MaxBlock[0],
                        ": put the long axis first")
               : "";
  }

  /// The other way out, where only the registers keep the block from running.
  std::string orFewerRegisters(const char *Before, const char *After) const {
    if (F.Id != Rule::Registers || Threads > D.MaxThreadsPerBlock)
      return "";
    uint32_t Registers = K.Registers;
    while (registersForBlock(Threads, Registers) > D.RegistersPerBlock)
      --Registers;
    return concat(", or ", Before, Registers, After);
  }
};
} // namespace

std::string launchcheck::advisePythonUser(const FaultyLaunch &Faulty,
                                          const PythonLibrary &Library) {
  Adviser Advice(Faulty);
  switch (Library.Kind) {
  case PythonLibrary::Triton:
    return Advice.onTriton();
  case PythonLibrary::Numba:
    return Advice.onNumba();
  case PythonLibrary::CuPy:
    return Advice.onCupy();
  case PythonLibrary::Closed:
    return Advice.onClosed(Library.Name);
  default:
    return "";
  }
}
