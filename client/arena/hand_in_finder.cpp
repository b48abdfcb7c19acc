#include "client/arena/hand_in_finder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <regex>
#include <set>
#include <tuple>

#include "client/arena/archive.hpp"
#include "client/arena/source.hpp"
#include "common/net/address.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

/// For an archive that the teacher names, which may hold a whole class.
constexpr ArchiveLimits export_limits{.mebibytes = 4096, .entries = 500'000, .depth = 100};

/// Whether `ttt class` keeps the folder. Its students chose their names, so those mean nothing.
bool is_kept_by_a_class(const fs::path& folder) { return is_a_folder(folder / ".class"); }

/// What is left once the folders are taken off that hold nothing but one more. A site's stays on.
fs::path unwrapped(const fs::path& folder) {
  const FilePaths entries = entries_of_a_class(folder);
  const bool is_a_wrapper = entries.size() == 1 && is_a_folder(entries.front()) &&
                            !is_symlink(entries.front()) && !is_kept_by_a_class(folder) &&
                            !is_an_export(folder);
  return is_a_wrapper ? unwrapped(entries.front()) : folder;
}

/// Whether an archive among the hand-ins is an export. A student's own bot_1_2_final.py fits
/// Canvas's pattern, so that has to fit several students, or a file that was unpacked beside it.
bool is_a_stray_export(const fs::path& archive, const fs::path& unpacked) {
  if (!is_an_export(unpacked)) return false;
  std::set<std::string> students;
  for (const auto& upload : uploads_among(entries_of_a_class(unpacked))) {
    if (!upload) continue;
    if (upload->number.empty() || is_a_file(archive.parent_path() / upload->path.filename())) {
      return true;
    }
    students.insert(upload->key);
  }
  return students.size() > 1;
}

/// A class escapes what a folder's name cannot hold, as an address does.
std::string student_of_folder(const fs::path& folder) {
  std::error_code gone;
  const std::string name = own_name_of(folder);
  return is_kept_by_a_class(canonical(folder, gone).parent_path()) ? net::percent_decoded(name)
                                                                   : name;
}

bool cannot_be_read(const fs::path& path) {
  return ::access(path.c_str(), is_a_folder(path) ? R_OK | X_OK : R_OK) != 0 && errno == EACCES;
}

/// Whether a folder holds one bot of several files, and so is not a class's: it has a plain start
/// at its top, and no other program that is a stranger to that one.
bool is_one_students(const HandIn& bot, const std::vector<std::string>& mains) {
  static const std::regex leftover("test|old|backup|copy", std::regex::icase);
  const auto is_plain = [&](const fs::path& name) {
    const fs::path top = *name.begin();
    return top == "src" || is_named_as_a_start(top) || is_named_any(top, mains);
  };
  const auto first = std::ranges::find_if(bot.starts, is_plain);
  if (first == bot.starts.end()) return false;
  if (bot.files.size() == 1) return first->has_parent_path() || is_named_any(*first, mains);
  return std::ranges::all_of(bot.starts, [&](const fs::path& name) {
    return is_plain(name) || std::regex_search(name.string(), leftover) ||
           imports(bot.files.at(name), *first) ||
           std::ranges::any_of(bot.files, [&](const auto& other) {
             return imports(other.second, name) || imports(other.second, *name.begin());
           });
  });
}

/// Canvas numbers every upload, so hw_1_2_ada.py and hw_1_2_lin.py are not from there.
bool only_looks_like_uploads(const std::vector<Upload>& uploads, const HandIn& bot) {
  const auto has_the_first_number = [&](const Upload& upload) {
    return !upload.number.empty() && upload.number == uploads.front().number;
  };
  const auto is_imported = [&](const fs::path& name) {
    return std::ranges::any_of(uploads, [&](const auto& one) { return imports(one.path, name); });
  };
  return std::ranges::all_of(uploads, has_the_first_number) && bot.starts.size() > 1 &&
         !is_named_as_a_start(bot.starts.front()) && std::ranges::none_of(bot.starts, is_imported);
}

}  // namespace

std::vector<HandIn> HandInFinder::find(const FilePaths& paths) {
  FilePaths in_a_row;  // They go together, since one student may have several.
  for (const fs::path& path : paths) {
    if (is_an_archive(path) && is_a_file(path) && !is_shared(path)) {
      if (find_in_named_archive(path, in_a_row, paths.size() == 1)) continue;
    }
    in_a_row.push_back(path);
  }
  find_among(in_a_row, false);
  return std::exchange(found_, {});
}

std::vector<HandIn> HandInFinder::find_one(const fs::path& path) {
  find_in_path(is_a_folder(path) ? path / "" : path, is_a_folder(path));
  return std::exchange(found_, {});
}

std::vector<std::string> HandInFinder::notes() const {
  std::vector<std::string> notes;
  if (!strays_.empty()) {
    notes.push_back(fmt::format("Passed over, as no bot: {}", join_with(strays_, ", ")));
  }
  if (!lacking_main_.empty()) {
    notes.push_back(fmt::format("These have no {}, so --main does not apply to them: {}",
                                join_with(mains_, " or "), join_with(lacking_main_, ", ")));
  }
  if (folders_with_one_bot_ > 1) {
    notes.emplace_back(
        "Bots are named after their files. To name them after their folders, give the one folder "
        "that holds them all.");
  }
  return notes;
}

bool HandInFinder::is_shared(const fs::path& path) const {
  return std::ranges::any_of(shared_, [&](const std::string& shared) {
    std::error_code gone;
    return equivalent(path, shared, gone);
  });
}

std::string HandInFinder::as_known(const fs::path& path) const {
  if (!export_ || !is_within(path, export_->path())) return path;
  return export_name_ / path.lexically_relative(export_->path());
}

/// It is an export, a class's folder or one bot. False if it is to be taken as a student's upload.
/// The paths `before` it are dealt with first, to keep the order.
bool HandInFinder::find_in_named_archive(const fs::path& archive, FilePaths& before,
                                         bool is_alone) {
  const bool is_named_by_a_site = uploads_among({archive}).front().has_value();
  const auto unpacked = std::make_shared<const TemporaryFolder>();
  Unpacker unpacker(export_limits);
  try {
    unpacker.unpack(archive, unpacked->path());
  } catch (const ArchiveError& error) {
    if (!is_alone || is_named_by_a_site) return false;
    throw std::runtime_error(fmt::format("{} {}.", archive.string(), error.what()));
  }
  const fs::path folder = unwrapped(unpacked->path());
  if (!is_an_export(folder) && !is_kept_by_a_class(folder)) {
    const HandIn whole = as_one_hand_in(folder);
    const auto archives =
        std::ranges::count_if(whole.files, [](const auto& file) { return is_packed(file.first); });
    const bool has_several = std::ssize(whole.starts) + archives > 1;
    if (is_named_by_a_site || !has_several || is_one_students(whole, mains_)) return false;
  }
  find_among(std::exchange(before, {}), false);
  export_ = unpacked;
  export_name_ = archive;
  for (const std::string& name : unpacker.left_out()) {
    strays_.push_back(fmt::format("{} in {} (a link, or outside it)", name, archive.string()));
  }
  find_among(entries_of_a_class(folder), true);
  export_.reset();
  return true;
}

/// A student's uploads are one hand-in, in the place of the first of them.
void HandInFinder::find_among(FilePaths paths, bool is_in_a_class) {
  std::erase_if(paths, [this](const fs::path& path) { return is_shared(path); });
  std::vector<std::optional<Upload>> uploads = uploads_among(paths);
  const auto student_of = [](const Upload& one) {
    return std::tuple(one.site, one.key, one.student);
  };
  std::map<std::tuple<const Site*, std::string, std::string>, std::vector<Upload>> by_student;
  for (std::size_t at = 0; at < paths.size(); ++at) {
    if (uploads[at] && is_a_folder(paths[at]) && is_kept_by_a_class(paths[at] / "..")) {
      uploads[at].reset();
    }
    if (uploads[at]) by_student[student_of(*uploads[at])].push_back(*uploads[at]);
  }
  for (std::size_t at = 0; at < paths.size(); ++at) {
    if (!uploads[at]) {
      find_in_path(paths[at], is_in_a_class);
    } else if (const auto own = by_student.extract(student_of(*uploads[at]))) {
      find_in_uploads(own.mapped(), is_in_a_class);
    }
  }
}

void HandInFinder::find_in_path(const fs::path& path, bool is_in_a_class) {
  const bool is_named_as_a_program = !is_in_a_class && !path.has_extension() && is_executable(path);
  if (is_in_a_class && is_symlink(path)) {  // It may have come out of a student's archive.
    strays_.push_back(as_known(path) + " (a link)");
  } else if (cannot_be_read(path) && (is_a_folder(path) || is_a_source(path))) {
    enter({.name = is_a_folder(path) ? student_of_folder(path) : path.stem().string(),
           .origin = path,
           .obstacles = {printable(as_known(path)) + " cannot be read."}});
  } else if (is_a_folder(path)) {
    find_in_folder(path, is_in_a_class);
  } else if (is_a_file(path) && (is_packed(path) || is_a_notebook(path))) {
    HandIn bot{.name = name_without_ending(path), .kind = HandIn::Kind::uploads, .origin = path};
    bot.add_part(path.filename(), canonical(path));
    bot.open_archives();
    if (is_in_a_class && !bot.unpacked.empty() &&
        is_a_stray_export(path, unwrapped(bot.unpacked.front()->path()))) {
      strays_.push_back(as_known(path) + " (a course site's export: name it by itself)");
      return;
    }
    bot.find_starts(mains_);
    enter(bot);
  } else if (is_a_file(path) &&
             (is_a_source(path) || is_named_as_a_program || is_a_program(path))) {
    enter({.name = path.stem(),
           .kind = is_in_a_class ? HandIn::Kind::loose : HandIn::Kind::named,
           .origin = path,
           .files = {{path.filename(), canonical(path)}},
           .starts = {path.filename()}});
  } else {
    strays_.push_back(as_known(path));
  }
}

HandIn HandInFinder::as_one_hand_in(const fs::path& folder) const {
  HandIn bot{.name = student_of_folder(folder), .origin = folder};
  bot.add_part("", folder);
  bot.find_starts(mains_);
  return bot;
}

void HandInFinder::find_in_folder(const fs::path& folder, bool is_in_a_class) {
  const bool is_a_students = is_kept_by_a_class(folder / "..");
  if (!is_in_a_class && !is_a_students) {
    if (const fs::path inner = unwrapped(folder);
        is_kept_by_a_class(inner) || is_an_export(inner)) {
      find_among(entries_of_a_class(inner), true);
      return;
    }
  }
  if (is_in_a_class && !is_a_students && is_a_tools_folder(folder)) {
    strays_.push_back(as_known(folder / ""));
    return;
  }
  HandIn bot = as_one_hand_in(folder);
  if (is_in_a_class || is_a_students || is_one_students(bot, mains_)) {
    bot.open_archives();
    if (!bot.unpacked.empty()) bot.find_starts(mains_);
    enter(bot);
    return;
  }
  const std::size_t before = found_.size();
  find_among(entries_of_a_class(folder), true);
  if (found_.size() == before + 1 && found_.back().is_one_file()) ++folders_with_one_bot_;
}

/// Takes the latest attempt, and in it the latest upload of each file, under its own name.
void HandInFinder::find_in_uploads(std::vector<Upload> uploads, bool is_in_a_class) {
  std::ranges::sort(uploads, {}, [](const Upload& upload) {  // A longer number is a greater one.
    return std::tuple(upload.attempt, upload.number.size(), upload.number, upload.file.size(),
                      upload.file);
  });
  const Upload last = uploads.back();
  const bool has_earlier_attempts = std::erase_if(uploads, [&](const Upload& upload) {
                                      return upload.attempt < last.attempt;
                                    }) > 0;
  const Upload& first = uploads.front();
  const bool has_a_folder = first.file.empty() && is_a_folder(first.path);
  HandIn bot{.name = last.student,
             .kind = has_a_folder ? HandIn::Kind::folder : HandIn::Kind::uploads,
             .origin = has_a_folder ? first.path : last.path,
             .site = last.site,
             .id = printable(last.id),
             .key = printable(last.key),
             .is_id_a_guess = last.is_id_a_guess,
             .is_late = last.is_late};
  for (const Upload& upload : uploads) {
    if (upload.file.empty() && !is_a_folder(upload.path)) continue;
    if (cannot_be_read(upload.path)) {
      bot.obstacles.push_back(printable(own_name_of(upload.path)) + " cannot be read.");
      continue;
    }
    const std::string name = upload.first_name();
    bot.add_part(name, upload.path);
    // The student may have chosen such a name as weights-2.txt.
    if (!is_a_source(name) && !is_packed(name) && !is_a_notebook(name) && name != upload.file) {
      bot.add_part(upload.file, upload.path);
    }
  }
  bot.find_starts(mains_);
  if (only_looks_like_uploads(uploads, bot)) {
    for (const Upload& upload : uploads) find_in_path(upload.path, is_in_a_class);
    return;
  }
  bot.open_archives();
  if (!bot.unpacked.empty()) bot.find_starts(mains_);
  if (bot.starts.empty() && has_earlier_attempts) {
    bot.remarks.emplace_back("Only the latest attempt counts, and there is an earlier one.");
  }
  enter(bot);
}

void HandInFinder::enter(HandIn bot) {
  bot.place = as_known(bot.origin);
  if (export_) bot.unpacked.push_back(export_);
  if (!mains_.empty() && !bot.is_one_file() && !bot.starts.empty() &&
      !is_named_any(bot.origin / bot.starts.front(), mains_)) {
    lacking_main_.push_back(bot.name);
  }
  found_.push_back(std::move(bot));
}

}  // namespace ttt::client
