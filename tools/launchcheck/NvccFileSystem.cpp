//===- NvccFileSystem.cpp - Files, as Clang must see them for nvcc --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NvccFileSystem.h"
#include "launchcheck/Rules/Text.h"
#include "clang/Options/OptionUtils.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace launchcheck;

/// The length of three of \p Mark at the start of \p Text, blanks between them
/// included, or 0.
static size_t chevronLength(StringRef Text, StringRef Mark) {
  StringRef Rest = Text;
  for (int I = 0; I < 3; ++I)
    if (Rest = Rest.ltrim(" \t"); !Rest.consume_front(Mark))
      return 0;
  return Text.size() - Rest.size();
}

/// Some editors write "k << <1, 2 >> >()", which nvcc accepts. Returns the text
/// closed up, or nothing if it has no such launch.
static std::string closeChevrons(StringRef Text) {
  std::string Changed;
  auto Close = [&](size_t Start, size_t Length) {
    if (Length == 3)
      return;
    if (Changed.empty())
      Changed = Text;
    Changed.replace(Start, Length, Length, ' ')
        .replace(Start, 3, 3, Text[Start]);
  };
  for (size_t Open = 0; (Open = Text.find('<', Open)) != Text.npos; ++Open) {
    size_t Length = chevronLength(Text.substr(Open), "<");
    if (!Length || Text.take_front(Open).rtrim().ends_with("operator"))
      continue;
    size_t End = Open + Length;
    for (; End < Text.size() && Text[End] != ';'; ++End)
      if (size_t Last =
              Text[End] == '>' ? chevronLength(Text.substr(End), ">") : 0;
          Last && Text.substr(End + Last).ltrim().starts_with("(")) {
        Close(Open, Length);
        Close(End, Last);
        break;
      }
    Open = End;
  }
  return Changed;
}

namespace {
class ClosedUpFile : public vfs::File {
public:
  explicit ClosedUpFile(std::unique_ptr<File> Real) : Real(std::move(Real)) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size,
                                                   bool Terminated,
                                                   bool IsVolatile) override {
    auto Buffer = Real->getBuffer(Name, Size, Terminated, IsVolatile);
    std::string Changed = Buffer ? closeChevrons((*Buffer)->getBuffer()) : "";
    if (Changed.empty())
      return Buffer;
    return MemoryBuffer::getMemBufferCopy(Changed, Name);
  }

private:
  std::unique_ptr<File> Real;
};

class ClosedUpFiles : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Real = ProxyFileSystem::openFileForRead(Path);
    if (!Real)
      return Real;
    return std::make_unique<ClosedUpFile>(std::move(*Real));
  }
};
} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
launchcheck::nvccFileSystem(const std::string &CudaRoot) {
  // The prelude includes these by quoted names, so it looks beside itself
  // first.
  std::string Prelude = clang::GetResourcesPath(LAUNCHCHECK_CLANG);
  std::vector<std::pair<std::string, std::string>> Aliases;
  for (const char *Name : {"cuda.h", "cuda_runtime.h", "curand_mtgp32_kernel.h",
                           "device_atomic_functions.h", "driver_types.h",
                           "host_config.h", "host_defines.h"})
    Aliases.emplace_back(concat(Prelude, "/include/", Name),
                         concat(CudaRoot, "/include/", Name));
  return makeIntrusiveRefCnt<ClosedUpFiles>(vfs::RedirectingFileSystem::create(
      Aliases, /*UseExternalNames=*/true, vfs::getRealFileSystem()));
}
