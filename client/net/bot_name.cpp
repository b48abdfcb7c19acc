#include "client/net/bot_name.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <functional>

#include "client/net/queries.hpp"

namespace ttt::client {

BotName::BotName(Connection& connection) : connection_(connection), stem_(connection.name()) {
  const std::string given = await_welcome(connection_).name;
  if (connection_.has_key() && !claim(given)) take_next();
}

bool BotName::take_next() {
  constexpr int max_number = 1000;
  while (++number_ <= max_number) {
    const std::string name = fmt::format("{} {}", stem_, number_);
    if (!claim(name)) continue;
    if (!ask<protocol::Welcome>(connection_, protocol::Rename{name}).wanted) return true;
  }
  return false;
}

/// Where no file can be made, every name is taken to be free.
bool BotName::claim(const std::string& name) try {
  const std::size_t hash = std::hash<std::string>()(connection_.welcome().server_id + name);
  const std::filesystem::path folder = state_folder() / "bots";
  make_private_folder(folder);
  lock_ = Descriptor(::open((folder / std::to_string(hash)).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC,
                            S_IRUSR | S_IWUSR));
  return !lock_.is_open() || try_lock(lock_);
} catch (const std::filesystem::filesystem_error&) {
  return true;
}

}  // namespace ttt::client
