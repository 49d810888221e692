//===- Reads.cpp - What a job learns from the file system -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reads.h"
#include "launchcheck/Rules/Frameworks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;
using namespace launchcheck;

uint64_t launchcheck::digestOf(StringRef Text) {
  return xxh3_64bits(arrayRefFromStringRef(Text));
}

static Drafts &drafts() {
  static Drafts All;
  return All;
}

void launchcheck::setDrafts(Drafts Texts) { drafts() = std::move(Texts); }

static const std::string *draftOf(const Twine &Path) {
  sys::fs::UniqueID Id;
  if (drafts().empty() || sys::fs::getUniqueID(Path, Id))
    return nullptr;
  auto It = drafts().find(Id);
  return It == drafts().end() ? nullptr : &It->second;
}

static ErrorOr<vfs::Status> withDraft(ErrorOr<vfs::Status> Real) {
  auto It = Real ? drafts().find(Real->getUniqueID()) : drafts().end();
  return It == drafts().end()
             ? Real
             : vfs::Status::copyWithNewSize(*Real, It->second.size());
}

static uint64_t hashOfListing(const std::string &Folder) {
  uint64_t Sum = 0;
  std::error_code Error;
  for (sys::fs::directory_iterator It(Folder, Error), End; !Error && It != End;
       It.increment(Error))
    Sum += digestOf(It->path());
  return Sum;
}

uint64_t launchcheck::answerNow(Read::Kinds Kind, const std::string &Path) {
  switch (Kind) {
  case Read::Type:
    return uint64_t(sys::fs::get_file_type(Path));
  case Read::Content: {
    if (const std::string *Draft = draftOf(Path))
      return digestOf(*Draft);
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
    return File ? digestOf((*File)->getBuffer()) : 0;
  }
  case Read::Listing:
    return hashOfListing(Path);
  case Read::Place: {
    SmallString<128> Real;
    return sys::fs::real_path(Path, Real)
               ? 0
               : digestOf(Real) + Frameworks::isKnown(Real.str());
  }
  case Read::IsUpToDate: {
    auto [Object, Source] = StringRef(Path).split('\0');
    sys::fs::file_status Made, From;
    return !sys::fs::status(Object, Made) &&
           (sys::fs::status(Source, From) ||
            Made.getLastModificationTime() >= From.getLastModificationTime());
  }
  }
  llvm_unreachable("every kind has a case");
}

/// A file that changes between two reads is listed twice, which no later run
/// can match.
static std::set<std::tuple<Read::Kinds, std::string, uint64_t>> &allReads() {
  static std::set<std::tuple<Read::Kinds, std::string, uint64_t>> All;
  return All;
}

static std::string absolute(const Twine &Path) {
  SmallString<128> Whole(Path.str());
  return sys::fs::make_absolute(Whole) ? Path.str() : Whole.str().str();
}

uint64_t launchcheck::noteRead(Read::Kinds Kind, const Twine &Path) {
  std::string Whole = absolute(Path);
  uint64_t Answer = answerNow(Kind, Whole);
  allReads().emplace(Kind, std::move(Whole), Answer);
  return Answer;
}

bool launchcheck::isUpToDate(StringRef Object, StringRef Source) {
  return noteRead(Read::IsUpToDate, Object.str() + '\0' + absolute(Source));
}

std::vector<Read> launchcheck::readsSoFar() {
  std::vector<Read> All;
  for (const auto &[Kind, Path, Answer] : allReads())
    All.push_back({Kind, Path, Answer});
  return All;
}

uint64_t launchcheck::digestAsRead(const std::string &Path) {
  static StringMap<uint64_t> Known;
  uint64_t &Digest = Known[Path];
  for (const auto &[Kind, Name, Answer] : allReads())
    if (!Digest && Kind == Read::Content && sys::fs::equivalent(Name, Path))
      Digest = Answer;
  return Digest;
}

namespace {
class NotedFile : public vfs::File {
public:
  NotedFile(std::unique_ptr<File> Real, std::string Path, TextFilter Filter)
      : Real(std::move(Real)), Path(std::move(Path)), Filter(Filter) {}
  NotedFile(const NotedFile &) = delete;
  /// Clang does not read a second name of a file that it knows, and the two may
  /// part later.
  ~NotedFile() override {
    if (!WasRead)
      for (Read::Kinds Kind : {Read::Content, Read::Place})
        noteRead(Kind, Path);
  }

  ErrorOr<vfs::Status> status() override { return withDraft(Real->status()); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool Terminated, bool) override {
    // A mapped file could change after it has been hashed.
    const std::string *Draft = draftOf(Path);
    auto Buffer = Draft ? MemoryBuffer::getMemBufferCopy(*Draft, Name)
                        : Real->getBuffer(Name, Size, Terminated,
                                          /*IsVolatile=*/true);
    allReads().emplace(Read::Content, Path,
                       Buffer ? digestOf((*Buffer)->getBuffer()) : 0);
    noteRead(Read::Place, Path);
    WasRead = true;
    std::string Changed =
        Buffer && Filter ? Filter(Path, (*Buffer)->getBuffer()) : "";
    if (Changed.empty())
      return Buffer;
    return MemoryBuffer::getMemBufferCopy(Changed, Name);
  }

private:
  std::unique_ptr<File> Real;
  std::string Path;
  TextFilter Filter;
  bool WasRead = false;
};

class NotedFiles : public vfs::ProxyFileSystem {
public:
  explicit NotedFiles(TextFilter Filter)
      : ProxyFileSystem(vfs::getRealFileSystem()), Filter(Filter) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    noteRead(Read::Type, Path);
    return withDraft(ProxyFileSystem::status(Path));
  }
  bool exists(const Twine &Path) override { return bool(status(Path)); }
  vfs::directory_iterator dir_begin(const Twine &Folder,
                                    std::error_code &Error) override {
    noteRead(Read::Listing, Folder);
    return ProxyFileSystem::dir_begin(Folder, Error);
  }
  std::error_code getRealPath(const Twine &Path,
                              SmallVectorImpl<char> &Out) override {
    noteRead(Read::Place, Path);
    return ProxyFileSystem::getRealPath(Path, Out);
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    noteRead(Read::Type, Path);
    auto Real = ProxyFileSystem::openFileForRead(Path);
    // It may become readable.
    if (Real.getError() == std::errc::permission_denied)
      noteRead(Read::Content, Path);
    if (!Real)
      return Real;
    return std::make_unique<NotedFile>(std::move(*Real), absolute(Path),
                                       Filter);
  }

private:
  TextFilter Filter;
};
} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
launchcheck::notedFileSystem(TextFilter Filter) {
  return makeIntrusiveRefCnt<NotedFiles>(Filter);
}
