#include <fmt/format.h>

#include "client/commands/choosing.hpp"
#include "client/commands/command.hpp"
#include "client/commands/opponent_options.hpp"
#include "client/commands/playing.hpp"
#include "client/play/narration.hpp"
#include "common/system/os.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

std::string how_long_seat_is_kept(const Sitting& sitting, bool against_computer) {
  if (against_computer) {
    return "Your seat is kept for an hour: run the same command again to carry on.";
  }
  const protocol::State& state = *sitting.view.state;
  const Mark rival = sitting.view.mine.x ? Mark::O : Mark::X;
  std::string time = sitting.seat.grace ? count_of(*sitting.seat.grace, "second")
                                        : "2 minutes, unless the server is set otherwise";
  if (!state.players[rival]->online) {
    time = fmt::format("an hour, or, once {} is back, for {}", who(state, rival), time);
  }
  const bool clock_runs = state.settings.clock && state.status == Status::playing;
  return fmt::format("Your seat is kept for {}: run the same command again to carry on.{}", time,
                     clock_runs ? " The move clock does not wait." : "");
}

class JoinCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.text("HOST", "",
              "The server, with :PORT unless it is 7753, or a link to it (default: search the LAN)",
              [this](const std::string& typed) { link_ = net::Link::parse(typed); });
    declare_name(line, name_);
    declare_room(line, join_);
    declare_opponent(line, "Play the server's computer", join_);
    line.flag("--new", "Leave your unfinished match, instead of carrying it on", afresh_);
    display_.declare(line);
  }

  void check() override {
    check_opponent(join_);
    if (link_) server_ = link_->address;
    if (link_ && link_->room && !join_.room) {
      if (const auto fault = text_fault(*link_->room, protocol::max_name_characters)) {
        throw std::invalid_argument("HOST: the name of the room in that link " + *fault);
      }
      join_.room = link_->room;
    }
    if (join_.computer && join_.room) {
      throw std::invalid_argument("The computer plays in a room of its own; leave out --room.");
    }
  }

  void run() override {
    Console console(display_.style, display_.plain);
    const std::string name = player_name(name_);
    const bool is_quick = !join_.room && !join_.is_private && !join_.computer;
    if (!server_) {
      const auto found = choose_server(console);
      if (!found || (is_quick && !choose_room(console, *found, name, join_))) return;
      server_ = found->address;
    } else if (is_quick && !join_.clock && (afresh_ || !has_saved_seat(*server_, name)) &&
               !accept_clock(console, *server_, name, join_)) {
      return;
    }
    print_notes(console, join_match(console, *server_, name, join_, afresh_));
  }

 private:
  std::optional<net::Link> link_;
  std::optional<net::Address> server_;
  std::optional<std::string> name_;
  protocol::Join join_;
  bool afresh_ = false;
  Display display_;
};

}  // namespace

Parting join_match(Console& console, const net::Address& server, const std::string& name,
                   const protocol::Join& join, bool afresh) {
  Invitation invitation;
  if (join.room || join.is_private) {
    invitation = {.commands = {fmt::format("{} join {}", client_command(), server.shortest())},
                  .names_room = true};
  }
  RemoteOptions options = seat_at(server, name, join, "join");
  options.afresh = afresh;
  const Sitting sitting =
      sit_at(*open_remote_table(console.loop, std::move(options)), console, std::move(invitation));
  Parting parting{.summary = summary_of(sitting.view)};
  if (sitting.stepped_away) {
    parting.notes.push_back(how_long_seat_is_kept(sitting, join.computer.has_value()));
  }
  return parting;
}

void command::join(CommandLine& line) { JoinCommand().go(line); }

}  // namespace ttt::client
