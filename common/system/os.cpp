#include "common/system/os.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

namespace ttt {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on(const fs::path& folder, const char* what) {
  throw fs::filesystem_error(what, folder, std::error_code(errno, std::generic_category()));
}

void make_folder_with_mode(const fs::path& folder, mode_t mode) {
  if (folder.empty() || fs::is_directory(folder)) return;
  make_folder_with_mode(folder.parent_path(), mode);
  if (::mkdir(folder.c_str(), mode) == 0) {
    sync_folder_of(folder);
  } else if (errno != EEXIST || !fs::is_directory(folder)) {
    if (errno == EEXIST) errno = ENOTDIR;
    fail_on(folder, "Cannot make the folder");
  }
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot make a pipe");
  }
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

void make_non_blocking(const Descriptor& descriptor) {
  ::fcntl(descriptor.get(), F_SETFL, ::fcntl(descriptor.get(), F_GETFL) | O_NONBLOCK);
}

std::string read_some(int descriptor) {
  std::array<char, 4096> buffer{};
  ssize_t size = 0;
  do {
    size = ::read(descriptor, buffer.data(), buffer.size());
  } while (size < 0 && errno == EINTR);
  return {buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

bool write_whole(int descriptor, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t written = ::write(descriptor, text.data(), text.size()); written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // Another program has made the shared terminal non-blocking.
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool sync_file(const Descriptor& file) { return ::fsync(file.get()) == 0 || errno == EINVAL; }

void sync_folder_of(const fs::path& path) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  const Descriptor opened(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // A folder that may be written but not listed, such as a drop box, cannot be opened to sync it.
  if (!opened.is_open() && errno == EACCES) return;
  if (!opened.is_open() || !sync_file(opened)) fail_on(folder, "Cannot write the folder to disk");
}

bool try_lock(const Descriptor& file) {
  struct flock claim{};
  claim.l_type = F_WRLCK;
  claim.l_len = 1;
  return ::fcntl(file.get(), F_OFD_SETLK, &claim) == 0;
}

void open_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);  // The lowest free number.
  }
}

std::size_t raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (!value || *value == '\0') return std::nullopt;
  return value;
}

fs::path state_folder() {
  const auto state = environment("XDG_STATE_HOME");
  if (state && fs::path(*state).is_absolute()) return fs::path(*state) / "ttt";
  auto home = environment("HOME");
  if (const passwd* user = home ? nullptr : ::getpwuid(::getuid())) home = user->pw_dir;
  return fs::path(home.value_or(".")) / ".local/state/ttt";
}

void make_folder(const fs::path& folder) { make_folder_with_mode(folder, ACCESSPERMS); }

void make_private_folder(const fs::path& folder) { make_folder_with_mode(folder, S_IRWXU); }

std::string client_command() { return environment("TTT_COMMAND").value_or("ttt"); }

std::string random_token() {
  std::array<std::uint64_t, 2> bits{};
  if (::getentropy(bits.data(), sizeof bits) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot get random bytes");
  }
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

}  // namespace ttt
