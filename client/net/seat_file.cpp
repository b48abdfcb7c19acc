#include "client/net/seat_file.hpp"

#include <algorithm>
#include <map>

#include "client/net/server_key.hpp"
#include "common/game/typing.hpp"
#include "common/protocol/codec.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

// After the heading, a line each: the owner's four fields, the token, and a join that states the
// match. Release 1 reads and writes no more. Then the server's address, the computer's level, the
// person's side against it, and a host's server options. A new name follows the owner's after a
// tab, and the grace follows the address likewise.
constexpr std::string_view seat_heading = "ttt seat 1";
constexpr std::size_t fixed_seat_lines = 9;

std::vector<std::string> lines_of(const SavedSeat& seat) {
  protocol::Join join = seat.join;
  const auto computer = std::exchange(join.computer, std::nullopt);
  const auto mark = std::exchange(join.mark, std::nullopt);
  if (join.variant && !find_variant(*join.variant)) join.variant.reset();  // It would not decode.
  std::vector<std::string> lines{
      seat.owner.server,
      seat.owner.name + (seat.new_name.empty() ? "" : '\t' + seat.new_name),
      seat.owner.command,
      seat.owner.terminal,
      seat.token,
      std::string(trim(protocol::encode_request(join))),
      seat.address + (seat.grace ? '\t' + std::to_string(*seat.grace) : ""),
      std::string(computer ? name_of(*computer) : ""),
      std::string(mark ? name_of(*mark) : "")};
  lines.insert(lines.end(), seat.server_options.begin(), seat.server_options.end());
  return lines;
}

std::optional<SavedSeat> seat_in(std::vector<std::string> lines) {
  lines.resize(std::max(lines.size(), fixed_seat_lines));
  const auto decoded = protocol::decode_request(lines[5]);
  const auto* join = std::get_if<protocol::Join>(std::get_if<protocol::Request>(&decoded));
  if (!join) return std::nullopt;
  std::vector<std::string> names = split_at(lines[1], '\t');
  names.resize(2);
  std::vector<std::string> server = split_at(lines[6], '\t');
  server.resize(2);
  SavedSeat seat{
      .owner = {.server = lines[0], .name = names[0], .command = lines[2], .terminal = lines[3]},
      .token = lines[4],
      .join = *join,
      .address = server[0],
      .server_options = {lines.begin() + fixed_seat_lines, lines.end()},
      .new_name = names[1],
      .grace = parse_int(server[1])};
  seat.join.computer = engine::level_named(lines[7]);
  if (lines[8] == name_of(Mark::O)) seat.join.mark = Mark::O;
  return seat;
}

bool suits(const SavedSeat& seat, const SeatOwner& owner, const protocol::Join& wanted) {
  if (wanted.token && wanted.token != seat.token) return false;
  // A host never takes a guest's seat. A guest may take a host's: ttt-server can open host-PORT.db.
  const bool is_a_guests = owner.command == "host" && seat.owner.command != "host";
  const bool same_opponent =
      wanted.room ? seat.join.room && name_key(*wanted.room) == name_key(*seat.join.room)
                  : wanted.computer == seat.join.computer &&
                        wanted.mark.value_or(Mark::X) == seat.join.mark.value_or(Mark::X);
  const bool same_name =
      seat.owner.name == owner.name || (!seat.new_name.empty() && seat.new_name == owner.name);
  return !is_a_guests && same_opponent && is_same_server(seat.owner.server, owner.server) &&
         same_name && !protocol::Settings::from(seat.join).conflict_with(wanted);
}

}  // namespace

std::optional<std::chrono::milliseconds> SavedSeat::time_left() const {
  const auto away = std::chrono::floor<std::chrono::milliseconds>(
      std::filesystem::file_time_type::clock::now() - last_held);
  const std::chrono::milliseconds allowed = std::chrono::seconds(grace.value_or(0));
  if (!grace || away >= allowed) return std::nullopt;
  return std::min(allowed - away, allowed);  // The machine's clock may have been set back.
}

SeatFile::SeatFile(const std::filesystem::path& folder, const SavedSeat& seat) : file_(folder) {
  update(seat);
}

void SeatFile::update(const SavedSeat& seat) {
  seat_ = seat;
  file_.write(seat_heading, lines_of(seat));
}

std::optional<SeatFile> SeatFile::claim(const std::filesystem::path& folder, const SeatOwner& owner,
                                        const protocol::Join& wanted) {
  // By how unlike the owner they are. Equal ones stay as they were read: the newest first.
  std::multimap<std::pair<bool, bool>, std::pair<SavedSeat, std::filesystem::path>> seats;
  for (const SavedText& saved : read_saved(folder, seat_heading)) {
    if (const auto seat = seat_in(saved.lines); seat && suits(*seat, owner, wanted)) {
      const SeatOwner& saver = seat->owner;
      seats.emplace(std::pair(saver.command != owner.command, saver.terminal != owner.terminal),
                    std::pair(*seat, saved.path));
    } else {
      remove_if_forgotten(saved);
    }
  }
  for (const auto& [unlikeness, found] : seats) {
    if (auto file = SavedFile::claim(found.second)) return SeatFile(std::move(*file), found.first);
  }
  return std::nullopt;
}

std::vector<SavedSeat> SeatFile::list(const std::filesystem::path& folder) {
  std::vector<SavedSeat> seats;
  for (const SavedText& saved : read_saved(folder, seat_heading)) {
    auto seat = seat_in(saved.lines);
    if (!seat || !SavedFile::claim(saved.path)) continue;
    seat->last_held = saved.written;
    seats.push_back(std::move(*seat));
  }
  return seats;
}

}  // namespace ttt::client
