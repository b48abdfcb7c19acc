#include "client/commands/choosing.hpp"
#include "client/commands/command.hpp"
#include "client/commands/visiting.hpp"
#include "client/lobby/places.hpp"
#include "client/net/queries.hpp"

namespace ttt::client {
namespace {

class LobbyCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_server(line, server_);
    declare_name(line, name_);
    display_.declare(line);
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

void command::lobby(CommandLine& line) { LobbyCommand().go(line); }

}  // namespace ttt::client
