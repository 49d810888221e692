//===- Meaning.cpp - What PTX means for a twin ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Ptx/Meaning.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

namespace {
struct Row {
  PtxMeaning Meaning;
  /// A name that ends in '*' stands for all that begin with it.
  std::string_view Names;
};
} // namespace

static constexpr Row Opcodes[] = {
    {PtxMeaning::Harmless,
     "abs activemask add addc and bfe bfi bfind bmsk brev clz cnot copysign "
     "cos createpolicy cvt cvta div dp2a dp4a elect ex2 exit fma fns "
     "griddepcontrol isspacep ldu lg2 lop3 mad mad24 madc match max min mma "
     "mov movmatrix mul mul24 neg not or popc prefetch prefetchu prmt rcp "
     "red redux rem rsqrt sad selp set setp shf shfl shl shr sin slct sqrt "
     "st sub subc sust szext tanh testp tex tld4 trap vabsdiff vabsdiff2 "
     "vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin "
     "vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2 vsub4 wmma xor"},
    {PtxMeaning::Polls, "atom fence ld membar nanosleep suld"},
    {PtxMeaning::Meets, "bar barrier bra cp ldmatrix mbarrier stmatrix"}};

static constexpr Row Registers[] = {
    {PtxMeaning::Harmless,
     "laneid* lanemask* warpsize* nwarpid* nsmid* gridid* clock* globaltimer*"},
    // These hold a cooperative launch's workspace, and no such launch gets a
    // twin.
    {PtxMeaning::Harmless, "envreg1 envreg2"},
    {PtxMeaning::Meets,
     "warpid* smid* dynamic_smem_size* total_smem_size* reserved_smem_*"}};

template <typename Table>
static PtxMeaning lookUp(const Table &Rows, std::string_view Name) {
  for (const Row &Each : Rows)
    for (std::string_view Known : splitList(Each.Names, ' '))
      if (Known.back() == '*'
              ? startsWith(Name, Known.substr(0, Known.size() - 1))
              : Name == Known)
        return Each.Meaning;
  return PtxMeaning::Unknown;
}

PtxMeaning launchcheck::meaningOfOpcode(std::string_view Opcode) {
  return lookUp(Opcodes, Opcode);
}

PtxMeaning launchcheck::meaningOfRegister(std::string_view Name) {
  return lookUp(Registers, Name);
}
