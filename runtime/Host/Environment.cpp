//===- Environment.cpp - What a process and its parents share -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Environment.h"
#include "launchcheck/Formats/File.h"
#include "launchcheck/Rules/Text.h"
#include <fcntl.h>
#include <unistd.h>

using namespace launchcheck;

std::string environment::get(const char *Name) {
  if (const char *Value = std::getenv(Name))
    return Value;
  std::string AtStart, Prefix = concat(Name, '=');
  if (!std::getenv(Injected) && !readFile("/proc/self/environ", AtStart) &&
      contains(AtStart, Injected))
    for (std::string_view Entry : splitList(AtStart, '\0'))
      if (startsWith(Entry, Prefix))
        return std::string(Entry.substr(Prefix.size()));
  return "";
}

void launchcheck::tellRunner(const char *Status) {
  // The file is gone if the process has outlived the run.
  if (int File = open(environment::get(environment::Status).c_str(),
                      O_WRONLY | O_APPEND | O_CLOEXEC);
      File >= 0) {
    dprintf(File, "%s\n", Status);
    close(File);
  }
}
