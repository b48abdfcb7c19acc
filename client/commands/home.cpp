#include "client/commands/command.hpp"
#include "client/commands/visiting.hpp"
#include "client/lobby/places.hpp"

namespace ttt::client {
namespace {

class HomeCommand final : public Command {
 public:
  void declare(CommandLine& line) override {
    declare_name(line, name_);
    display_.declare(line);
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

void command::home(CommandLine& line) { HomeCommand().go(line); }

}  // namespace ttt::client
