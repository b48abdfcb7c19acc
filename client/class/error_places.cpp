#include "client/class/error_places.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <string>

#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::work::ErrorPlace;

constexpr std::size_t most_places = 10;

/// Takes the mark and the number after it from the front of the text, if both are there.
std::optional<int> take_number_after(std::string_view mark, std::string_view& text) {
  if (!text.starts_with(mark)) return std::nullopt;
  int number = 0;
  const char* end = std::from_chars(text.begin() + mark.size(), text.end(), number).ptr;
  if (number <= 0) return std::nullopt;
  text = {end, text.end()};
  return number;
}

/// Reads `NAME:12:5: error: MESSAGE`, `at f (NAME:12:5)` or `File "NAME", line 12`.
std::optional<ErrorPlace> place_in(std::string_view line, const std::string& name) {
  const std::size_t at = line.find(name);
  if (at == std::string_view::npos || (at > 0 && !contains("/\"( ", line.substr(at - 1, 1)))) {
    return std::nullopt;
  }
  // Python's own random.py is not the student's.
  if (contains(line.substr(0, at), "/lib/python")) return std::nullopt;
  std::string_view rest = line.substr(at + name.size());
  auto number = take_number_after("\", line ", rest);
  if (!number) number = take_number_after(":", rest);
  if (!number) return std::nullopt;
  ErrorPlace place{.line = *number, .column = take_number_after(":", rest)};
  for (const std::string_view start : {": error: ", ": fatal error: "}) {
    if (rest.starts_with(start)) place.message = rest.substr(start.size());
  }
  const bool is_a_remark = rest.starts_with(": warning: ") || rest.starts_with(": note: ") ||
                           trim(line).starts_with("In file included");
  return is_a_remark ? std::nullopt : std::optional(place);
}

std::optional<ErrorPlace> place_in(std::string_view line, const FilePaths& files) {
  // A tool may have run in a folder further down, and a Java file is built under its class's name.
  for (const bool has_folders : {true, false}) {
    for (const auto& file : files) {
      auto place = place_in(line, (has_folders ? file : file.filename()).string());
      if (!place) continue;
      place->file = file;
      return place;
    }
  }
  if (files.size() != 1 || language_of(files.front()) != Language::java) return std::nullopt;
  const std::size_t end = line.find(".java:");
  if (end == std::string_view::npos || contains(line, "at java.")) return std::nullopt;
  auto place = place_in(line.substr(end), std::string(".java"));
  if (place) place->file = files.front();
  return place;
}

/// The last line that names an exception, such as "ValueError: no moves".
std::string exception_in(const std::vector<std::string>& lines) {
  for (const std::string& line : lines | std::views::reverse) {
    if (line.starts_with(' ')) continue;
    if (contains(line, "Error") || contains(line, "Exception")) return line;
  }
  return "";
}

}  // namespace

std::vector<ErrorPlace> error_places(std::string_view errors, const FilePaths& files) {
  const std::vector<std::string> lines = split_at(errors, '\n');
  FilePaths sources = files;
  std::erase_if(sources, [](const auto& file) { return !is_a_source(file) && !is_a_header(file); });
  // Or bot.py would be found in lib/bot.py.
  std::ranges::sort(sources, std::greater(), [](const auto& file) { return file.native().size(); });

  std::vector<ErrorPlace> places;
  for (const std::string& line : lines) {
    auto place = place_in(line, sources);
    if (!place) continue;
    if (place->message.empty()) place->message = exception_in(lines);
    if (place->message.empty()) place->message = trim(line);
    // Python lists the innermost call last, and the others list it first.
    places.insert(trim(line).starts_with("File \"") ? places.begin() : places.end(), *place);
  }
  std::vector<ErrorPlace> distinct;
  for (const ErrorPlace& place : places) {
    const auto is_there = [&](const ErrorPlace& other) {
      return other.file == place.file && other.line == place.line;
    };
    if (distinct.size() < most_places && std::ranges::none_of(distinct, is_there)) {
      distinct.push_back(place);
    }
  }
  return distinct;
}

}  // namespace ttt::client
