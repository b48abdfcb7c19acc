// What a run with --against leaves in its files, by which a later one can add to them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/arena/roster.hpp"

namespace ttt::protocol {
class Writer;
}

namespace ttt::client {

/// How the marks in a file were made, and whose they are.
struct Stamp {
  std::string conditions;  ///< All that marks must share to stand side by side, but for the seed.
  std::uint64_t seed = 0;
  std::vector<Student> students;

  /// Null if there is none.
  const Student* student_named(const std::string& name) const;

  /// Adds the bots that are marked, each in place of any student of its name.
  void add(const std::vector<Bot>& bots);
};

void fields(protocol::Writer& field, const Stamp& stamp);

/// A CSV has no room for its stamp, which lies in a hidden file beside it.
std::filesystem::path stamp_file_of(const std::filesystem::path& file);

std::optional<Stamp> read_stamp_of(const std::filesystem::path& file);

/// Throws as OutputFile does.
void write_stamp_of(const std::filesystem::path& file, const Stamp& stamp);

/// The data of a report's index, as report/data.js describes it, if it is of marks.
struct EarlierIndex {
  static std::optional<EarlierIndex> read(const std::filesystem::path& page);

  /// The data of a newer index, with the students and games that it lacks.
  std::string merged_with(std::string_view newer) const;

  std::string data;
  Stamp stamp;
  std::map<std::string, std::string> pages;  ///< By the student's name.
  std::int64_t last_game = 0;
};

}  // namespace ttt::client
