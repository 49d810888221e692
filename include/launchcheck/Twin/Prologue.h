//===- Prologue.h - The indices that a twin's code sees -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TWIN_PROLOGUE_H
#define LAUNCHCHECK_TWIN_PROLOGUE_H

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace launchcheck {

/// Each stands for its x, and y and z follow.
enum IndexRegister : unsigned {
  ThreadIdx = 0,
  BlockDim = 3,
  BlockIdx = 6,
  GridDim = 9,
  IndexCount = 12
};

/// As PTX spells it, such as "%ctaid.y".
std::string indexName(unsigned Index);
std::optional<unsigned> indexNamed(std::string_view Name);

/// Writes unsigned arithmetic in the language of one maker of twins.
class PrologueBuilder {
public:
  virtual ~PrologueBuilder() = default;

  struct Value {
    /// The builder's own number for it.
    size_t Id;
    /// 32 or 64.
    unsigned Bits;
  };
  enum Operation {
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    ShiftLeft,
    ShiftRight,
    And
  };

  virtual Value constant(unsigned Number) = 0;
  /// An index of the physical launch.
  virtual Value read(unsigned Index) = 0;
  /// A field of the TwinParameter.
  virtual Value load(size_t Offset, unsigned Bits) = 0;
  /// The inputs are as wide as the result, but a shift's distance has 32 bits.
  virtual Value apply(Operation Kind, Value Left, Value Right) = 0;
  /// From one of the two widths to the other.
  virtual Value convert(Value From) = 0;
  virtual void exitUnlessBelow(Value Position, Value Count) = 0;
  /// Adds code, and gives its results, which have 32 bits.
  using Branch = std::function<std::vector<Value>()>;
  virtual std::vector<Value> choose(Value Flag, const Branch &IfSet,
                                    const Branch &IfClear) = 0;
};

/// Computes each index that was asked for, and makes padding exit.
std::array<PrologueBuilder::Value, IndexCount>
buildPrologue(PrologueBuilder &B);

} // namespace launchcheck

#endif // LAUNCHCHECK_TWIN_PROLOGUE_H
