#include "client/arena/hand_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <regex>
#include <utility>

#include "client/arena/archive.hpp"
#include "client/arena/sha256.hpp"
#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

constexpr int max_folder_depth = 10;
constexpr int max_archive_depth = 4;
constexpr std::size_t most_to_name = 5;

/// Whether it is a link that leads out of the folder, and so for a hand-in nowhere.
bool leads_out_of(const fs::path& folder, const fs::path& path) {
  std::error_code broken;
  return is_symlink(symlink_status(path, broken)) &&
         (read_symlink(path).is_absolute() ||
          !is_within(canonical(path, broken), canonical(folder)));
}

/// The files that a folder within `top` shows, by their names in `top`.
void list_files(const fs::path& top, const fs::path& folder, int depth, NamedFiles& files) {
  for (const fs::path& path : visible_entries_of(folder)) {
    if (leads_out_of(top, path)) continue;
    if (is_a_file(path)) {
      files[path.lexically_relative(top)] = path;
    } else if (is_a_folder(path) && !is_symlink(path) && depth > 0 && !is_a_tools_folder(path)) {
      list_files(top, path, depth - 1, files);
    }
  }
}

/// "a, b, c, d, e and 3 more"
std::string first_few_of(std::vector<std::string> names) {
  if (names.size() <= most_to_name) return printable(join_with(names, ", "));
  const std::size_t more = names.size() - most_to_name;
  names.resize(most_to_name);
  return fmt::format("{} and {} more", printable(join_with(names, ", ")), more);
}

/// Opens the archives of one hand-in, and those in them, within one set of limits.
class ArchiveOpener {
 public:
  explicit ArchiveOpener(HandIn& hand_in) : hand_in_(&hand_in) {}

  void open_all(const NamedFiles& files, int depth) {
    for (const auto& [name, file] : files) {
      if (is_a_notebook(name)) {
        complain(name, "is a notebook, which is not run: it has to be saved as a .py file");
      } else if (is_packed(name) && !is_an_archive(name)) {
        complain(name, "is not opened: only zip and tar archives are");
      } else if (is_packed(name) && depth == max_archive_depth) {
        complain(name, fmt::format("lies in archives more than {} deep", max_archive_depth));
      } else if (is_packed(name)) {
        open(name, file, depth);
      }
    }
  }

  const std::vector<std::string>& left_out() const { return unpacker_.left_out(); }

 private:
  void open(const fs::path& name, const fs::path& file, int depth) try {
    const auto folder = std::make_shared<const TemporaryFolder>();
    unpacker_.unpack(file, folder->path());
    hand_in_->unpacked.push_back(folder);
    if (hand_in_->packed.empty()) hand_in_->packed = hand_in_->files;
    fs::path part;
    if (hand_in_->files.size() == 1) {
      hand_in_->parts.clear();
      hand_in_->files.clear();
    } else {  // The archive stays, since a bot may read it.
      part = name.parent_path() / name_without_ending(name);
      while (is_taken(part)) part += "_unpacked";
    }
    HandIn inside;
    inside.add_part(part, folder->path());
    hand_in_->parts.merge(inside.parts);
    hand_in_->files.insert(inside.files.begin(), inside.files.end());
    open_all(inside.files, depth + 1);
  } catch (const ArchiveError& error) {
    complain(name, error.what());
  }

  bool is_taken(const fs::path& part) const {
    const auto next = hand_in_->files.lower_bound(part);
    return hand_in_->parts.contains(part) ||
           (next != hand_in_->files.end() && is_within(next->first, part));
  }

  void complain(const fs::path& name, std::string_view cause) {
    if (hand_in_->obstacles.size() == most_to_name) return;
    hand_in_->obstacles.push_back(printable(fmt::format("{} {}.", name.string(), cause)));
  }

  HandIn* hand_in_;
  Unpacker unpacker_;
};

/// Whether the file's path ends in these parts, in any letter case.
bool is_named(const fs::path& file, const std::string& name) {
  const fs::path parts = fs::path(trim(name)).lexically_normal().relative_path();
  return fold_case('/' + file.string()).ends_with(fold_case('/' + parts.string()));
}

enum class NameRank : std::uint8_t { run, makefile, bot_or_main, other };

NameRank rank_of_name(const fs::path& file) {
  const std::string stem = lowercase(file.stem().string());
  if (file.filename() == "run") return NameRank::run;
  if (is_a_makefile(file)) return NameRank::makefile;
  return stem == "bot" || stem == "main" || stem == "__main__" ? NameRank::bot_or_main
                                                               : NameRank::other;
}

/// The files that could start a program, in order. A file that `mains` name is the only one, but
/// for a Makefile, which may know how to build it.
FilePaths starts_of(const HandIn& bot, const std::vector<std::string>& mains) {
  const auto those = [&](const auto& test) {
    FilePaths names;
    for (const auto& [name, file] : bot.files) {
      if (test(name, file)) names.push_back(name);
    }
    std::ranges::sort(names, {}, order_of_trial);
    return names;
  };
  for (const std::string& main : mains) {
    const FilePaths named = those([&](auto& name, auto& file) {
      return is_named(bot.origin / name, main) && (is_a_source(name) || is_executable(file));
    });
    if (named.empty()) continue;
    FilePaths starts =
        those([&](auto& name, auto&) { return is_a_makefile(name) && is_c_or_cpp(named.front()); });
    starts.insert(starts.begin(), named.front());
    return starts;
  }
  const FilePaths sources = those([](auto& name, auto&) { return is_a_source(name); });
  const FilePaths starts = those([&](const fs::path& name, const fs::path& file) {
    if (needs_compiling(name)) return outline_of(read_source(file)).has_main;
    if (is_a_source(name)) return name.stem() != "__init__";
    if (is_a_makefile(name)) return std::ranges::any_of(sources, is_c_or_cpp);
    if (name.filename() == "run") return is_executable(file);
    return is_a_program(file) && (sources.empty() || !is_a_binary(file));
  });
  // With no start, something was still handed in: let the compiler say what it lacks.
  return starts.empty() ? sources : starts;
}

}  // namespace

std::tuple<std::ptrdiff_t, int, std::size_t, bool, std::string> order_of_trial(
    const fs::path& name) {
  const NameRank rank = rank_of_name(name);
  return {std::ranges::distance(name), static_cast<int>(rank), name.stem().native().size(),
          *name.begin() != "src", name};
}

bool is_a_makefile(const fs::path& file) {
  return lowercase(file.filename().string()) == "makefile" || file.filename() == "GNUmakefile";
}

bool is_named_as_a_test(const fs::path& file) {
  static const std::regex word("(^|[^A-Za-z])([Tt]est(s|er)?|conftest|spec)([^a-z]|$)|Tests?$");
  return std::regex_search(file.stem().string(), word);
}

bool is_a_notebook(const fs::path& file) {
  return lowercase(file.extension().string()) == ".ipynb";
}

bool is_named_as_a_start(const fs::path& file) { return rank_of_name(file) != NameRank::other; }

bool is_named_any(const fs::path& file, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const auto& name) { return is_named(file, name); });
}

bool is_a_tools_folder(const fs::path& folder) {
  const fs::path name = folder.filename();
  return name == "node_modules" || name == "CMakeFiles" || name == "__pycache__" ||
         is_a_file(folder / "pyvenv.cfg");
}

void HandIn::add_part(const fs::path& part, const fs::path& source) {
  parts[part] = source;
  if (!is_a_folder(source)) {
    if (!is_hidden(part)) files[part] = source;
    return;
  }
  NamedFiles inside;
  list_files(source, source, max_folder_depth, inside);
  for (const auto& [own, file] : inside) files[part / own] = file;
}

void HandIn::open_archives() {
  ArchiveOpener opener(*this);
  opener.open_all(NamedFiles(files), 0);
  if (opener.left_out().empty()) return;
  remarks.push_back(fmt::format("Not unpacked, as links or as names that lead outside: {}.",
                                first_few_of(opener.left_out())));
}

void HandIn::find_starts(const std::vector<std::string>& mains) {
  starts = starts_of(*this, mains);
}

std::string HandIn::file_name() const {
  if (starts.empty()) return "";
  const bool is_an_upload = kind == Kind::uploads && parts.contains(starts.front());
  return printable((is_an_upload ? start_file().filename() : starts.front()).string());
}

std::string HandIn::why_no_bot() const {
  if (!obstacles.empty()) return join_with(obstacles, " ");
  std::vector<std::string> names;
  for (const fs::path& own : packed | std::views::keys) {
    if (!files.contains(own)) names.push_back(own);
  }
  for (const fs::path& own : files | std::views::keys) names.push_back(own);
  if (names.empty()) return "The hand-in holds no file.";
  return fmt::format("The hand-in holds no program that can be run, only {}.", first_few_of(names));
}

std::string HandIn::hash() const {
  const NamedFiles& handed_in = as_handed_in();
  if (handed_in.size() == 1) return sha256_of_file(handed_in.begin()->second);
  std::string list;
  for (const auto& [own, file] : handed_in) {
    list += fmt::format("{}  {}\n", sha256_of_file(file), own.string());
  }
  return sha256_of(list);
}

}  // namespace ttt::client
