#include "client/arena/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <regex>

#include "client/arena/archive.hpp"
#include "client/arena/encoding.hpp"
#include "client/arena/hand_in.hpp"
#include "client/arena/source.hpp"
#include "common/game/typing.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// The more particular patterns come first, and win a tie.
constexpr std::array<Site, 5> sites{{
    // Homework_3_alovelace_attempt_2026-12-09-23-41-10_bot.py. The id has the title in it, so far.
    {"Blackboard",
     R"((.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt))",
     {.id = 1, .attempt = 2, .file = 3},
     "Username"},
    // Ada Lovelace_4801_assignsubmission_file_bot.py, or a folder without "bot.py".
    {"Moodle",
     R"((.+?)_(\d+)_assignsubmission_(?:file(?:_|$))?(.*))",
     {.student = 1, .id = 2, .file = 3},
     "Identifier",
     "Participant"},
    // 61200-338812 - Ada Lovelace - Dec 9, 2026 903 AM - bot.py, or a folder without " - bot.py".
    {"Brightspace",
     R"((\d+)-\d+ - (.+?) - ([^-]+ \d{4} \d\d?[:_.]?\d\d(?:[^-]{0,3}[AP]M)?)(?: - (.+))?)",
     {.student = 2, .id = 1, .attempt = 3, .file = 4}},
    // LATE_anon_x7Kp2_9001_bot.py
    {"Canvas, anonymous",
     R"((LATE_)?(anon_([a-z\d]+))_(?:(\d+)_|(?=(?:text|link)\.html$))(.+))",
     {.student = 2, .id = 3, .late = 1, .number = 4, .file = 5}},
    // lovelaceada_LATE_101_9001_bot.py, but not a name that ends in a date: ada_2026_12_09.py.
    {"Canvas",
     R"((.+?)_(LATE_)?(?!(?:\d{4}|\d\d?)_\d\d?_\d+\.)(\d+)_)"
     R"((?:(\d+)_|(?=(?:text|link)\.html$))(.+))",
     {.student = 1, .id = 3, .late = 2, .number = 4, .file = 5},
     "ID"},
}};

const Site* const blackboard = &sites.front();

/// Makes "Dec 9, 2026 903 PM" and "9 December 2026 2103" sort by time. Other text stays.
std::string sortable_time(const std::string& time) {
  static const std::regex form(
      R"(\D*(\d\d?)\D.*?(\d{4}) (\d\d?)[:_.]?(\d\d)(?:[^-]{0,3}([ap])m)?)");
  static const std::array<std::string_view, 12> months{"jan", "feb", "mar", "apr", "may", "jun",
                                                       "jul", "aug", "sep", "oct", "nov", "dec"};
  const std::string text = lowercase(time);
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return time;
  const auto is_named = [&](auto month) { return text.find(month) != std::string::npos; };
  int hour = std::stoi(parts[3]);
  if (parts[5].matched) hour = hour % 12 + (parts[5] == "p" ? 12 : 0);
  return fmt::format("{}-{:02}-{:0>2}-{:02}-{}", parts.str(2),
                     std::ranges::find_if(months, is_named) - months.begin() + 1, parts.str(1),
                     hour, parts.str(4));
}

/// What the path would be under each pattern that fits it.
std::vector<Upload> readings_of(const fs::path& path) {
  static const auto patterns = [] {
    std::vector<std::regex> compiled;
    compiled.reserve(sites.size());
    for (const Site& site : sites) compiled.emplace_back(site.pattern, std::regex::icase);
    return compiled;
  }();
  const std::string name = own_name_of(path);
  std::error_code gone;
  const fs::file_status status = symlink_status(path, gone);
  std::vector<Upload> readings;
  for (std::size_t at = 0; at < sites.size(); ++at) {
    const Site::Groups& groups = sites[at].groups;
    // Canvas makes no folders, and its pattern is loose enough to fit one of the teacher's.
    const bool may_be = is_regular_file(status) || (is_directory(status) && groups.number == 0);
    std::smatch parts;
    if (!may_be || !std::regex_match(name, parts, patterns[at])) continue;
    const auto part = [&](int group) { return group > 0 ? parts.str(group) : ""; };
    if (part(groups.file) == "." || part(groups.file) == "..") continue;
    readings.push_back({.site = &sites[at],
                        .path = path,
                        .student = part(groups.student),
                        .id = part(groups.id),
                        .key = part(groups.id),
                        .is_late = !part(groups.late).empty(),
                        .attempt = sortable_time(part(groups.attempt)),
                        .number = part(groups.number),
                        .file = part(groups.file)});
  }
  return readings;
}

/// Each title that a key of Blackboard's could have, the shortest first, with its last "_".
std::vector<std::string> possible_titles_of(const std::string& key) {
  std::vector<std::string> titles;
  for (std::size_t at = 0; (at = key.find('_', at + 1)) < key.size() - 1;) {
    titles.push_back(key.substr(0, at + 1));
  }
  return titles;
}

/// With nothing else to go by, a title is all that the keys share that begin with the same word.
std::map<std::string, std::string> guess_usernames(const std::set<std::string>& keys) {
  std::map<std::string, int> sharing;
  for (const std::string& key : keys) {
    for (const std::string& title : possible_titles_of(key)) ++sharing[title];
  }
  std::map<std::string, std::string> usernames;
  std::map<std::string, int> uses;
  for (const std::string& key : keys) {
    const std::vector<std::string> titles = possible_titles_of(key);
    usernames[key] = key;
    for (const std::string& title : titles) {
      if (sharing[title] == sharing[titles.front()]) usernames[key] = key.substr(title.size());
    }
    ++uses[usernames[key]];
  }
  for (auto& [key, username] : usernames) {
    if (uses[username] > 1) username = key;
  }
  return usernames;
}

/// Parts each of Blackboard's "Title_USERNAME", though both may hold "_". An attempt's receipt
/// begins "Name: Ada Lovelace (USERNAME)", and so shows the title of those who have none.
void name_blackboards_students(const std::vector<Upload*>& uploads) {
  static const std::regex receipt(R"([^:]*:\s*(.+?)\s*\(([^()]+)\))");
  std::map<std::string, std::pair<std::string, std::string>> named;
  std::set<std::string, std::greater<>> titles;  // Of two that fit a key, the longer comes first.
  for (const Upload* upload : uploads) {
    if (!upload->file.empty()) continue;
    const std::string& key = upload->key;
    const std::string line = as_utf8(first_line_of(upload->path), "CP1252");
    std::smatch parts;
    if (std::regex_match(line, parts, receipt) &&
        lowercase(key).ends_with('_' + lowercase(parts.str(2)))) {
      named[key] = {parts[1], parts[2]};
      titles.insert(key.substr(0, key.size() - parts.str(2).size()));
    }
  }
  std::set<std::string> unknown;
  for (const Upload* upload : uploads) {
    const std::string& key = upload->key;
    const auto title =
        std::ranges::find_if(titles, [&](auto& one) { return key.starts_with(one); });
    if (title == titles.end()) {
      unknown.insert(key);
    } else {
      named.try_emplace(key, key.substr(title->size()), key.substr(title->size()));
    }
  }
  for (const auto& [key, username] : guess_usernames(unknown)) named[key] = {username, username};
  for (Upload* upload : uploads) {
    std::tie(upload->student, upload->id) = named.at(upload->key);
    upload->is_id_a_guess = unknown.contains(upload->key);
  }
}

bool could_be_a_hand_in(const fs::path& path) {
  return is_a_folder(path) || is_a_source(path) || is_packed(path) || is_a_notebook(path) ||
         is_a_program(path);
}

}  // namespace

const Site* site_named(std::string_view name) {
  const auto* const site = std::ranges::find(sites, name, &Site::name);
  return site == sites.end() ? nullptr : site;
}

std::string Upload::first_name() const {
  static const std::regex form(
      R"((.+?)(?:-\d+|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}| ?\(\d+\))*((?:\.tar)?\.[^.]*)?)");
  std::smatch parts;
  if (number.empty() || !std::regex_match(file, parts, form)) return file;
  return parts.str(1) + parts.str(2);
}

std::vector<std::optional<Upload>> uploads_among(const FilePaths& paths) {
  std::vector<std::vector<Upload>> readings;
  std::map<const Site*, int> fits;
  for (const fs::path& path : paths) {
    for (const Upload& reading : readings.emplace_back(readings_of(path))) ++fits[reading.site];
  }
  std::vector<std::optional<Upload>> uploads(paths.size());
  std::vector<Upload*> from_blackboard;
  for (std::size_t at = 0; at < paths.size(); ++at) {
    if (readings[at].empty()) continue;
    uploads[at] = std::ranges::max(readings[at], {}, [&](auto& one) { return fits[one.site]; });
    if (uploads[at]->site == blackboard) from_blackboard.push_back(&*uploads[at]);
  }
  name_blackboards_students(from_blackboard);
  return uploads;
}

std::map<std::string, std::string> usernames_in(const std::set<std::string>& keys,
                                                const std::set<std::string>& usernames) {
  std::set<std::string> shown;
  std::map<std::string, std::string> found;
  for (const std::string& key : keys) {
    for (const std::string& title : possible_titles_of(key)) {
      if (usernames.contains(lowercase(key.substr(title.size())))) shown.insert(title);
    }
  }
  // The shortest title counts, or a k_smith who is not among them would be taken for smith.
  for (const std::string& key : keys) {
    for (const std::string& title : possible_titles_of(key)) {
      if (shown.contains(title)) found.try_emplace(key, key.substr(title.size()));
    }
  }
  return found;
}

FilePaths entries_of_a_class(const fs::path& folder) {
  // What macOS, Vim and the arena keep beside a file, under its name.
  static const std::regex companion(R"(^\._|\.(sw[op]|ttt)$)");
  FilePaths paths = entries_of(folder);
  std::erase_if(paths, [](const fs::path& path) {
    return is_hidden(path) &&
           (std::regex_search(path.filename().string(), companion) || readings_of(path).empty());
  });
  return paths;
}

bool is_an_export(const fs::path& folder) {
  FilePaths others = entries_of_a_class(folder);
  std::erase(others, folder / "index.html");  // Brightspace adds one.
  const std::size_t named =
      std::erase_if(others, [](const auto& path) { return !readings_of(path).empty(); });
  return named > others.size() || (named > 0 && std::ranges::none_of(others, could_be_a_hand_in));
}

}  // namespace ttt::client
