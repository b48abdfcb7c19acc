#include "client/commands/choosing.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/commands/visiting.hpp"
#include "client/lobby/places.hpp"
#include "client/net/queries.hpp"

namespace ttt::client {
namespace {

class LobbyCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("lobby", "See a server's open tables and games in play, and enter them",
                   {"ttt lobby", "ttt lobby 192.168.1.5 --name Lin"});
    declare_server(usage, server_);
    declare_name(usage, name_);
    display_.declare(usage);
  }

  void run() override {
    Console console(display_.style, display_.plain);
    // A script cannot wait for a server to turn up, so for it finding none is a failure.
    if (!server_ && !console.input.is_terminal()) {
      server_ = given_or_found(console, server_);
      if (!server_) return;
    }
    if (server_) fetch_rooms(console.loop, *server_).get();  // A wrong address fails at once.
    visit(console, name_, [this](lobby::Visitor& visitor) {
      const auto server =
          server_ ? lobby::Server{*server_, server_->shortest()} : lobby::pick_server(visitor);
      if (server) lobby::visit_lobby(visitor, *server);
    });
  }

 private:
  std::optional<net::Address> server_;
  std::optional<std::string> name_;
  Display display_;
};

}  // namespace

std::unique_ptr<Command> lobby_command() { return std::make_unique<LobbyCommand>(); }

}  // namespace ttt::client
