// `ttt name`: moving a name between devices.
#include <fmt/format.h>

#include <stdexcept>

#include "client/commands/commands.hpp"
#include "client/lobby/places.hpp"
#include "client/play/names.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {

void command::name(CommandLine& line) {
  std::optional<net::Link> link;
  std::optional<std::string> name;
  std::optional<std::string> code;
  Display display;
  declare_server(line, link);
  declare_name(line, name, "The name to give (default: the last you chose, or your user name)");
  declare_code(line, code, "Take the name that this code, from your other device, hands over");
  line.flag("--plain", "Print lines instead of using the full screen", display.plain);
  line.read();
  if (link && !code) code = link->code;
  if (code && link && link->party) {
    throw std::invalid_argument(fmt::format(
        "That link hands over a place in a party; give it to \"{} join\".", client_command()));
  }

  Console console(display.style, display.plain);
  console.name = player_name(name ? name : remembered_name());
  const auto server = given_or_found(console, link);
  if (!server) return;
  Connection connection(console.loop, server->address, console.name);
  if (code) {
    redeem_name(console, connection, *code);
    console.leave_screen();
    console.print(fmt::format("You are now {} at {}.\n", console.name, server->address.shortest()));
    return;
  }
  if (const auto& welcome = await_welcome(connection); welcome.wanted) {
    throw std::runtime_error(fmt::format(
        "Another device has the name {} here, so this one cannot give it. {} Then add --code CODE.",
        *welcome.wanted, how_to_get_name({})));
  }
  Menu menu = name_code_menu(connection);
  if (console.uses_screen) {
    until_interrupted([&] { console.choose_once([&] { return menu; }); });
  } else {
    console.print(fmt::format("{}\n{}\n", join_with(menu.ways_in, "\n"), menu.note));
  }
}

}  // namespace ttt::client
