// Reading CSV, with the place of each cell, so that one can be changed and no other byte.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::client {

struct CsvCell {
  std::string text;  ///< Without its quotes, or spaces around it.
  std::size_t begin = 0;
  std::size_t end = 0;
};

using CsvRow = std::vector<CsvCell>;

/// Passes over a byte-order mark and empty lines. Throws std::invalid_argument for a quotation mark
/// out of place, with words such as "line 3 has ...".
std::vector<CsvRow> read_csv(std::string_view text, char separator);

}  // namespace ttt::client
