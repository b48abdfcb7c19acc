#include "client/commands/playing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "client/plain/plain.hpp"
#include "client/screen/screen.hpp"
#include "common/system/os.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

std::filesystem::path seat_folder() { return state_folder() / "seats"; }

/// It exists once this user has been told how a move in Ultimate picks the next board.
std::filesystem::path ultimate_marker() { return state_folder() / "ultimate-explained"; }

bool is_new_to_ultimate() try {
  return !std::filesystem::exists(ultimate_marker());
} catch (const std::runtime_error&) {
  return true;
}

void note_ultimate_was_explained() try {
  make_private_folder(state_folder());
  const std::ofstream marker(ultimate_marker());
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is explained again.
}

Unfinished unfinished_at(const SavedSeat& seat) {
  const std::string variant = protocol::Settings::from(seat.join).variant;
  const std::string& name = seat.owner.name;
  // The room's name picks the seat. Naming it to the server would turn a quick match into a room.
  protocol::Join join = seat.join;
  if (join.computer || (join.room && join.room->starts_with("quick-"))) join.room.reset();

  if (seat.owner.command == "host") {
    return {fmt::format("The match of {} that {} was hosting", variant, name),
            [settings = HostSettings{.name = name,
                                     .join = join,
                                     .port = net::Address::parse(seat.address).port,
                                     .server_options = seat.server_options}](Console& console) {
              return host_match(console, settings);
            }};
  }
  const net::Address server = net::Address::parse(seat.address);
  return {
      fmt::format("{}'s match of {} {}at {}", name, variant,
                  join.computer ? "against the computer " : "", server.shortest()),
      [server, name, join](Console& console) { return join_match(console, server, name, join); }};
}

}  // namespace

std::filesystem::path local_match_folder() { return state_folder() / "local"; }

std::string player_name(const std::optional<std::string>& typed) {
  if (typed) return *typed;
  const std::string user = printable(environment("USER").value_or("Guest"));
  return std::string(first_characters(user, protocol::max_name_characters));
}

RemoteOptions seat_at(const net::Address& server, const std::string& name,
                      const protocol::Join& join, std::string command) {
  const char* terminal = ::ttyname(STDIN_FILENO);
  return {
      .server = server,
      .owner = {.name = name, .command = std::move(command), .terminal = terminal ? terminal : ""},
      .join = join,
      .seat_folder = seat_folder()};
}

bool has_saved_seat(const std::string& server_id, const std::string& name,
                    const protocol::Join& join) {
  return SeatFile::claim(seat_folder(), {.server_id = server_id, .name = name, .command = "join"},
                         join)
      .has_value();
}

bool has_saved_seat(const net::Address& server, const std::string& name) {
  return std::ranges::any_of(SeatFile::list(seat_folder()), [&](const SavedSeat& seat) {
    return seat.owner.name == name && (seat.address.empty() || seat.address == server.with_port());
  });
}

Sitting sit_at(Table& table, Console& console, Invitation invitation) {
  Session session(
      table, console.style, std::move(invitation),
      {.is_person = console.input.is_terminal(), .is_new_to_ultimate = is_new_to_ultimate()});
  if (console.uses_screen()) {
    screen::play(console.loop, session);
  } else {
    plain::play(console.loop, session, console.input);
  }
  if (session.has_explained_boards()) note_ultimate_was_explained();
  if (session.ended() && session.ended()->failure) {
    throw std::runtime_error(*session.ended()->failure);
  }
  const auto& state = session.view().state;
  return {.view = session.view(),
          .seat = session.seat(),
          .stepped_away = !session.ended() && !session.is_leaving() && state && state->players.o};
}

void print_notes(Console& console, const Parting& parting) {
  std::vector<plain::Text> lines;
  lines.reserve(parting.notes.size());
  for (const std::string& note : parting.notes) {
    lines.push_back({.is_error = true, .text = note + '\n'});
  }
  plain::print(console.loop, lines);
}

std::vector<Unfinished> unfinished_matches() {
  std::vector<Unfinished> matches;
  if (const auto saved = claim_saved_match(local_match_folder())) {
    const LocalMatch& match = saved->match;
    matches.push_back({printable(fmt::format("{} against {} at {}, on this machine", match.names.x,
                                             match.names.o, match.variant->name)),
                       [](Console& console) { return continue_locally(console, {}); }});
  }
  for (const SavedSeat& seat : SeatFile::list(seat_folder())) {
    try {
      matches.push_back(unfinished_at(seat));
    } catch (const std::invalid_argument&) {
      continue;  // Release 1 saved no address. Running its command again still resumes the seat.
    }
  }
  return matches;
}

}  // namespace ttt::client
