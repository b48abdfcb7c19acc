#include "client/commands/choosing.hpp"
#include "client/commands/command.hpp"
#include "client/commands/playing.hpp"
#include "client/play/narration.hpp"

namespace ttt::client {
namespace {

class WatchCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_server(line, server_);
    declare_name(line, room_, "The room (default: one live match after another)", "--room");
    declare_name(line, name_);
    display_.declare(line);
  }

  void run() override {
    Console console(display_.style, display_.plain);
    if (!server_) {
      const auto found = choose_server(console);
      if (!found) return;
      server_ = found->address;
    }
    watch_match(console, *server_, player_name(name_), room_);
  }

 private:
  std::optional<net::Address> server_;
  std::optional<std::string> room_;
  std::optional<std::string> name_;
  Display display_;
};

}  // namespace

Parting watch_match(Console& console, const net::Address& server, const std::string& name,
                    const std::optional<std::string>& room) {
  const auto table = open_remote_table(
      console.loop,
      {.server = server, .owner = {.name = name}, .join = {.room = room}, .watch = true});
  return {.summary = summary_of(sit_at(*table, console).view)};
}

void command::watch(CommandLine& line) { WatchCommand().go(line); }

}  // namespace ttt::client
