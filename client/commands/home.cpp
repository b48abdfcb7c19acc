#include "client/commands/commands.hpp"
#include "client/commands/common_options.hpp"
#include "client/commands/visiting.hpp"
#include "client/lobby/places.hpp"

namespace ttt::client {
namespace {

class HomeCommand final : public Command {
 public:
  void declare(Usage& usage) override {
    usage.describe("home", "Open the home screen, as ttt alone does on a terminal",
                   {"ttt home", "ttt home --plain --name Ada"});
    declare_name(usage, name_);
    display_.declare(usage);
  }

  void run() override {
    Console console(display_.style, display_.plain);
    visit(console, name_, lobby::visit_home);
  }

 private:
  std::optional<std::string> name_;
  Display display_;
};

}  // namespace

std::unique_ptr<Command> home_command() { return std::make_unique<HomeCommand>(); }

}  // namespace ttt::client
