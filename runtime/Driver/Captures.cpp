//===- Captures.cpp - Doing no harm to a stream capture -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Captures.h"
#include "Driver/Libraries.h"
#include "Host/LoadedFiles.h"
#include "launchcheck/Rules/Text.h"
#include <cstring>
#include <utility>

using namespace launchcheck;

bool launchcheck::isCapturing(CUstream Stream) {
  CUstreamCaptureStatus Status;
  return driver()->cuStreamIsCapturing(Stream, &Status) ||
         Status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/// To call a function of the driver, a file needs its name: as an import, or as
/// a string to look up. An interpreter can call any, through libffi.
static bool namesCapture(const dl_phdr_info &File) {
  if (containsAny(File.dlpi_name, {"/libcuda.so", "/libcudart.so",
                                   "/libcupti.so", "/libnvidia-"}))
    return false;
  // Spelt out, the name would be found in our own file.
  std::string Name = concat("StreamBegin", "Capture");
  for (int I = 0; I < File.dlpi_phnum; ++I) {
    const auto &Segment = File.dlpi_phdr[I];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto *Start = reinterpret_cast<char *>(File.dlpi_addr + Segment.p_vaddr);
    if (Segment.p_type == PT_LOAD &&
        (Segment.p_flags & (PF_R | PF_W)) == PF_R &&
        memmem(Start, Segment.p_filesz, Name.data(), Name.size()))
      return true;
  }
  return contains(File.dlpi_name, "/libffi");
}

bool launchcheck::mayCaptureUnseen() {
  static uint64_t Searched;
  static bool IsNamed;
  if (CountsCaptures)
    return false;
  if (uint64_t Now = loaderGeneration(); std::exchange(Searched, Now) != Now)
    IsNamed = IsNamed || anyLoadedFile(namesCapture);
  return IsNamed;
}

RelaxedCaptureMode::RelaxedCaptureMode() {
  driver()->cuThreadExchangeStreamCaptureMode(&Other);
}

RelaxedCaptureMode::~RelaxedCaptureMode() {
  driver()->cuThreadExchangeStreamCaptureMode(&Other);
}
