#include "client/arena/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "client/sandbox/files.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error) {
  std::string_view advice = "give another path";
  if (error == ENOSPC || error == EDQUOT) advice = "the disk is full, so free some space on it";
  if (error == ENOENT) advice = "make its folder, or give another path";
  throw std::runtime_error(
      fmt::format("Cannot write {} ({}); {}.", path.string(), std::strerror(error), advice));
}

std::string as_csv_field(const std::string& text) {
  std::string field;
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field.find_first_of("\",;\r\n") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)),
      file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (!file_.is_open()) fail_to_write(path_, errno);
}

bool OutputFile::holds_something() const {
  struct stat status{};
  return ::fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

void OutputFile::write(std::string_view text) {
  write_unsynced(text);
  if (!sync_file(file_)) fail_to_write(path_, errno);
  if (is_a_file(path_)) sync_folder_of(path_);
}

void OutputFile::write_unsynced(std::string_view text) {
  if (!std::exchange(is_emptied_, true) && holds_something() && ::ftruncate(file_.get(), 0) != 0) {
    fail_to_write(path_, errno);
  }
  if (!write_whole(file_.get(), text)) fail_to_write(path_, errno);
}

void make_output_folder(const std::filesystem::path& folder) try {
  make_folder(folder);
} catch (const std::filesystem::filesystem_error& error) {
  fail_to_write(folder, error.code().value());
}

void replace_output_file(const std::filesystem::path& path, std::string_view text) {
  std::error_code ignored;
  const std::filesystem::path target = is_a_file(path) ? canonical(path) : path;
  const std::filesystem::path next = target.parent_path() / (".ttt-" + random_token());
  try {
    OutputFile file(next);
    if (is_a_file(target)) permissions(next, status(target).permissions(), ignored);
    file.write(text);
    move_output_file(next, target);
  } catch (const std::runtime_error&) {
    const int error = errno;
    remove(next, ignored);
    fail_to_write(path, error);
  }
}

void move_output_file(const std::filesystem::path& from, const std::filesystem::path& to) try {
  rename(from, to);
  sync_folder_of(to);
} catch (const std::filesystem::filesystem_error& error) {
  fail_to_write(to, error.code().value());
}

/// A spreadsheet would run "=1+1", and turn "007" or "1/2" into something else. It takes a leading
/// apostrophe to mean text.
std::string as_csv_text(const std::string& text) {
  const bool is_formula = text.find_first_of("=+-@") == 0;
  const bool is_number = text.find_first_of("0123456789") != std::string::npos &&
                         text.find_first_not_of("0123456789.,-/:%eE ") == std::string::npos &&
                         text.find_first_of("eE") != 0;
  return is_formula || is_number ? "'" + text : text;
}

std::string as_csv(std::vector<Row> rows) {
  std::string text;
  for (Row& row : rows) {
    row.front() = as_csv_text(row.front());
    std::ranges::transform(row, row.begin(), as_csv_field);
    text += join_with(row, ",") + '\n';
  }
  // Without a byte-order mark, Excel reads anything but ASCII in the wrong encoding.
  return std::ranges::all_of(text, is_ascii) ? text : "\xEF\xBB\xBF" + text;
}

}  // namespace ttt::client
