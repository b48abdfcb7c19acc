#include "client/commands/choosing.hpp"
#include "client/commands/command.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client {
namespace {

class RoomsCommand final : public Command {
 public:
  void declare(CommandLine& line) override { declare_server(line, server_); }

  void run() override {
    Console console;
    const auto server = given_or_found(console, server_);
    if (!server) return;
    std::vector<Row> rows{{"room", "variant", "status", "X", "O", "clock", "first"}};
    for (const protocol::RoomSummary& room : fetch_rooms(console.loop, *server).get()) {
      rows.push_back({room.room, room.settings.variant,
                      std::string(room.away ? "away" : name_of(room.status)),
                      room.players.x.value_or(""), room.players.o.value_or(""),
                      room.settings.clock ? std::to_string(*room.settings.clock) + " s" : "none",
                      std::string(name_of(room.settings.first))});
    }
    plain::print(console.loop, {{.text = rows.size() > 1 ? in_columns(rows)
                                                         : "Nobody is waiting or playing.\n"}});
  }

 private:
  std::optional<net::Address> server_;
};

}  // namespace

void command::rooms(CommandLine& line) { RoomsCommand().go(line); }

}  // namespace ttt::client
