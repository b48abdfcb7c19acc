#include "client/arena/gradebook.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <set>
#include <stdexcept>

#include "client/arena/encoding.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

constexpr std::uintmax_t max_gradebook_mebibytes = 32;

using Headers = std::initializer_list<std::string_view>;
const Headers id_headers{"ID", "Identifier", "Username"};
const Headers whole_name_headers{"Student", "Full name", "Student name", "Name"};
const Headers first_name_headers{"First name", "Given name", "Forename"};
const Headers last_name_headers{"Last name", "Surname", "Family name"};

/// The text with none of its case, spaces or punctuation, as Canvas puts a name in a file's.
std::string squashed(std::string_view text) {
  std::string key = name_key(text);
  std::erase_if(key, [](char c) { return is_ascii(c) && !is_letter_or_digit(c); });
  for (std::size_t at = 0; (at = key.find("\u00A0", at)) != std::string::npos;) key.erase(at, 2);
  return key;
}

bool is_one_of(const std::string& header, Headers headers) {
  return std::ranges::count(headers, squashed(header), squashed) > 0;
}

bool begins_with(const std::string& header, const std::string& start) {
  return name_key(header).starts_with(name_key(start));
}

std::string text_in(const CsvRow& row, std::size_t column) {
  return column < row.size() ? std::string(trim_spaces(row[column].text)) : "";
}

/// The first row that heads a column of names or ids. In another language, the first that heads
/// the wanted column and is more than a title.
std::vector<CsvRow>::const_iterator header_among(const std::vector<CsvRow>& rows,
                                                 const std::string& column) {
  const auto first_with = [&](const auto& test) {
    return std::ranges::find_if(rows, [&](const CsvRow& row) {
      return std::ranges::count_if(row, [](auto& cell) { return !cell.text.empty(); }) > 1 &&
             std::ranges::any_of(row, test, &CsvCell::text);
    });
  };
  const auto known = first_with([](const std::string& text) {
    return is_one_of(text, id_headers) || is_one_of(text, whole_name_headers) ||
           is_one_of(text, last_name_headers);
  });
  if (known != rows.end()) return known;
  return first_with([&](const std::string& text) { return begins_with(text, column); });
}

/// "Lovelace, Ada" as "Ada Lovelace".
std::string first_name_first(const std::string& name) {
  const auto comma = name.find(',');
  return comma == std::string::npos ? name : name.substr(comma + 1) + ' ' + name.substr(0, comma);
}

/// A name's keys: as it reads, or else starting at each of its words, for a family name in front.
std::set<std::string> keys_of(const std::string& name, bool in_any_rotation) {
  const std::string in_order = first_name_first(name);
  std::set<std::string> keys{squashed(in_order)};
  auto words = split_words(in_order);
  for (std::size_t turn = 1; in_any_rotation && turn < words.size(); ++turn) {
    std::ranges::rotate(words, words.begin() + 1);
    keys.insert(squashed(join_with(words, "")));
  }
  keys.erase("");
  return keys;
}

/// A spreadsheet drops the zeros in front of a number.
std::string loose_id(const std::string& id) {
  return lowercase(id.substr(std::min(id.find_first_not_of('0'), id.size())));
}

bool is_a_mark(const std::string& text) {
  static const std::regex number(R"(-?\d*[.,]?\d+)");
  return text.size() < 20 && std::regex_match(text, number);
}

/// To two decimals at most.
std::string mark_text(double mark, bool has_comma) {
  std::string text = fmt::format("{:.2f}", std::round(mark * 100) / 100);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  if (has_comma) std::ranges::replace(text, '.', ',');
  return text;
}

std::string as_cell(const std::string& text, char separator) {
  if (text.find_first_of({separator, '"', '\r', '\n'}) == std::string::npos) return text;
  return '"' + std::regex_replace(text, std::regex("\""), "\"\"") + '"';
}

void note_no_hand_in(const std::string& label, const std::string& cell, Gradebook::Filled& filled) {
  if (label.empty()) return;
  (is_a_mark(cell) ? filled.marked_rows_with_no_hand_in : filled.empty_rows_with_no_hand_in)
      .push_back(label);
}

/// What a student's cell is to hold in place of `before`, if anything. Notes it in `filled`.
std::optional<std::string> new_cell(const Grade& grade, const std::string& before,
                                    const std::string& exported, bool has_commas,
                                    Gradebook::Filled& filled) {
  if (grade.mark) {
    ++filled.marks;
    if (is_a_mark(before)) ++filled.replaced;
    if (!grade.had_mark && before != exported) filled.written_over.push_back(grade.label);
    return mark_text(*grade.mark, has_commas);
  }
  const std::string& after = grade.had_mark ? exported : before;
  if (is_a_mark(after)) filled.unmarked_with_a_mark.push_back(grade.label);
  if (after == before) return std::nullopt;
  filled.withdrawn.push_back(grade.label);
  return after;
}

}  // namespace

Gradebook::Gradebook(const std::filesystem::path& file, const std::string& column) try {
  if (!is_a_file(file)) throw std::invalid_argument("there is no such file");
  if (::access(file.c_str(), R_OK) != 0) throw std::invalid_argument("it cannot be read");
  if (file_size(file) > max_gradebook_mebibytes << 20U) {
    throw std::invalid_argument(fmt::format("it is over {} MiB", max_gradebook_mebibytes));
  }
  text_ = contents_of(file.c_str());
  if (text_.starts_with("PK\3\4") || text_.starts_with("\xD0\xCF\x11\xE0")) {
    throw std::invalid_argument("it is a workbook or an archive; export or save it as CSV");
  }
  if (starts_as_utf16(text_)) {  // As Blackboard's download with tabs is.
    wide_encoding_ = text_.front() == '\xFE' || text_.front() == '\0' ? "UTF-16BE" : "UTF-16LE";
    text_ = recoded(text_, wide_encoding_);
  }
  read_table(column);
  const auto first = column_headed(first_name_headers);
  const auto last = column_headed(last_name_headers);
  const auto whole = column_headed(whole_name_headers);
  if (first && (last || whole)) {
    name_columns_ = {*first, last ? *last : *whole};
  } else if (whole) {
    name_columns_ = {*whole};
  }
  choose_column(column);
} catch (const std::invalid_argument& cause) {
  throw std::invalid_argument(
      printable(fmt::format("{} cannot be filled in: {}.", file.string(), cause.what())));
}

/// The separator is the one that gives the widest header.
void Gradebook::read_table(const std::string& column) {
  std::string fault = fmt::format(
      "no row of it is a header, with a column of names or ids and one that begins \"{}\"", column);
  std::ptrdiff_t most_separators = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::ptrdiff_t count = std::ranges::count(text_, separator);
    try {
      std::vector<CsvRow> rows = read_csv(text_, separator);
      for (CsvRow& row : rows) {
        for (CsvCell& cell : row) cell.text = as_utf8(cell.text, "CP1252");
      }
      const auto header = header_among(rows, column);
      if (header == rows.end() || header->size() <= header_.size()) continue;
      separator_ = separator;
      header_.clear();
      for (const CsvCell& cell : *header) header_.push_back(printable(trim_spaces(cell.text)));
      rows_.assign(header + 1, rows.cend());
    } catch (const std::invalid_argument& error) {
      if (count > most_separators) fault = error.what();
    }
    most_separators = std::max(most_separators, count);
  }
  if (header_.empty()) throw std::invalid_argument(fault);
}

/// A whole header wins, or Moodle's "Grade" could not be told from "Grade can be changed".
void Gradebook::choose_column(const std::string& column) {
  const auto those = [&](const auto& test) {
    std::vector<std::string> headers;
    std::ranges::copy_if(header_, std::back_inserter(headers), test);
    return headers;
  };
  auto found = those([&](const auto& header) { return name_key(header) == name_key(column); });
  if (found.empty()) found = those([&](const auto& header) { return begins_with(header, column); });
  if (found.empty()) {
    throw std::invalid_argument(fmt::format(R"(no column's header begins "{}". They are "{}")",
                                            column, join_with(header_, "\", \"")));
  }
  if (found.size() > 1) {
    throw std::invalid_argument(
        fmt::format(R"(several headers begin "{}", so give --column more of one: "{}")", column,
                    join_with(found, "\", \"")));
  }
  column_ = std::ranges::find(header_, found.front()) - header_.begin();
  if (std::ranges::count(name_columns_, column_) > 0 || is_one_of(found.front(), id_headers)) {
    throw std::invalid_argument(
        fmt::format("\"{}\" says who the students are; give another --column", found.front()));
  }
}

std::optional<std::size_t> Gradebook::column_headed(Headers headers) const {
  const auto found =
      std::ranges::find_if(header_, [&](const auto& header) { return is_one_of(header, headers); });
  return found == header_.end() ? std::nullopt : std::optional(found - header_.begin());
}

std::string Gradebook::id_in(const CsvRow& row, const Site* site) const {
  const auto column = std::ranges::find_if(header_, [&](const std::string& header) {
    return site && !header.empty() && lowercase(header) == lowercase(site->id_column);
  });
  std::string id = column == header_.end() ? "" : text_in(row, column - header_.begin());
  if (id.starts_with('\'')) id.erase(0, 1);
  if (id.empty() || !lowercase(id).starts_with(lowercase(site->id_prefix))) return id;
  return std::string(trim_spaces(id.substr(site->id_prefix.size())));
}

std::set<std::string> Gradebook::usernames() const {
  std::set<std::string> usernames;
  for (const CsvRow& row : rows_) usernames.insert(lowercase(id_in(row, site_named("Blackboard"))));
  return usernames;
}

/// Under headers in another language, a whole name is any cell of several words, or two neighbours.
std::vector<std::string> Gradebook::names_in(const CsvRow& row) const {
  if (name_columns_.size() == 1) return {text_in(row, name_columns_.front())};
  if (name_columns_.size() == 2) {
    return {text_in(row, name_columns_.front()) + ' ' + text_in(row, name_columns_.back())};
  }
  std::vector<std::string> names;
  for (std::size_t at = 0; at < row.size(); ++at) {
    for (const auto& name : {text_in(row, at), text_in(row, at) + ' ' + text_in(row, at + 1)}) {
      if (split_words(name).size() > 1 && name.size() < 200) names.push_back(name);
    }
  }
  return names;
}

/// Empty for a row that is no student's, such as Canvas's "Points Possible".
std::string Gradebook::label_of(const CsvRow& row) const {
  const std::string name(name_columns_.empty() ? ""
                                               : trim(first_name_first(names_in(row).front())));
  const std::string id = text_in(row, column_headed(id_headers).value_or(row.size()));
  if (squashed(name) == "pointspossible") return "";
  if (name.empty()) return printable(id.empty() && name_columns_.empty() ? text_in(row, 0) : id);
  return printable(id.empty() ? name : fmt::format("{} ({})", name, id));
}

void Gradebook::match_by_id(const std::vector<Grade>& grades, Owners& owners) const {
  std::set<const Site*> sites;
  for (const Grade& grade : grades) sites.insert(grade.site);
  for (const bool is_exact : {true, false}) {
    const auto key_of = [&](const Site* site, const std::string& id) {
      return std::pair(site, is_exact ? id : loose_id(id));
    };
    const std::set<const Grade*> matched(owners.begin(), owners.end());
    std::multimap<std::pair<const Site*, std::string>, const Grade*> students;
    for (const Grade& grade : grades) {
      if (!matched.contains(&grade)) students.emplace(key_of(grade.site, grade.id), &grade);
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (const Site* site : sites) {
        const auto key = key_of(site, id_in(rows_[row], site));
        if (owners[row] || key.second.empty() || students.count(key) != 1) continue;
        owners[row] = students.find(key)->second;
      }
    }
  }
}

/// A name counts only if one row has it, and no other student who is still unmatched.
void Gradebook::match_by_name(const std::vector<Grade>& grades, Owners& owners) const {
  for (const bool in_any_rotation : {false, true}) {
    std::map<std::string, std::set<std::size_t>> rows_named;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (const std::string& name : names_in(rows_[row])) {
        for (const std::string& key : keys_of(name, in_any_rotation)) rows_named[key].insert(row);
      }
    }
    const std::set<const Grade*> matched(owners.begin(), owners.end());
    std::multimap<std::size_t, const Grade*> claims;
    for (const Grade& grade : grades) {
      const std::set<std::size_t>& rows = rows_named[squashed(first_name_first(grade.name))];
      if (!matched.contains(&grade) && rows.size() == 1) claims.emplace(*rows.begin(), &grade);
    }
    for (const auto& [row, grade] : claims) {
      if (!owners[row] && claims.count(row) == 1) owners[row] = grade;
    }
  }
}

/// What the column holds for each student who has a row.
std::map<const Grade*, std::string> Gradebook::cells_of(const std::vector<Grade>& grades) const {
  Owners owners(rows_.size());
  match_by_id(grades, owners);
  match_by_name(grades, owners);
  std::map<const Grade*, std::string> cells;
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    if (owners[at]) cells[owners[at]] = text_in(rows_[at], column_);
  }
  return cells;
}

/// As its other numbers have. With none to go by, semicolons are the sign.
bool Gradebook::has_decimal_commas() const {
  int commas = 0;
  int points = 0;
  for (const CsvRow& row : rows_) {
    for (const CsvCell& cell : row) {
      const auto at = cell.text.find_first_of(".,");
      // "1,000" may be a thousand.
      if (at == std::string::npos || cell.text.size() - at == 4 || !is_a_mark(cell.text)) continue;
      ++(cell.text[at] == ',' ? commas : points);
    }
  }
  return commas == points ? separator_ == ';' : commas > points;
}

Gradebook::Filled Gradebook::fill(const std::vector<Grade>& grades,
                                  const Gradebook* exported) const {
  Owners owners(rows_.size());
  match_by_id(grades, owners);
  const Owners by_id = owners;
  match_by_name(grades, owners);

  Filled filled;
  auto exported_cells = (exported ? exported : this)->cells_of(grades);
  const bool has_commas = has_decimal_commas();
  std::size_t copied = 0;
  for (std::size_t at = 0; at < rows_.size(); ++at) {
    const CsvRow& row = rows_[at];
    const Grade* const owner = owners[at];
    const std::string before = text_in(row, column_);
    if (!owner || !owner->is_in_this_run) {
      note_no_hand_in(label_of(row), before, filled);
      continue;
    }
    if (owner->mark && !by_id[at] && !id_in(row, owner->site).empty()) {
      filled.doubtful.push_back(label_of(row));
    }
    const auto after = new_cell(*owner, before, exported_cells[owner], has_commas, filled);
    if (!after) continue;
    // A row may stop short of its last, empty cells.
    const std::size_t last = std::min(column_, row.size() - 1);
    const std::size_t begin = last == column_ ? row[last].begin : row[last].end;
    filled.bytes.append(text_, copied, begin - copied).append(column_ - last, separator_) +=
        as_cell(*after, separator_);
    copied = row[last].end;
  }
  filled.bytes.append(text_, copied);
  if (wide_encoding_) filled.bytes = recoded(filled.bytes, "UTF-8", wide_encoding_);

  const std::set<const Grade*> matched(owners.begin(), owners.end());
  for (const Grade& grade : grades) {
    if (!matched.contains(&grade)) filled.students_with_no_row.push_back(grade.label);
  }
  return filled;
}

}  // namespace ttt::client
