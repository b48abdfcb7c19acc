#include "common/system/environment.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

namespace ttt {

namespace fs = std::filesystem;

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

void make_private_folder(const fs::path& folder) {
  if (folder.empty() || fs::exists(folder)) return;
  make_private_folder(folder.parent_path());
  if (fs::create_directory(folder)) fs::permissions(folder, fs::perms::owner_all);
}

std::string client_command() { return environment("TTT_COMMAND").value_or("ttt"); }

std::string random_token() {
  std::array<std::uint64_t, 2> bits{};
  if (::getentropy(bits.data(), sizeof bits) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot get random bytes");
  }
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

}  // namespace ttt
