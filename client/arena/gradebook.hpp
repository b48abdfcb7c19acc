// The CSV that a course site exports, and takes back with one column filled in.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/arena/csv.hpp"
#include "client/arena/sites.hpp"

namespace ttt::client {

struct Grade {
  std::string label;  ///< What the student is called in messages.
  std::string name;
  const Site* site = nullptr;
  std::string id;
  std::optional<double> mark;  ///< With none, their cell is as the site exported it.
  bool had_mark = false;       ///< An earlier run gave them one, in the file that is added to.
  bool is_in_this_run = true;  ///< If not, they only keep a namesake out of their row.
};

class Gradebook {
 public:
  /// Every name in it is printable.
  struct Filled {
    std::string bytes;  ///< The whole file, in the encoding that it came in.
    std::size_t marks = 0;
    std::size_t replaced = 0;  ///< Of those, how many took the place of another number.
    std::vector<std::string> students_with_no_row;
    std::vector<std::string> empty_rows_with_no_hand_in;
    std::vector<std::string> marked_rows_with_no_hand_in;
    std::vector<std::string> doubtful;   ///< Matched by name, though the row has another id.
    std::vector<std::string> withdrawn;  ///< Their mark from an earlier run is taken out.
    std::vector<std::string> unmarked_with_a_mark;
    /// Their first mark took the place of what had been put in their row since the export.
    std::vector<std::string> written_over;
  };

  /// `column` is how the header of the column to fill begins. Throws std::invalid_argument, with
  /// the cause, if the file cannot be read or has no one such column.
  Gradebook(const std::filesystem::path& file, const std::string& column);

  std::string column_header() const { return header_[column_]; }

  /// Blackboard's, in lower case.
  std::set<std::string> usernames() const;

  /// If this file is one that an earlier run filled in, `exported` is the one that it began with.
  Filled fill(const std::vector<Grade>& grades, const Gradebook* exported = nullptr) const;

 private:
  /// For each row, its student, if it has one.
  using Owners = std::vector<const Grade*>;

  void read_table(const std::string& column);
  void choose_column(const std::string& column);
  std::optional<std::size_t> column_headed(std::initializer_list<std::string_view> headers) const;
  std::string id_in(const CsvRow& row, const Site* site) const;
  std::vector<std::string> names_in(const CsvRow& row) const;
  std::string label_of(const CsvRow& row) const;
  void match_by_id(const std::vector<Grade>& grades, Owners& owners) const;
  void match_by_name(const std::vector<Grade>& grades, Owners& owners) const;
  std::map<const Grade*, std::string> cells_of(const std::vector<Grade>& grades) const;
  bool has_decimal_commas() const;

  std::string text_;
  const char* wide_encoding_ = nullptr;  ///< If the file is UTF-16, which `text_` is not.
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<CsvRow> rows_;  ///< Below the header. Their cells' texts are UTF-8.
  std::size_t column_ = 0;
  std::vector<std::size_t> name_columns_;  ///< The whole name's; or the first's and the last's.
};

}  // namespace ttt::client
