#include "client/arena/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ttt::client {
namespace {

/// A spreadsheet would run "=1+1", and turn "007" or "1/2" into something else. It takes a leading
/// apostrophe to mean text.
std::string as_csv_text(const std::string& text) {
  const bool is_formula = text.find_first_of("=+-@") == 0;
  const bool is_number = text.find_first_of("0123456789") != std::string::npos &&
                         text.find_first_not_of("0123456789.,-/:%eE ") == std::string::npos &&
                         text.find_first_of("eE") != 0;
  std::string field = is_formula || is_number ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field.find_first_of("\",;") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace

std::string as_csv(std::vector<Row> rows) {
  std::string text;
  for (Row& row : rows) {
    row.front() = as_csv_text(row.front());
    text += fmt::format("{}\n", fmt::join(row, ","));
  }
  // Without a byte-order mark, Excel reads anything but ASCII in the wrong encoding.
  const bool is_ascii =
      std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return is_ascii ? text : "\xEF\xBB\xBF" + text;
}

}  // namespace ttt::client
