#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "client/commands/command.hpp"
#include "client/commands/hosted_server.hpp"
#include "client/commands/playing.hpp"
#include "client/plain/plain.hpp"
#include "client/play/narration.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::hosted::Others;
using protocol::hosted::Started;

/// The options that were given, with a port and a database unless they name their own.
std::vector<std::string> server_options_for(const HostSettings& settings) {
  std::vector<std::string> options = settings.server_options;
  const auto lacks = [&](std::string_view name) {
    return std::ranges::none_of(options,
                                [&](const auto& given) { return given.starts_with(name); });
  };
  if (lacks("--port=")) options.push_back(fmt::format("--port={}", settings.port));
  if (lacks("--db=")) {
    options.push_back("--db=" + host_database(settings.port).string());
  }
  return options;
}

Invitation invitation_to(const Started& server, const protocol::Join& join) {
  Invitation invitation{
      .warnings = server.warnings, .names_room = join.room.has_value(), .from_host = true};
  for (const std::string& host : server.addresses) {
    const net::Address address{.host = host, .port = server.port};
    invitation.commands.push_back(fmt::format("{} join {}", client_command(), address.shortest()));
    if (server.serves_page && !invitation.page) invitation.page = address;
  }
  return invitation;
}

/// "1 other match in play and 2 players waiting", or nothing if there is nobody.
std::string describe(const Others& others) {
  std::vector<std::string> parts;
  if (others.playing > 0) parts.push_back(count_of(others.playing, "other match") + " in play");
  if (others.waiting > 0) parts.push_back(count_of(others.waiting, "player") + " waiting");
  return fmt::format("{}", fmt::join(parts, " and "));
}

bool agrees_to_keep_serving(Console& console, const std::string& others) {
  while (true) {
    plain::print(console.loop,
                 {{.text = fmt::format("Your server has {}. Keep serving them? (Y/N) ", others)}});
    const auto line = console.input.await(console.loop);
    if (!line || word_in(*line) == Word::quit) return false;
    if (const auto answer = line->empty() ? true : answer_in(*line)) return *answer;
  }
}

void serve_until_stopped(Console& console, HostedServer& server, const Invitation& invitation) {
  std::string text = "Still serving. Type quit, or press Ctrl-C, to stop. The way in is:\n";
  for (const std::string& command : invitation.commands) text += fmt::format("  {}\n", command);
  if (invitation.page) text += fmt::format("  {}\n", invitation.page->link());
  plain::print(console.loop, {{.text = text}});

  LineInput& input = console.input;
  while (!console.loop.is_interrupted()) {
    if (const auto& failure = server.failure()) throw std::runtime_error(*failure);
    if (const auto line = input.next()) {
      if (word_in(*line) == Word::quit) return;
    } else if (input.has_ended() && input.is_terminal()) {
      return;
    } else {
      console.loop.wait(
          {.readable = input.descriptor(), .deadline = Clock::now() + std::chrono::seconds(1)});
    }
  }
}

class HostCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_name(line, name_);
    declare_room(line, settings_.join);
    line.flag("--new", "Leave your unfinished match, instead of carrying it on", settings_.afresh);
    line.flag("--keep-serving", "Serve other players after your own match, until stopped",
              settings_.keep_serving);
    display_.declare(line);
    line.ip_address("--bind", "Listen on this address alone (default: all)", bind_);
    line.number("--port", "N", "TCP port; 0 takes a free one (default: 7753)", settings_.port,
                std::uint16_t{0}, std::uint16_t{UINT16_MAX});
    line.path("--db", "PATH", "Database (default: $XDG_STATE_HOME/ttt/host-PORT.db)", database_);
    line.words("--allow-host", "NAME", "Let browsers reach the page by this name too; repeatable",
               allowed_hosts_);
    line.flag("--no-web", "Serve no page to browsers", no_web_);
  }

  void run() override {
    std::vector<std::string>& options = settings_.server_options;
    if (bind_) options.push_back("--bind=" + *bind_);
    if (database_) options.push_back("--db=" + absolute(*database_).string());
    for (const std::string& host : allowed_hosts_) options.push_back("--allow-host=" + host);
    if (no_web_) options.emplace_back("--no-web");
    settings_.name = player_name(name_);

    Console console(display_.style, display_.plain);
    print_notes(console, host_match(console, settings_));
  }

 private:
  HostSettings settings_;
  std::optional<std::string> name_;
  Display display_;
  std::optional<std::string> bind_;
  std::optional<std::filesystem::path> database_;
  CommandLine::Words allowed_hosts_;
  bool no_web_ = false;
};

}  // namespace

Parting host_match(Console& console, const HostSettings& settings) {
  const std::vector<std::string> server_options = server_options_for(settings);
  HostedServer server(console.loop, server_options);
  const Started& started = server.started();
  const Invitation invitation = invitation_to(started, settings.join);

  RemoteOptions options = seat_at({.host = started.own_address, .port = started.port},
                                  settings.name, settings.join, "host");
  options.afresh = settings.afresh;
  options.server_options = server_options;
  options.server_is_gone = [&] { return server.failure(); };
  auto table = open_remote_table(console.loop, std::move(options));
  const Sitting sitting = sit_at(*table, console, invitation);
  // A host who steps away stays until the server stops, or the guest would see a forfeit coming.
  if (!sitting.stepped_away) table.reset();

  const auto others = [&] { return describe(server.others(sitting.seat.token.value_or(""))); };
  if (!console.loop.is_interrupted() && !sitting.stepped_away) {
    const std::string present = console.input.is_terminal() ? others() : "";
    if (settings.keep_serving || (!present.empty() && agrees_to_keep_serving(console, present))) {
      serve_until_stopped(console, server, invitation);
    }
  }

  Parting parting{.summary = summary_of(sitting.view)};
  if (const std::string cut_off = others(); !cut_off.empty()) {
    parting.notes.push_back(
        fmt::format("Warning: your server has stopped with {}. Nothing is lost: run this command "
                    "again, and they carry on.",
                    cut_off));
  }
  server.stop();
  if (sitting.stepped_away) {
    parting.notes.emplace_back(
        "Your seat is kept for as long as your server is stopped: run the same command again to "
        "carry on.");
  }
  return parting;
}

void command::host(CommandLine& line) { HostCommand().go(line); }

}  // namespace ttt::client
