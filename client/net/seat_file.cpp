#include "client/net/seat_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <system_error>
#include <tuple>
#include <vector>

#include "common/protocol/codec.hpp"
#include "common/system/environment.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

// A line each: this heading, the owner's four fields, the token, and a join that states the match.
constexpr std::string_view heading = "ttt seat 1";
constexpr std::chrono::days time_to_keep{30};

struct Saved {
  fs::path path;
  fs::file_time_type written;
  SeatOwner owner;
  std::string token;
  protocol::Join match;
};

std::optional<Saved> read_seat(const fs::path& path) {
  std::error_code vanished;
  Saved saved{.path = path, .written = fs::last_write_time(path, vanished)};
  std::string first_line;
  std::string join;
  std::ifstream file(path);
  for (std::string* line : {&first_line, &saved.owner.server_id, &saved.owner.name,
                            &saved.owner.command, &saved.owner.terminal, &saved.token, &join}) {
    std::getline(file, *line);
  }
  const auto decoded = protocol::decode_request(join);
  const auto* match = std::get_if<protocol::Join>(std::get_if<protocol::Request>(&decoded));
  if (first_line != heading || !match || !match->room) return std::nullopt;
  saved.match = *match;
  return saved;
}

bool suits(const Saved& saved, const SeatOwner& owner, const protocol::Join& wanted) {
  // A host never takes a guest's seat. A guest may take a host's: ttt-server can open host-PORT.db.
  const bool is_a_guests = owner.command == "host" && saved.owner.command != "host";
  return !is_a_guests && saved.owner.server_id == owner.server_id &&
         saved.owner.name == owner.name &&
         (!wanted.room || fold_case(*wanted.room) == fold_case(*saved.match.room)) &&
         !protocol::Settings::from(saved.match).conflict_with(wanted);
}

std::optional<Descriptor> lock_existing(const fs::path& path) {
  Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  return file.is_open() && try_lock(file) ? std::optional(std::move(file)) : std::nullopt;
}

}  // namespace

SeatFile::SeatFile(fs::path path, Descriptor lock, std::string token)
    : path_(std::move(path)), lock_(std::move(lock)), token_(std::move(token)) {}

SeatFile SeatFile::create(const fs::path& folder, const SeatOwner& owner, const std::string& token,
                          const protocol::State& state) {
  protocol::Join match = state.settings.as_join(state.room);
  if (!state.variant()) match.variant.reset();  // It could not be read back.
  const std::string text =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", heading, owner.server_id, owner.name, owner.command,
                  owner.terminal, token, protocol::encode_request(match));

  make_private_folder(folder);
  fs::path path = folder / random_token().substr(0, 16);
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  // It is locked before it has anything in it that another client would want.
  if (!file.is_open() || !try_lock(file) ||
      ::write(file.get(), text.data(), text.size()) != std::ssize(text)) {
    throw std::system_error(errno, std::generic_category());
  }
  return {std::move(path), std::move(file), token};
}

std::optional<SeatFile> SeatFile::claim(const fs::path& folder, const SeatOwner& owner,
                                        const protocol::Join& wanted) {
  std::vector<Saved> seats;
  std::error_code ignored;  // No folder is no seats.
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    auto saved = read_seat(entry.path());
    if (!saved) continue;
    if (suits(*saved, owner, wanted)) {
      seats.push_back(std::move(*saved));
    } else if (saved->written + time_to_keep < fs::file_time_type::clock::now() &&
               lock_existing(saved->path)) {
      fs::remove(saved->path, ignored);
    }
  }
  std::ranges::sort(seats, std::greater(), [&](const Saved& saved) {
    return std::tuple(saved.owner.command == owner.command, saved.owner.terminal == owner.terminal,
                      saved.written);
  });
  for (const Saved& saved : seats) {
    if (auto lock = lock_existing(saved.path)) {
      return SeatFile(saved.path, std::move(*lock), saved.token);
    }
  }
  return std::nullopt;
}

void SeatFile::remove() const {
  std::error_code ignored;  // A file left behind holds a token that the server will refuse.
  fs::remove(path_, ignored);
}

}  // namespace ttt::client
