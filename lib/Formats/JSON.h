//===- JSON.h - What our JSON formats share -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_FORMATS_JSON_H
#define LAUNCHCHECK_LIB_FORMATS_JSON_H

#include "launchcheck/Formats/File.h"
#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Rules/Text.h"
#include <nlohmann/json.hpp>

namespace launchcheck {

using JSON = nlohmann::ordered_json;
/// Keeping the order of keys would make reading many of them quadratic.
using ParsedJSON = nlohmann::json;

inline constexpr unsigned FormatVersion = 1;

inline JSON newDocument(const char *Format) {
  return {{"format", Format}, {"version", FormatVersion}};
}

/// Paths and source lines need not be UTF-8, and JSON has to be. Escaping
/// all but ASCII keeps control characters from a terminal.
template <typename Tree = JSON>
std::string dump(const Tree &Value, int Indent) {
  return Value.dump(Indent, ' ', /*ensure_ascii=*/true,
                    Tree::error_handler_t::replace);
}

/// The library's own conversion would wrap a negative or large number.
template <typename Unsigned = unsigned>
Unsigned readNumber(const ParsedJSON &Value) {
  if (!Value.is_number_unsigned() ||
      Value > std::numeric_limits<Unsigned>::max())
    throw std::runtime_error(concat(dump(Value, -1),
                                    " is not a number from 0 to ",
                                    std::numeric_limits<Unsigned>::max()));
  return Value;
}

inline const ParsedJSON::array_t &readList(const ParsedJSON &Value,
                                           const char *Key) {
  if (!Value.at(Key).is_array())
    throw std::runtime_error(concat("'", Key, "' is not a list"));
  return Value.at(Key).get_ref<const ParsedJSON::array_t &>();
}

inline JSON writePlace(const Place &P) {
  return {{"file", P.File}, {"line", P.Line}, {"column", P.Column}};
}

inline Place readPlace(const ParsedJSON &Value) {
  return {Value.at("file"), readNumber(Value.at("line")),
          readNumber(Value.at("column"))};
}

inline std::string_view causeOf(const std::exception &Error) {
  std::string_view Cause = Error.what();
  if (startsWith(Cause, "[json."))
    Cause.remove_prefix(Cause.find(']') + 2);
  return Cause;
}

/// Parses a document, checks its format and version, and hands it to \p Read,
/// which throws if a field is missing or wrong.
template <typename Reader>
Failure parseDocument(std::string_view Text, const char *Format,
                      const std::string &Path, Reader Read) {
  try {
    if (Failure F = checkNesting(Text))
      throw std::runtime_error(*F);
    ParsedJSON Document = ParsedJSON::parse(Text);
    if (!Document.is_object() || Document.value("format", "") != Format)
      return concat("'", Path, "' is not a ", Format, " file");
    if (unsigned Version = readNumber(Document.at("version"));
        Version != FormatVersion)
      return concat("'", Path, "' has version ", Version, " of ", Format,
                    ", and this release reads version ", FormatVersion);
    Read(Document);
    return std::nullopt;
  } catch (const std::exception &Error) {
    return concat("'", Path, "' is not a valid ", Format,
                  " file: ", causeOf(Error));
  }
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_FORMATS_JSON_H
