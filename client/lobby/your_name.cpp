// A person's name on a server: choosing another, and moving it between devices.
#include <fmt/format.h>

#include <stdexcept>

#include "client/lobby/places.hpp"
#include "client/net/server_key.hpp"
#include "client/play/names.hpp"
#include "common/net/lan.hpp"

namespace ttt::client {
namespace {

void require_key(Connection& connection) {
  const bool has_id = !await_welcome(connection).server_id.empty();
  if (connection.has_key()) return;
  throw std::runtime_error(
      has_id && !has_secret()
          ? fmt::format("Cannot read or write {}, so this device cannot keep a name.",
                        secret_file().string())
          : fmt::format("The server at {} cannot do that.", connection.server().with_port()));
}

void show_name_code(Console& console, Connection& connection) {
  Menu menu = name_code_menu(connection);
  console.choose_once([&] { return menu; });
}

}  // namespace

Menu name_code_menu(Connection& connection) {
  require_key(connection);
  const std::string code = ask<protocol::Code>(connection, protocol::HandOver{}).code;
  const net::Address server = net::address_for_others(connection.server());
  Menu menu{.title = fmt::format("{} on another device", connection.welcome().name),
            .note = fmt::format("Whoever uses this code can play as {}. It works once, within {} "
                                "minutes. This device keeps the name too.",
                                connection.welcome().name, protocol::time_to_redeem.count()),
            .ways_in = {"The code:      " + code}};
  if (connection.welcome().serves_page) {
    menu.code = net::with_code(server.link(), code);
    menu.ways_in.push_back("In a browser:  " + menu.code);
  }
  menu.ways_in.push_back(fmt::format("In a terminal: {} name {} --code {}", client_command(),
                                     server.shortest(), code));
  return menu;
}

void redeem_name(Console& console, Connection& connection, const std::string& code) {
  require_key(connection);
  console.take_name(ask<protocol::Welcome>(connection, protocol::Redeem{code}).name);
}

std::optional<std::string> ask_code(Console& console, const std::string& text) {
  const auto fault_of = [](const std::string& typed) -> std::optional<std::string> {
    return typed.empty() ? std::optional("Type the code.") : std::nullopt;
  };
  const auto typed =
      console.interface().ask({.title = "That is me", .text = text, .fault_of = fault_of});
  return typed ? std::optional(net::code_in(*typed)) : std::nullopt;
}

bool choose_another_name(Console& console, Connection& connection) {
  const auto name =
      console.ask_name("Your name", fmt::format("What should others call you? {}", names_are_kept));
  if (!name) return false;
  ask<protocol::Welcome>(connection, protocol::Rename{*name});
  console.take_name(*name);
  return true;
}

void get_name_back(Console& console, Connection& connection) {
  const protocol::Welcome before = await_welcome(connection);
  const auto type_code = [&] {
    const auto code = ask_code(console, "Type the code, or paste the link that holds it.");
    if (code) redeem_name(console, connection, *code);
  };
  console.choose_once([&] {
    Menu menu{.title = "That is me",
              .note = how_to_get_name(before),
              .buttons = {{"code", {"Type a code"}, 'c', type_code}}};
    if (connection.welcome().name != before.name) menu.skip_to = [] {};  // The host has given it.
    return menu;
  });
  if (connection.welcome().name != before.name) {
    console.tell(fmt::format("You are now {}.", connection.welcome().name));
  }
}

void visit_name(Console& console, Connection& connection) {
  await_welcome(connection);
  console.choose_once([&] {
    const protocol::Welcome& welcome = connection.welcome();
    Section choices{.items = {{"another",
                               {"Choose another name"},
                               'n',
                               [&] { choose_another_name(console, connection); }},
                              {"me", {"That is me: get your name from another device"}, 't', [&] {
                                 get_name_back(console, connection);
                               }}}};
    if (!is_guest(welcome.name)) {
      choices.items.push_back(
          {"give", {fmt::format("Be {} on another device too", welcome.name)}, 'd', [&] {
             show_name_code(console, connection);
           }});
    }
    const std::string notice = name_notice(welcome);
    return Menu{.title = "Your name",
                .note = notice.empty() ? fmt::format("You are {}. {}", welcome.name, names_are_kept)
                                       : notice,
                .sections = {choices}};
  });
}

std::string name_notice(const protocol::Welcome& welcome) {
  if (welcome.wanted) return why_numbered(welcome);
  return std::string(!welcome.name.empty() && is_guest(welcome.name) ? guests_are_unrated : "");
}

void offer_claim(Console& console, NameClaims& claims, Menu& menu) {
  const auto& claim = claims.current();
  if (!claim) return;
  menu.notice = claim_text(*claim);
  // Each acts only on the claim that it was shown with.
  const auto settle = [&console, &claims, claim](auto how) {
    return [&console, &claims, claim, how] {
      if (claims.current() == claim) console.tell((claims.*how)());
    };
  };
  menu.buttons.push_back(
      {fmt::format("give {}", claim->id), {"Give the name"}, give_key, settle(&NameClaims::give)});
  menu.buttons.push_back(
      {fmt::format("ignore {}", claim->id), {"Ignore"}, 'i', settle(&NameClaims::ignore)});
}

}  // namespace ttt::client
