#include "client/lobby/matches.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "client/play/narration.hpp"
#include "common/net/lan.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

// A seat on a server.

std::string join_command(const net::Address& server) {
  return fmt::format("{} join {}", client_command(), server.shortest());
}

/// Options for a seat that is kept from one run to the next. `command` is "host" or "join".
RemoteOptions seat_at(const Connection& connection, const protocol::Join& join,
                      const std::string& command, bool afresh) {
  const char* terminal = ::ttyname(STDIN_FILENO);
  const SeatOwner owner{
      .name = connection.name(), .command = command, .terminal = terminal ? terminal : ""};
  return {.seat = {.owner = owner, .join = join, .address = connection.server().with_port()},
          .seat_folder = seat_folder(),
          .afresh = afresh};
}

std::string how_long_seat_is_kept(const SessionEnd& end) {
  if (end.view.is_practice) {
    return "Your seat is kept for an hour: run the same command again to carry on.";
  }
  const protocol::State& state = *end.view.state;
  const Mark rival = opponent(end.view.me());
  std::string time = end.seat.grace ? count_of(*end.seat.grace, "second") : "a while";
  if (!state.players[rival]->online) {
    time = fmt::format("an hour, or, once {} is back, for {}", who(state, rival), time);
  }
  const bool clock_runs = state.settings.clock && end.view.would_lose_by_leaving();
  return fmt::format("Your seat is kept for {}: run the same command again to carry on.{}", time,
                     clock_runs ? " The move clock does not wait." : "");
}

Item unfinished_at(Console& console, const SavedSeat& seat) {
  const std::string& name = seat.new_name.empty() ? seat.owner.name : seat.new_name;
  const net::Address server = net::Address::parse(seat.address);
  const std::string variant = protocol::Settings::from(seat.join).variant;
  std::string which = seat.join.room ? ", in room " + *seat.join.room : "";
  if (seat.join.computer) which = ", against " + engine::player_name_of(*seat.join.computer);
  // The token picks the seat. Naming a quick match's room to the server would make a room of it.
  protocol::Join join = seat.join;
  join.token = seat.token;
  if (join.computer || seat.is_quick()) join.room.reset();

  if (seat.owner.command == "host") {
    const HostSettings settings{name, join, server.port, seat.server_options};
    return {.cells = {fmt::format("The match of {} that {} was hosting{}", variant, name, which)},
            .action = [&console, settings] { host_match(console, settings); }};
  }
  return {
      .cells = {fmt::format("{}'s match of {} at {}{}", name, variant, server.shortest(), which)},
      .action = [&console, server, name, join] { join_match(console, server, name, join); }};
}

// Hosting.

using protocol::hosted::Others;
using protocol::hosted::Started;

/// "1 other match in play and 2 players waiting", or nothing if there is nobody.
std::string describe(const Others& others) {
  std::vector<std::string> parts;
  if (others.playing > 0) parts.push_back(count_of(others.playing, "other match") + " in play");
  if (others.waiting > 0) parts.push_back(count_of(others.waiting, "player") + " waiting");
  return join_with(parts, " and ");
}

bool agrees_to_keep_serving(Console& console, const std::string& others) {
  while (true) {
    console.print(fmt::format("Your server has {}. Keep serving them? (Y/N) ", others));
    const auto line = console.input.await(console.loop);
    if (!line || word_in(*line) == Word::quit) return false;
    if (const auto answer = line->empty() ? true : answer_in(*line)) return *answer;
  }
}

void serve_until_stopped(Console& console, HostedServer& server, NameClaims& claims,
                         const Invitation& invitation) {
  std::string text = "Still serving. Type quit, or press Ctrl-C, to stop. The way in is:\n";
  for (const std::string& command : invitation.commands) text += fmt::format("  {}\n", command);
  if (invitation.page) text += fmt::format("  {}\n", invitation.page->link());
  console.print(text);

  LineInput& input = console.input;
  std::optional<NameClaims::Claim> shown;
  while (!console.loop.is_interrupted()) {
    if (const auto& failure = server.failure()) throw std::runtime_error(*failure);
    if (shown != claims.current()) {
      shown = claims.current();
      if (shown) console.print(claim_question(*shown) + '\n');
    } else if (const auto line = input.next()) {
      if (word_in(*line) == Word::quit) return;
      if (word_in(*line) == Word::give) console.print(claims.give() + '\n');
      if (word_in(*line) == Word::ignore) console.print(claims.ignore() + '\n');
    } else if (input.has_ended() && input.is_terminal()) {
      return;
    } else {
      console.loop.wait(
          {.readable = input.descriptor(), .deadline = Clock::now() + std::chrono::seconds(1)});
    }
  }
}

// At this keyboard.

std::filesystem::path local_match_folder() { return state_folder() / "local"; }

/// The match is saved after each change, so that it outlasts any kind of interruption.
void play_saving(Console& console, const LocalMatch& match, const ComputerOptions& computer,
                 std::optional<SavedFile> file) {
  std::string fault;
  LocalTable table(console.loop, match, computer, [&](const LocalMatch& changed) {
    if (!file && changed.progress == Progress()) return;
    try {
      if (!file) file.emplace(local_match_folder());
      save(changed, *file);
      fault.clear();
    } catch (const std::runtime_error& error) {
      fault = error.what();
    }
  });
  if (!console.play(table).is_unfinished) {
    if (file) file->remove();
  } else if (!fault.empty()) {
    console.add_note(fmt::format("Your game could not be saved ({}).", fault));
  } else if (file) {
    console.add_note(fmt::format("Your game is kept: run \"{} local --continue\" to carry on.",
                                 client_command()));
  }
}

}  // namespace

std::vector<std::string> server_options_for(const HostSettings& settings) {
  std::vector<std::string> options = settings.server_options;
  const auto lacks = [&](std::string_view name) {
    return std::ranges::none_of(options,
                                [&](const auto& given) { return given.starts_with(name); });
  };
  if (lacks("--port=")) options.push_back(fmt::format("--port={}", settings.port));
  if (lacks("--db=")) options.push_back("--db=" + host_database(settings.port).string());
  return options;
}

Invitation invitation_to(const Started& server, const protocol::Join& join) {
  Invitation invitation{
      .warnings = server.warnings, .names_room = join.room.has_value(), .from_host = true};
  for (const std::string& host : server.addresses) {
    const net::Address address{.host = host, .port = server.port};
    invitation.commands.push_back(join_command(address));
    if (server.serves_page && !invitation.page) invitation.page = address;
  }
  if (!invitation.page) return invitation;
  if (const auto name = net::local_name_at(invitation.page->host)) {
    invitation.page_by_name = {.host = *name, .port = server.port};
  }
  if (const auto warning = net::port_warning(server.port)) invitation.warnings.push_back(*warning);
  return invitation;
}

std::unique_ptr<NameClaims> claims_on(Loop& loop, HostedServer& server) {
  return std::make_unique<NameClaims>(
      loop, [&server] { return server.claims(); },
      [&server](const NameClaims::Claim& claim) { server.give_name(claim); });
}

void host_match(Console& console, const HostSettings& settings) {
  const std::vector<std::string> server_options = server_options_for(settings);
  HostedServer server(console.loop, server_options);
  const Started& started = server.started();
  const Invitation invitation = invitation_to(started, settings.join);

  Connection connection(console.loop, {.host = started.own_address, .port = started.port},
                        settings.name);
  RemoteOptions options = seat_at(connection, settings.join, "host", settings.afresh);
  options.seat.server_options = server_options;
  options.server_is_gone = [&] { return server.failure(); };
  auto table = open_remote_table(connection, std::move(options));
  const auto claims = claims_on(console.loop, server);
  const SessionEnd end = console.play(*table, invitation, claims.get());
  table.reset();

  const auto others = [&] { return describe(server.others(end.seat.token.value_or(""))); };
  if (!console.loop.is_interrupted() && !end.is_unfinished) {
    const std::string present = console.input.is_terminal() ? others() : "";
    if (settings.keep_serving || (!present.empty() && agrees_to_keep_serving(console, present))) {
      serve_until_stopped(console, server, *claims, invitation);
    }
  }

  const std::string cut_off = others();
  server.stop();  // Before the connection closes, or the guest would see a forfeit coming.
  if (!cut_off.empty()) {
    console.add_note(
        fmt::format("Warning: your server has stopped with {}. Nothing is lost: run "
                    "this command again, and they carry on.",
                    cut_off));
  }
  if (end.is_unfinished) {
    console.add_note(
        "Your seat is kept for as long as your server is stopped: run the same "
        "command again to carry on.");
  }
}

void join_match(Console& console, const net::Address& server, const std::string& name,
                const protocol::Join& join, bool afresh) {
  Invitation invitation;
  if (join.room || join.is_private) {
    const net::Address shown = net::address_for_others(server);
    invitation = {.commands = {join_command(shown)}, .page = shown, .names_room = true};
  }
  Connection connection(console.loop, server, name);
  const SessionEnd end = console.play(
      *open_remote_table(connection, seat_at(connection, join, "join", afresh)), invitation);
  if (end.is_unfinished) console.add_note(how_long_seat_is_kept(end));
}

void watch_match(Console& console, const net::Address& server, const std::string& name,
                 const std::optional<std::string>& room, bool follows_room) {
  // A projector that only watches must not keep its user's name from them.
  Connection connection(console.loop, server, name, /*holds_name=*/false);
  console.play(*open_spectator_table(connection, room, follows_room));
}

void play_locally(Console& console, const std::optional<std::string>& name,
                  const protocol::Join& join, const ComputerOptions& computer) {
  const auto settings = protocol::Settings::from(join);
  LocalMatch match{.variant = find_variant(settings.variant),
                   .first = settings.first,
                   .computer = join.computer,
                   .person = join.mark.value_or(Mark::X)};
  if (match.computer) {
    match.names[match.person] = player_name(name);
    match.names[opponent(match.person)] = engine::player_name_of(*match.computer);
  } else if (name) {
    match.names.x = *name;
  }
  play_saving(console, match, computer, std::nullopt);
}

void continue_locally(Console& console, const ComputerOptions& computer) {
  auto saved = claim_saved_match(local_match_folder());
  if (!saved) {
    throw std::runtime_error(
        fmt::format("There is no interrupted game to continue. Run \"{} local\" for a new one.",
                    client_command()));
  }
  play_saving(console, saved->match, computer, std::move(saved->file));
}

std::vector<UnfinishedMatch> unfinished_matches(Console& console) {
  std::vector<UnfinishedMatch> matches;
  if (const auto saved = claim_saved_match(local_match_folder())) {
    const LocalMatch& match = saved->match;
    matches.push_back({.line = {.cells = {printable(fmt::format(
                                    "{} against {} at {}, on this machine", match.names.x,
                                    match.names.o, match.variant->name))},
                                .action = [&console] { continue_locally(console); }}});
  }
  const auto can_wait = [](const UnfinishedMatch& match) { return !match.time_left; };
  for (const SavedSeat& seat : SeatFile::list(seat_folder())) {
    try {
      const auto left = seat.time_left();
      const auto place = left ? std::ranges::find_if(matches, can_wait) : matches.end();
      matches.insert(place, {unfinished_at(console, seat), left, seat.join.clock > 0});
    } catch (const std::invalid_argument&) {
      continue;  // Release 1 saved no address. Running its command again still resumes the seat.
    }
  }
  // One name may have both seats of a room, or two matches against the computer.
  std::map<std::string, int> times;
  for (UnfinishedMatch& match : matches) {
    std::string& text = match.line.cells.front();
    if (const int time = ++times[text]; time > 1) text += fmt::format(" ({})", time);
    match.line.id = text;
  }
  return matches;
}

}  // namespace ttt::client
