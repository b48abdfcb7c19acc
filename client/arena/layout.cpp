#include "client/arena/layout.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "client/arena/source.hpp"
#include "common/game/typing.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

// What names say.

using WordSet = std::set<std::string, std::less<>>;

const WordSet test_words{"test",      "tests",    "tester", "testing", "unittest",
                         "unittests", "conftest", "spec",   "specs",   "testcases"};
const WordSet old_words{"old",   "older",    "backup", "backups",  "bak",      "copy",
                        "orig",  "original", "prev",   "previous", "archive",  "archived",
                        "draft", "drafts",   "unused", "outdated", "obsolete", "deprecated"};
const WordSet version_words{"v", "version", "final", "new", "fixed", "of"};
const WordSet usual_starts{"main",  "bot", "mybot", "player", "agent",     "solution", "app",
                           "index", "run", "start", "play",   "tictactoe", "ttt"};

/// In lower case, and without digits: "BotTest_2" has "bot" and "test".
std::vector<std::string> words_in_name(const std::string& name) {
  std::string spaced;
  unsigned char before = 0;
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && std::islower(before) != 0) spaced += ' ';
    spaced += std::isalpha(c) != 0 || c >= 0x80 ? static_cast<char>(c) : ' ';
    before = c;
  }
  spaced = lowercase(spaced);
  const auto words = split_words(spaced);
  return {words.begin(), words.end()};
}

/// The stem in lower case, with no punctuation.
std::string bare_stem(const fs::path& file) {
  std::string stem = lowercase(file.stem().string());
  std::erase_if(stem, [](char c) { return is_ascii(c) && !is_letter_or_digit(c); });
  return stem;
}

/// The word without a label that is joined to one of the stems, as in "testbot". That the rest
/// must be a stem spares "fastest" and "gold". Gives "" for the label alone.
std::string without_label(const std::string& word, const WordSet& labels, const WordSet& stems) {
  if (labels.contains(word)) return "";
  for (std::size_t size = 1; size < word.size(); ++size) {
    std::string front = word.substr(0, size);
    std::string back = word.substr(size);
    if (labels.contains(front) && stems.contains(back)) return back;
    if (labels.contains(back) && stems.contains(front)) return front;
  }
  return word;
}

bool has_label(const fs::path& name, const WordSet& labels, const WordSet& stems) {
  return std::ranges::any_of(words_in_name(name), [&](const std::string& word) {
    return without_label(word, labels, stems) != word;
  });
}

/// What all the versions of a file share: "Copy of zero (2).c" and "zero_v3.c" give "zero".
std::string name_of_original(const fs::path& file, const WordSet& stems) {
  std::string name;
  for (const std::string& word : words_in_name(file.stem())) {
    if (!version_words.contains(word)) name += without_label(word, old_words, stems);
  }
  return name;
}

bool has_usual_name(const fs::path& file) {
  return usual_starts.contains(bare_stem(file)) && language_of(file) != Language::shell;
}

std::ptrdiff_t depth_of(const fs::path& path) { return std::ranges::distance(path); }

// The files.

/// A folder that a tool filled with code which is not the student's.
bool is_generated(const fs::path& folder) {
  const fs::path name = folder.filename();
  return name == "node_modules" || name == "CMakeFiles" || is_a_file(folder / "pyvenv.cfg");
}

void collect_files(const fs::path& folder, int depth, FilePaths& files) {
  for (const fs::path& path : visible_in(folder)) {
    if (is_a_file(path)) {
      files.push_back(path);
    } else if (fs::is_directory(fs::symlink_status(path)) && depth > 0 && !is_generated(path)) {
      collect_files(path, depth - 1, files);
    }
  }
}

FilePaths those_that(const std::function<bool(const fs::path&)>& test, FilePaths paths) {
  std::erase_if(paths, [&](const fs::path& path) { return !test(path); });
  return paths;
}

/// One of a student's sources, and what it seems to be among the others.
struct StudentSource : SourceHabits {
  fs::path path;
  std::string original;
  bool seems_a_test = false;
  bool seems_old = false;
  bool is_ruled_out = false;  ///< It is surely a test, or an old copy.
  bool is_imported = false;

  bool is_suspect() const { return seems_a_test || seems_old; }
  bool is_version_of(const StudentSource& other) const {
    return original == other.original && language_of(path) == language_of(other.path);
  }

  /// A bot may well be called test.py, but then it acts as one.
  bool acts_as_a_bot() const { return reads_input && !uses_test_library && !starts_programs; }

  /// An imported script starts nothing, unless it can also be run as a bot by itself.
  bool can_start() const {
    if (needs_compiling(path)) return has_main;
    return path.stem() != "__init__" && (!is_imported || (has_main && reads_input));
  }
};

using StudentSources = std::vector<StudentSource>;

/// The deepest folder that holds them all. Its name says nothing about any one of them.
fs::path folder_around(const FilePaths& sorted) {
  const fs::path first = sorted.front().parent_path();
  const auto end = std::ranges::mismatch(first, sorted.back()).in1;
  fs::path folder;
  for (auto part = first.begin(); part != end; ++part) folder /= *part;
  return folder;
}

/// Rules out the sources in a folder such as old/, and the likes of bot_old.py beside bot.py.
void rule_out_copies_and_tests(StudentSources& sources, const fs::path& top) {
  const bool has_others = !std::ranges::all_of(sources, &StudentSource::is_suspect);
  const bool has_usual_start = std::ranges::any_of(
      sources, [](const auto& other) { return !other.is_suspect() && has_usual_name(other.path); });
  for (StudentSource& source : sources) {
    const auto is_its_original = [&](const StudentSource& other) {
      return !other.seems_old && source.is_version_of(other);
    };
    const bool is_put_away =
        has_others && has_label(source.path.parent_path().lexically_relative(top), old_words, {});
    source.is_ruled_out = is_put_away ||
                          (source.seems_old && std::ranges::any_of(sources, is_its_original)) ||
                          (source.seems_a_test && (has_usual_start || !source.acts_as_a_bot()));
  }
}

StudentSources read_sources(const FilePaths& paths) {
  if (paths.empty()) return {};
  const fs::path top = folder_around(paths);
  WordSet stems{"run", "my", "bot"};
  for (const fs::path& path : paths) stems.insert(bare_stem(path));

  StudentSources sources;
  std::set<std::pair<std::optional<Language>, std::string>> imported;
  for (const fs::path& path : paths) {
    StudentSource source{habits_of(path), path, name_of_original(path, stems)};
    const fs::path name = path.lexically_relative(top);
    source.seems_old = has_label(name, old_words, stems);
    source.seems_a_test =
        has_label(name, test_words, stems) ||
        (source.uses_test_library && !source.reads_input && !has_usual_name(path));
    source.loads.erase(path.stem());
    for (const std::string& word : source.loads) {
      if (!source.is_suspect()) imported.emplace(language_of(path), word);
    }
    sources.push_back(std::move(source));
  }
  for (StudentSource& source : sources) {
    source.is_imported = imported.contains({language_of(source.path), source.path.stem()});
  }
  rule_out_copies_and_tests(sources, top);
  return sources;
}

/// Whether it reads turns, or hands the work to another source that does.
bool takes_turns(const StudentSource& source, const StudentSources& all) {
  const auto language = language_of(source.path);
  if (language == Language::shell && usual_starts.contains(bare_stem(source.path))) return true;
  const auto is_a_helper = [&](const StudentSource& other) {
    return !other.is_suspect() && language_of(other.path) == language &&
           (needs_compiling(other.path) ? !other.has_main : other.is_imported);
  };
  const auto is_used = [&](const StudentSource& other) {
    return needs_compiling(source.path) || source.loads.contains(other.path.stem()) ||
           source.loads.contains(other.path.parent_path().filename());
  };
  return source.reads_input ||
         (std::ranges::any_of(all,
                              [&](auto& other) { return is_a_helper(other) && is_used(other); }) &&
          std::ranges::any_of(
              all, [&](auto& other) { return is_a_helper(other) && other.reads_input; }));
}

/// The greater, the likelier that the bot starts here. Each sign outweighs all those after it.
auto likelihood_of(const StudentSource& source, const StudentSources& all) {
  const bool is_usual = has_usual_name(source.path);
  const bool loads_a_whole_bot = std::ranges::any_of(all, [&](const StudentSource& other) {
    return other.is_imported && other.can_start() && source.loads.contains(other.path.stem());
  });
  const bool only_checks =
      (source.asserts || loads_a_whole_bot) && !source.reads_input && !is_usual;
  return std::tuple(takes_turns(source, all), !source.is_suspect(), !only_checks,
                    -depth_of(source.path), is_usual, !source.is_imported,
                    language_of(source.path) != Language::shell);
}

void choose_among_sources(const StudentSources& all, Layout& layout) {
  StudentSources starts = all;
  std::erase_if(starts, std::mem_fn(&StudentSource::is_ruled_out));
  // If none can start, something was still handed in: let the compiler say what it lacks.
  if (std::ranges::any_of(starts, &StudentSource::can_start)) {
    std::erase_if(starts, std::not_fn(&StudentSource::can_start));
  }
  if (starts.empty()) return;
  std::multimap<decltype(likelihood_of(all[0], all)), const StudentSource*, std::greater<>> ranked;
  for (const StudentSource& source : starts) ranked.emplace(likelihood_of(source, all), &source);

  const auto& [likelihood, best] = *ranked.begin();
  if (ranked.count(likelihood) == 1) layout.start = best->path;
  for (const auto& [lesser, other] : ranked) {
    const bool is_a_rival = best->is_suspect() || !other->is_suspect();
    if (is_a_rival && other->path != layout.start) layout.rivals.push_back(other->path);
  }
  layout.is_guess = best->is_suspect() || !layout.rivals.empty();
}

/// Of files that have an equal claim, the one nearest to the top.
void choose_shallowest(const FilePaths& files, Layout& layout) {
  if (files.empty()) return;
  const fs::path& best = *std::ranges::min_element(files, {}, depth_of);
  if (std::ranges::count(files, depth_of(best), depth_of) == 1) layout.start = best;
  layout.rivals = those_that([&](const auto& file) { return file != layout.start; }, files);
  layout.is_guess = !layout.rivals.empty();
}

/// Sorts the sources, other than the start, into helpers and spares.
void find_helpers(const StudentSources& all, Layout& layout) {
  const auto distance = [&](const StudentSource& source) {
    return std::tuple(source.is_suspect(), depth_of(source.path.lexically_relative(layout.start)),
                      source.path.native().size(), source.path);
  };
  for (const StudentSource& source : all) {
    if (source.path == layout.start || (source.seems_old && source.is_ruled_out)) continue;
    const auto displaces_it = [&](const StudentSource& other) {
      return source.is_version_of(other) && distance(other) < distance(source);
    };
    const bool is_sure = !source.is_suspect() &&
                         !(needs_compiling(source.path) && source.has_main) &&
                         language_of(source.path) == language_of(layout.start) &&
                         std::ranges::none_of(all, displaces_it);
    // Only in Java may a second main be part of a program.
    if (is_sure) {
      layout.helpers.push_back(source.path);
    } else if (needs_compiling(source.path) && !source.uses_test_library &&
               (!source.has_main || language_of(source.path) == Language::java)) {
      layout.spares.push_back(source.path);
    }
  }
}

}  // namespace

Layout layout_of(const fs::path& folder, const std::vector<std::string>& mains) {
  constexpr int max_folder_depth = 10;
  FilePaths files;
  collect_files(folder, max_folder_depth, files);
  const StudentSources sources = read_sources(those_that(is_a_source, files));
  // Of the files that pass a test, those in folders such as old/ count only if there is no other.
  const auto is_current = [&](const fs::path& file) {
    const fs::path within = file.parent_path().lexically_relative(folder);
    return !has_label(within, old_words, {}) && !has_label(within, test_words, {});
  };
  const auto current = [&](const std::function<bool(const fs::path&)>& test) {
    const FilePaths passed = those_that(test, files);
    return std::ranges::any_of(passed, is_current) ? those_that(is_current, passed) : passed;
  };

  Layout layout{.headers = current(is_a_header)};
  const auto is_open = [&] { return layout.start.empty() && layout.rivals.empty(); };
  for (const std::string& main : mains) {
    const auto is_that = [&](const fs::path& file) {
      return is_named(file, main) && (is_a_source(file) || is_executable(file));
    };
    if (is_open()) choose_shallowest(current(is_that), layout);
  }
  const auto is_a_run = [&](const fs::path& file) {
    return file.filename() == "run" && is_executable(file) && (is_current(file) || sources.empty());
  };
  if (is_open()) choose_shallowest(current(is_a_run), layout);
  if (is_open()) choose_among_sources(sources, layout);
  if (is_open() && sources.empty()) choose_shallowest(current(is_a_program), layout);
  find_helpers(sources, layout);
  return layout;
}

bool is_one_students(const fs::path& folder, const std::vector<std::string>& mains) {
  const auto is_a_main = [&](const fs::path& path) {
    return std::ranges::any_of(mains, [&](const auto& main) { return is_named(path, main); });
  };
  const auto leads_to_a_start = [&](const fs::path& path) {
    return path.filename() == "src" || (is_a_source(path) && has_usual_name(path)) ||
           is_a_main(path);
  };
  const auto is_a_leftover = [](const fs::path& path) {
    return has_label(path.stem(), old_words, {}) || has_label(path.stem(), test_words, {});
  };
  const FilePaths inside = visible_in(folder);
  if (std::ranges::none_of(inside, leads_to_a_start)) return false;
  const Layout layout = layout_of(folder, mains);
  // Classmates do not import each other.
  const auto goes_with_the_start = [&](const fs::path& rival) {
    return habits_of(rival).loads.contains(layout.start.stem()) ||
           habits_of(layout.start).loads.contains(rival.stem());
  };
  return !layout.start.empty() && std::ranges::all_of(layout.rivals, goes_with_the_start) &&
         leads_to_a_start(*layout.start.lexically_relative(folder).begin()) &&
         (is_a_main(layout.start) || !layout.helpers.empty() || !layout.headers.empty() ||
          std::ranges::any_of(inside, is_a_leftover));
}

bool is_named(const fs::path& file, const std::string& name) {
  const fs::path parts = fs::path(trim(name)).lexically_normal().relative_path();
  return fold_case('/' + file.string()).ends_with(fold_case('/' + parts.string()));
}

bool is_a_loose_test(const fs::path& file) {
  return is_a_source(file) && read_sources({file}).front().is_ruled_out;
}

bool is_executable(const fs::path& file) { return ::access(file.c_str(), X_OK) == 0; }

bool is_a_program(const fs::path& file) {
  const std::string line = is_executable(file) ? first_line_of(file) : "";
  return line.starts_with("#!") || line.starts_with("\177ELF");
}

FilePaths visible_in(const fs::path& folder) {
  FilePaths paths(fs::directory_iterator(folder), {});
  std::erase_if(paths, [](const fs::path& path) {
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
  });
  std::ranges::sort(paths);
  return paths;
}

}  // namespace ttt::client
