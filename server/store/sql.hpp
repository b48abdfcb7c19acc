// Passing the game's values to SQL statements, and reading them from rows.
#pragma once

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Statement.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/game/mark.hpp"

namespace ttt::server::sql {

using SQLite::Statement;

void set(Statement& statement, int index, const std::string& text);
void set(Statement& statement, int index, double number);
void set(Statement& statement, int index, Mark mark);
void set(Statement& statement, int index, const std::vector<std::string>& list);

void set(Statement& statement, int index, std::integral auto number) {
  statement.bind(index, static_cast<std::int64_t>(number));
}

template <typename T>
void set(Statement& statement, int index, const std::optional<T>& value) {
  if (value) {
    set(statement, index, *value);
  } else {
    statement.bind(index);  // NULL
  }
}

/// Readies a statement to run again, with these values for its parameters in order. Step through
/// all of its rows: one that is left part way would keep the database's log from being emptied.
Statement& start(Statement& statement, const auto&... values) {
  statement.tryReset();
  int index = 0;
  (set(statement, ++index, values), ...);
  return statement;
}

void run(Statement& statement, const auto&... values) { start(statement, values...).exec(); }

std::string text(const Statement& row, const char* column);
std::int64_t number(const Statement& row, const char* column);
bool flag(const Statement& row, const char* column);
std::optional<Mark> mark(const Statement& row, const char* column);
std::vector<std::string> list(const Statement& row, const char* column);

}  // namespace ttt::server::sql
