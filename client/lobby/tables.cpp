// A server's lobby: its rooms, and the ways to sit down in one or to watch it.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/lobby/matches.hpp"
#include "client/lobby/places.hpp"
#include "client/play/narration.hpp"
#include "client/play/party_narration.hpp"

namespace ttt::client {
namespace {

using protocol::RoomList;
using protocol::RoomSummary;

constexpr std::size_t max_tables_listed = 200;

/// Sitting at this table, by the rules that were listed for it.
protocol::Join join_for(const RoomSummary& room) {
  return {.room = room.room,
          .variant = room.settings.variant,
          .first = room.settings.first,
          .clock = room.settings.clock.value_or(0),
          .existing = true};
}

/// Whether somebody who names nothing has probably come for a party. One that everybody has left
/// does not stand in the way of a friend who waits at a table.
bool is_party_likely_meant(const RoomList& list) {
  const bool somebody_waits =
      std::ranges::count(list.rooms, Status::waiting, &RoomSummary::status) > 0;
  return std::ranges::any_of(list.parties, [&](const protocol::PartySummary& party) {
    if (party.away) return party.status == protocol::PartyStatus::gathering && !somebody_waits;
    return party.status <= protocol::PartyStatus::running;
  });
}

/// A server's tables, kept current, and what can be done at them.
class Lobby {
 public:
  Lobby(Console& console, Server server) : console_(console), server_(std::move(server)) {}

  /// Only picks a table, for a command that then sits down at it.
  std::optional<protocol::Join> pick(const protocol::Join& quick, bool afresh) {
    only_picks_ = true;
    const auto list = ask<RoomList>(connection(), protocol::ListRooms{});
    // Naming no room takes back a seat if the server still has it, which only trying can tell.
    const SeatOwner owner{connection().identity(), console_.name, "join"};
    const bool has_seat = !afresh && SeatFile::claim(seat_folder(), owner, quick);
    const auto otherwise = [&] { has_seat ? sit(quick) : quick_match(quick); };
    const auto is_named_and_waits = [](const RoomSummary& room) {
      return room.status == Status::waiting && !room.quick;
    };
    const bool offers_party = console_.input.is_terminal() && !has_seat &&
                              quick == protocol::Join() && is_party_likely_meant(list);
    if (!list.parties.empty() && !offers_party) {
      const auto party = std::ranges::min(list.parties, {}, &protocol::PartySummary::away);
      console_.print(fmt::format("There is a party there. To enter it instead, add --party {}\n",
                                 shell_word(party.party)));
    }
    if (!offers_party && (!server_.id || std::ranges::none_of(list.rooms, is_named_and_waits))) {
      otherwise();
      return picked_;
    }
    console_.choose_once([&] {
      Menu menu{.title = "Where would you like to play?"};
      const auto& rooms = look(menu);
      menu.sections = {open_tables(rooms)};
      if (offers_party) menu.sections = with_parties(menu.sections, rooms);
      menu.buttons = {button(
          'm', has_seat ? "Your last match, or else a quick match" : "Quick match", otherwise)};
      return menu;
    });
    return picked_;
  }

  Menu whole() {
    holds_name_ = true;
    Menu menu;
    const auto& rooms = look(menu);
    const protocol::Welcome& welcome = connection().welcome();
    menu.title = "Lobby · " + server_.title + (known_as_.empty() ? "" : " · you are " + known_as_);
    menu.notice = name_notice(welcome);
    if (const auto link = std::exchange(server_.link, std::nullopt);
        link && (link->room || link->party || link->code)) {
      menu.skip_to = then_refresh([this, link] { follow(*link); });
    }
    if (!menu.trouble.empty()) return unreachable(std::move(menu));
    menu.sections = with_parties({open_tables(rooms), games_in_play(rooms)}, rooms);
    menu.buttons = {
        button('m', "Quick match", [this] { quick_match({}); }),
        button('n', "New table", [this] { new_table(); }),
        button('c', "Computer", [this] { play_the_computer(); }),
        button('r', "Room by name", [this] { enter_by_name(); }),
        button('s', "Standings", [this] { visit_standings(console_, server_); }),
        button('g', "Your games", [this] { visit_own_games(console_, server_); }),
        button('a', "All games", [this] { visit_history(console_, server_, std::nullopt); }),
        button('p', "Past parties", [this] { visit_finished_parties(console_, server_); }),
    };
    add_name_buttons(menu, welcome);
    menu.buttons.push_back(other_server());
    return menu;
  }

  Menu gallery() {
    Menu menu{.title = "Watch · " + server_.title};
    const auto& rooms = look(menu);
    if (!menu.trouble.empty()) return unreachable(std::move(menu));
    menu.sections = {games_in_play(rooms)};
    menu.buttons = {
        button('f', "Follow one game after another", [this] { watch(std::nullopt); }),
        button('a', "Finished games", [this] { visit_history(console_, server_, std::nullopt); })};
    return menu;
  }

 private:
  Connection& connection() {
    if (!connection_) {
      connection_.emplace(console_.loop, server_.address,
                          holds_name_ ? std::optional(console_.name) : std::nullopt);
    }
    return *connection_;
  }

  void hang_up() {
    poll_.reset();
    connection_.reset();
  }

  std::vector<RoomSummary> rooms_now() {
    return ask<RoomList>(connection(), protocol::ListRooms{}).rooms;
  }

  const Latest<RoomList>& look(Menu& menu) {
    if (!poll_) poll_.emplace(connection(), std::chrono::seconds(1));
    const Latest<RoomList>& rooms = poll_->latest(protocol::ListRooms{});
    show_progress(menu, rooms);
    if (holds_name_ && connection().is_online()) known_as_ = connection().welcome().name;
    return rooms;
  }

  /// The list is old by the time that any choice is over, and the server may be another.
  std::function<void()> then_refresh(std::function<void()> action) {
    return [this, chosen = std::move(action)] {
      hang_up();
      chosen();
    };
  }

  Item button(char key, const std::string& label, std::function<void()> action) {
    return {.id = label, .cells = {label}, .key = key, .action = then_refresh(std::move(action))};
  }

  /// These keep the connection, by which the name is held, and the host sees who asks for one.
  void add_name_buttons(Menu& menu, const protocol::Welcome& welcome) {
    const auto add = [&](char key, const std::string& label, auto visit) {
      menu.buttons.push_back(
          {label, {label}, key, [this, visit] { visit(console_, connection()); }});
    };
    if (welcome.wanted) {
      add('y', "Another name", choose_another_name);
      add('t', "That is me", get_name_back);
    } else {
      add('y', "Your name", visit_name);
    }
  }

  Item other_server() {
    return button('o', "Other server",
                  [this] { server_ = pick_server(console_, true).value_or(server_); });
  }

  /// Nothing can be done at a server that does not answer, but it may only be restarting.
  Menu unreachable(Menu menu) {
    menu.note =
        "This server does not answer. If a friend was hosting, it stopped when their match ended. "
        "Go back, or wait here: the list returns when the server does.";
    menu.buttons = {other_server()};
    return menu;
  }

  static Row table_cells(const RoomSummary& room) {
    const std::string x = room.players.x.value_or("");
    const std::string clock = clock_text(room.settings.clock);
    if (room.status == Status::waiting) {
      const std::string opener = room.settings.first == First::x ? "X" : "by turns";
      return {room.away ? x + " (away)" : x, room.settings.variant, clock, opener, room.room};
    }
    const std::string o = room.players.o.value_or("");
    return {x, o, room.settings.variant, clock, room.room, room.away ? "paused" : ""};
  }

  /// Its id has all its cells, so a table whose rules or players change counts as another one.
  Item table_item(const RoomSummary& room) {
    const auto go = [this, room] {
      room.status == Status::waiting ? sit(join_for(room)) : go_to_game(room);
    };
    const Row cells = table_cells(room);
    return {.id = in_columns({cells}), .cells = cells, .action = then_refresh(go)};
  }

  std::vector<Item> tables(const Latest<RoomList>& rooms, bool waiting) {
    std::vector<Item> items;
    if (!rooms.answer) return items;
    for (const RoomSummary& room : rooms.answer->rooms) {
      if ((room.status == Status::waiting) != waiting) continue;
      if (items.size() == max_tables_listed) {
        items.push_back({.id = "more", .cells = {"and more"}});
        break;
      }
      items.push_back(table_item(room));
    }
    return items;
  }

  /// The first line is the one that Enter takes, so parties that nobody is at come last.
  std::vector<Section> with_parties(std::vector<Section> sections, const Latest<RoomList>& rooms) {
    if (!rooms.answer) return sections;
    Section lively{.heading = "Parties", .columns = party_columns, .alignment = "lllr"};
    Section left = lively;
    left.heading = "Parties that nobody is at";
    for (const protocol::PartySummary& party : rooms.answer->parties) {
      const auto go = [this, name = party.party] { visit_party(console_, server_.address, name); };
      Section& section = party.away ? left : lively;
      section.items.push_back(
          {.id = "party " + party.party, .cells = party_row(party), .action = then_refresh(go)});
    }
    if (!lively.items.empty()) sections.insert(sections.begin(), lively);
    if (!left.items.empty()) sections.push_back(left);
    return sections;
  }

  Section open_tables(const Latest<RoomList>& rooms) {
    return {.heading = "Waiting for an opponent",
            .columns = {"player", "game", "clock", "opens", "room"},
            .items = tables(rooms, true),
            .if_empty = rooms.if_empty(
                only_picks_ ? "Nobody is waiting."
                            : "Nobody is waiting. Open a new table, or play the computer.")};
  }

  Section games_in_play(const Latest<RoomList>& rooms) {
    return {.heading = "In play",
            .columns = {"X", "O", "game", "clock", "room"},
            .items = tables(rooms, false),
            .if_empty = rooms.if_empty("No game is in play.")};
  }

  void sit(const protocol::Join& join) {
    hang_up();
    picked_ = join;
    if (!only_picks_) join_match(console_, server_.address, console_.name, join);
  }

  void watch(const std::optional<std::string>& room) {
    watch_match(console_, server_.address, console_.name, room);
  }

  void offer(const std::string& title, const std::string& note, const std::vector<Item>& choices) {
    console_.choose_once(
        [&] { return Menu{.title = title, .note = note, .sections = {{.items = choices}}}; });
  }

  void go_to_game(const RoomSummary& room) {
    const auto is_mine = [&](Mark mark) {
      return name_key(room.players[mark].value_or("")) ==
             name_key(known_as_.empty() ? console_.name : known_as_);
    };
    if (std::ranges::none_of(both_marks, is_mine)) {
      watch(room.room);
      return;
    }
    offer("Room " + room.room, "One of the players here has your name.",
          {button('t', "Take your seat back", [&] { sit({.room = room.room, .existing = true}); }),
           button('w', "Watch", [&] { watch(room.room); })});
  }

  /// Shows a table's rules before seating anyone there who has not seen them.
  void confirm(const RoomSummary& room, protocol::Join quick = {}) {
    std::vector<Item> choices{button('s', "Sit down", [&] { sit(join_for(room)); }),
                              button('n', "Open a table of your own", [this] { new_table(); })};
    if (room.settings.clock) {
      quick.clock = 0;
      choices.push_back(button('m', "Quick match with no clock", [&] { sit(quick); }));
    }
    offer("Room " + room.room,
          fmt::format("{} is waiting to play {}.", room.players.x.value_or("Someone"),
                      rules_text(room.settings)),
          choices);
  }

  /// A command's script has no answer ready for a question that it does not expect.
  void quick_match(const protocol::Join& join) {
    const auto rooms = rooms_now();
    const RoomSummary* timed = clock_in_the_way(rooms, join);
    if (timed && (!only_picks_ || console_.input.is_terminal())) {
      confirm(*timed, join);
    } else {
      sit(join);
    }
  }

  void enter_by_name() {
    const auto name = console_.ask_name("Room by name",
                                        "Which room? If there is none of that name, you open it.");
    if (name) enter({.room = name});
  }

  void follow(const net::Link& link) {
    if (link.code && !link.party) redeem_name(console_, connection(), *link.code);
    if (link.party) {
      visit_party(console_, server_.address, *link.party, link.code);
    } else if (link.is_for_watching()) {
      watch_match(console_, server_.address, console_.name, link.room, true);
    } else if (link.room) {
      enter({.room = link.room, .existing = link.purpose == net::Link::Purpose::join});
    }
  }

  void enter(const protocol::Join& join) {
    for (const RoomSummary& room : rooms_now()) {
      if (name_key(room.room) != name_key(*join.room)) continue;
      room.status == Status::waiting ? confirm(room) : go_to_game(room);
      return;
    }
    sit(join);
  }

  /// An open table gets a name, or it would be a quick match at whichever table was waiting.
  void new_table() {
    set_up_match(console_, "New table", Form::table, [this](protocol::Join join) {
      if (!join.is_private) {
        join.room = free_table_name(rooms_now(), console_.name);
      }
      sit(join);
    });
  }

  void play_the_computer() {
    set_up_match(console_, "Play the server's computer", Form::computer,
                 [this](const protocol::Join& join) { sit(join); });
  }

  Console& console_;
  Server server_;
  std::optional<Connection> connection_;
  std::optional<Poll<RoomList>> poll_;
  std::string known_as_;     ///< The name that the server last gave this person.
  bool holds_name_ = false;  ///< Only the whole lobby says who the person is.
  bool only_picks_ = false;
  std::optional<protocol::Join> picked_;
};

}  // namespace

void visit_lobby(Console& console, const Server& server) {
  Lobby lobby(console, server);
  console.stay([&] { return lobby.whole(); });
}

void visit_gallery(Console& console, const Server& server) {
  Lobby lobby(console, server);
  console.stay([&] { return lobby.gallery(); });
}

std::optional<protocol::Join> pick_table(Console& console, const Server& server,
                                         const protocol::Join& join, bool afresh) try {
  const bool may_be_asked = server.id || (console.input.is_terminal() && !join.clock);
  return join.is_quick() && may_be_asked ? Lobby(console, server).pick(join, afresh) : join;
} catch (const RefusalError& refusal) {
  if (refusal.code != code::unknown_type) throw;
  return join;  // A server need not list its rooms.
}

const RoomSummary* clock_in_the_way(const std::vector<RoomSummary>& rooms,
                                    const protocol::Join& join) {
  if (!join.is_quick() || join.clock) return nullptr;
  const auto found = std::ranges::find_if(rooms, [&](const RoomSummary& room) {
    return room.status == Status::waiting && room.quick && room.settings.clock &&
           !room.settings.conflict_with(join);
  });
  return found == rooms.end() ? nullptr : &*found;
}

std::string free_table_name(const std::vector<RoomSummary>& rooms, std::string_view player) {
  const std::string stem(trim_spaces(first_characters(player, protocol::max_name_characters - 6)));
  std::string name = stem;
  const auto has_the_name = [&](const RoomSummary& room) {
    return name_key(room.room) == name_key(name);
  };
  for (int number = 2; std::ranges::any_of(rooms, has_the_name); ++number) {
    name = fmt::format("{}-{}", stem, number);
  }
  return name;
}

}  // namespace ttt::client
