#include "client/commands/choosing.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/net/queries.hpp"
#include "client/plain/plain.hpp"
#include "common/text/columns.hpp"

namespace ttt::client {
namespace {

class RoomsCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("rooms", "List who is waiting and playing on a server",
                   {"ttt rooms", "ttt rooms 192.168.1.5"});
    declare_server(usage, server_);
  }

  void run() override {
    Console console;
    const auto server = given_or_found(console, server_);
    if (!server) return;
    std::vector<Row> rows{{"room", "variant", "status", "X", "O", "clock", "first"}};
    for (const protocol::RoomSummary& room : fetch_rooms(console.loop, *server).get()) {
      rows.push_back({room.room, room.variant,
                      std::string(room.away ? "away" : name_of(room.status)),
                      room.players.x.value_or(""), room.players.o.value_or(""),
                      room.clock ? std::to_string(*room.clock) + " s" : "none",
                      std::string(name_of(room.first))});
    }
    plain::print(console.loop, {{.text = rows.size() > 1 ? in_columns(rows)
                                                         : "Nobody is waiting or playing.\n"}});
  }

 private:
  std::optional<net::Address> server_;
};

}  // namespace

std::unique_ptr<Command> rooms_command() { return std::make_unique<RoomsCommand>(); }

}  // namespace ttt::client
