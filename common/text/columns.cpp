#include "common/text/columns.hpp"

#include <algorithm>

#include "common/text/unicode.hpp"

namespace ttt {

std::string in_columns(const std::vector<Row>& rows, std::string_view first, char rest) {
  std::vector<int> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(static_cast<std::size_t>(widths[i] - display_width(row[i])), ' ');
      const bool to_the_right = (i < first.size() ? first[i] : rest) == 'r';
      text += (to_the_right ? padding + row[i] : row[i] + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace ttt
