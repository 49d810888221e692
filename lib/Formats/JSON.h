//===- JSON.h - What our JSON formats share -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_FORMATS_JSON_H
#define LAUNCHCHECK_LIB_FORMATS_JSON_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Rules/Text.h"
#include <nlohmann/json.hpp>

namespace launchcheck {

using JSON = nlohmann::ordered_json;

inline constexpr int FormatVersion = 1;

inline JSON newDocument(const char *Format) {
  return {{"format", Format}, {"version", FormatVersion}};
}

/// Paths and source lines need not be UTF-8, and JSON has to be.
inline std::string dump(const JSON &Value, int Indent) {
  return Value.dump(Indent, ' ', false, JSON::error_handler_t::replace);
}

/// Parses a document, checks its format and version, and hands it to \p Read,
/// which throws if a field is missing or wrong.
template <typename Reader>
Failure parseDocument(std::string_view Text, const char *Format,
                      const std::string &Path, Reader Read) {
  try {
    JSON Document =
        JSON::parse(Text, [](int Depth, JSON::parse_event_t, JSON &) {
          if (Depth > 64)
            throw std::runtime_error("it is nested too deeply");
          return true;
        });
    if (!Document.is_object() || Document.value("format", "") != Format)
      return concat("'", Path, "' is not a ", Format, " file");
    if (int Version = Document.at("version"); Version != FormatVersion)
      return concat("'", Path, "' has version ", Version, " of ", Format,
                    ", and this release reads version ", FormatVersion);
    Read(Document);
    return std::nullopt;
  } catch (const std::exception &Error) {
    std::string_view Cause = Error.what();
    if (startsWith(Cause, "[json."))
      Cause.remove_prefix(Cause.find(']') + 2);
    return concat("'", Path, "' is not a valid ", Format, " file: ", Cause);
  }
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_FORMATS_JSON_H
