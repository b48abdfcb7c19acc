#include "client/arena/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

namespace ttt::client {
namespace {

/// What libcsv's callbacks fill. It is fed a byte at a time, which tells where each cell ends.
struct CsvReading {
  std::size_t at = 0;
  std::size_t cell_begin = 0;
  CsvRow row;
  std::vector<CsvRow> rows;

  static void end_cell(void* bytes, std::size_t size, void* self) {
    auto& reading = *static_cast<CsvReading*>(self);
    reading.row.push_back({size > 0 ? std::string(static_cast<const char*>(bytes), size) : "",
                           reading.cell_begin, reading.at});
    reading.cell_begin = reading.at + 1;
  }

  static void end_row(int /*ending*/, void* self) {
    auto& reading = *static_cast<CsvReading*>(self);
    if (!reading.row.empty()) reading.rows.push_back(std::exchange(reading.row, {}));
    reading.cell_begin = reading.at + 1;
  }
};

}  // namespace

std::vector<CsvRow> read_csv(std::string_view text, char separator) {
  csv_parser parser{};
  ::csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, ::csv_free);
  ::csv_set_delim(&parser, static_cast<unsigned char>(separator));
  const std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  CsvReading reading{.at = start, .cell_begin = start};
  while (reading.at < text.size() &&
         ::csv_parse(&parser, &text[reading.at], 1, CsvReading::end_cell, CsvReading::end_row,
                     &reading) == 1) {
    ++reading.at;
  }
  if (reading.at < text.size() ||
      ::csv_fini(&parser, CsvReading::end_cell, CsvReading::end_row, &reading) != 0) {
    throw std::invalid_argument(
        fmt::format("line {} has a quotation mark that is out of place, or is never closed",
                    std::ranges::count(text.substr(0, reading.cell_begin), '\n') + 1));
  }
  return std::move(reading.rows);
}

}  // namespace ttt::client
