#include "client/commands/choosing.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/commands/playing.hpp"
#include "client/play/narration.hpp"

namespace ttt::client {
namespace {

class WatchCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("watch", "Follow matches live",
                   {"ttt watch", "ttt watch 192.168.1.5 --room den"});
    declare_server(usage, server_);
    declare_name(usage, room_, "The room (default: one live match after another)", "--room");
    declare_name(usage, name_);
    display_.declare(usage);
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

std::unique_ptr<Command> watch_command() { return std::make_unique<WatchCommand>(); }

}  // namespace ttt::client
