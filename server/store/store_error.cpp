#include "server/store/store_error.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "common/text/unicode.hpp"

namespace ttt::server {
namespace {

StoreError explain(const std::filesystem::path& path, const SQLite::Exception& error) {
  const auto because = [&](std::string_view fault) {
    return fmt::format("{} ({})", fault, printable(error.what()));
  };
  switch (error.getErrorCode()) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return {path, because("cannot be read or written"),
              "All that players were sent is safe in it. Free some space or mend the disk, and "
              "start the server again."};
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
      return {path, because("cannot be written"),
              "Check that you may write to it, to its folder, and to any -wal and -shm beside it."};
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      return {path, "is locked by another program", "Close that program, and try again."};
    case SQLITE_NOMEM:
      return {path, "cannot be used, as the server is out of memory",
              "All that players were sent is safe in it. Free some memory, and try again."};
    default:
      return StoreError::damaged(path, error.what());
  }
}

}  // namespace

StoreError::StoreError(const std::filesystem::path& path, std::string_view fault,
                       std::string_view advice)
    : runtime_error(
          fmt::format("The database {} {}. {}", printable(path.string()), fault, advice)) {}

StoreError::StoreError(const std::filesystem::path& path, const SQLite::Exception& error)
    : StoreError(explain(path, error)) {}

StoreError StoreError::damaged(const std::filesystem::path& path, std::string_view detail) {
  return {path, fmt::format("is damaged ({})", printable(detail)),
          "Restore a backup, or move it away to start afresh."};
}

}  // namespace ttt::server
