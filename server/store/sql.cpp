#include "server/store/sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ttt::server::sql {

void set(Statement& statement, int index, const std::string& text) { statement.bind(index, text); }

void set(Statement& statement, int index, double number) { statement.bind(index, number); }

void set(Statement& statement, int index, Mark mark) {
  statement.bindNoCopy(index, mark == Mark::X ? "X" : "O");
}

void set(Statement& statement, int index, const std::vector<std::string>& list) {
  statement.bind(index, fmt::to_string(fmt::join(list, ",")));
}

std::string text(const Statement& row, const char* column) {
  return row.getColumn(column).getString();
}

std::int64_t number(const Statement& row, const char* column) {
  return row.getColumn(column).getInt64();
}

bool flag(const Statement& row, const char* column) { return number(row, column) != 0; }

std::optional<Mark> mark(const Statement& row, const char* column) {
  if (row.isColumnNull(column)) return std::nullopt;
  return text(row, column) == "X" ? Mark::X : Mark::O;
}

std::vector<std::string> list(const Statement& row, const char* column) {
  const std::string joined = text(row, column);
  std::vector<std::string> items;
  for (std::size_t from = 0; from < joined.size(); from += items.back().size() + 1) {
    items.push_back(joined.substr(from, joined.find(',', from) - from));
  }
  return items;
}

}  // namespace ttt::server::sql
