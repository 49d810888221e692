//===- FrameworkAdvice.cpp - Advice in a framework's words ----------------===//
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

  std::string onTile(bool IsReduction) const {
    if (onlyAxisIsLong())
      return concat("one end of the tile becomes block.z: keep that to ",
                    F.Limit, ", and put the long extent at the other end");
    if (!hasTooManyThreads())
      return "";
    // A reduction rounds its tile up to a power of two.
    uint32_t Points = IsReduction ? roundDownToPowerOfTwo(Most) : Most;
    return concat("use a tile of at most ", Points, " points",
                  orBound("give the policy LaunchBounds<", ">"));
  }

  /// Kokkos overlooks the last few bytes, and refuses all else by itself.
  std::string onTeam() const {
    return F.Id == Rule::SharedOptIn
               ? concat("ask set_scratch_size for ", F.Value - F.Limit,
                        " fewer bytes at level 0, or use level 1")
               : "";
  }

  std::string onRajaPolicy() const {
    return hasTooManyThreads()
               ? concat("give the policy a block size of at most ", Most)
               : "";
  }

  std::string onRajaLaunch() const {
    if (F.Id == Rule::GridDim)
      return concat("the first size of Teams holds up to ", D.MaxGrid[0],
                    ": put the long axis there, or cap this one and loop");
    if (onlyAxisIsLong())
      return concat("the first size of Threads holds up to ", D.MaxBlock[0],
                    ": put the long axis there");
    if (hasTooManyThreads())
      return concat("use at most ", Most, " Threads, and more Teams",
                    orBound("give cuda_launch_t a thread count of ", ""));
    return onShared("RAJA", "LaunchParams");
  }

  std::string onAmrex(std::string_view Loop) const {
    if (!hasTooManyThreads())
      return onShared("AMReX", Loop);
    if (Threads <= D.MaxThreadsPerBlock)
      return concat("use at most ", Most, " threads in a block",
                    orBound("call launch<", ">"));
    return concat("use at most ", Most, " threads in a block, as in ", Loop,
                  '<', Most, '>');
  }

  std::string onCutlass() const {
    if (F.Id == Rule::SharedMemory)
      return "no opt-in raises this limit: use a smaller tile shape, or fewer "
             "stages";
    if (F.Id == Rule::SharedOptIn)
      return "opt in before the launch, as CUTLASS's device-level operators do";
    return "";
  }

private:
  bool onlyAxisIsLong() const {
    return F.Id == Rule::BlockDim && Threads <= D.MaxThreadsPerBlock;
  }

  bool hasTooManyThreads() const {
    return F.Id == Rule::BlockThreads || F.Id == Rule::LaunchBounds ||
           F.Id == Rule::Registers ||
           (F.Id == Rule::BlockDim && !onlyAxisIsLong());
  }

  /// The other way out, where a launch bound can be as large as the block.
  std::string orBound(const char *Before, const char *After) const {
    return Threads <= D.MaxThreadsPerBlock
               ? concat(", or ", Before, Threads, After)
               : "";
  }

  std::string onShared(const char *Framework, std::string_view Taker) const {
    if (F.Id != Rule::SharedMemory && F.Id != Rule::SharedOptIn)
      return "";
    return concat("give ", Taker, " at most ",
                  D.DefaultSharedPerBlock -
                      std::min(K.StaticShared, D.DefaultSharedPerBlock),
                  " bytes of shared memory, since ", Framework,
                  " does not opt in to more");
  }
};
} // namespace

std::string launchcheck::adviseFrameworkUser(const FaultyLaunch &Faulty,
                                             std::string_view Title) {
  Adviser Advice(Faulty);
  std::string_view Loop = Title.substr(0, Title.find('<'));
  if (startsWith(Loop, "Kokkos::parallel_") &&
      contains(Title, "<MDRangePolicy"))
    return Advice.onTile(/*IsReduction=*/Loop == "Kokkos::parallel_reduce");
  if (startsWith(Loop, "Kokkos::parallel_") && contains(Title, "<TeamPolicy"))
    return Advice.onTeam();
  if (Loop == "RAJA::forall" || Loop == "RAJA::kernel")
    return Advice.onRajaPolicy();
  if (Loop == "RAJA::launch")
    return Advice.onRajaLaunch();
  if (Loop == "amrex::ParallelFor" || Loop == "amrex::launch")
    return Advice.onAmrex(Loop.substr(Loop.rfind(':') + 1));
  if (startsWith(Loop, "cutlass::"))
    return Advice.onCutlass();
  return "";
}
