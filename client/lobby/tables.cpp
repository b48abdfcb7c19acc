#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/lobby/forms.hpp"
#include "client/lobby/live.hpp"
#include "client/lobby/places.hpp"
#include "client/lobby/wording.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {
namespace {

using protocol::RoomSummary;

constexpr std::size_t max_tables_listed = 200;

/// A server's tables, kept current, and what can be done at them.
class Lobby {
 public:
  Lobby(Visitor& visitor, Server server) : visitor_(visitor), server_(std::move(server)) {}

  Menu whole(Time now) {
    Menu menu{.title = fmt::format("Lobby · {} · you are {}", server_.title, visitor_.name)};
    rooms_.update(now, menu);
    if (const auto room = std::exchange(server_.room, std::nullopt)) {
      menu.skip_to = then_refresh([this, room] { enter(*room); });
    }
    if (!menu.trouble.empty()) return unreachable(std::move(menu));
    menu.sections = {open_tables(), games_in_play()};
    menu.buttons = {
        button('m', "Quick match", [this] { quick_match(); }),
        button('n', "New table", [this] { new_table(); }),
        button('c', "Computer", [this] { play_the_computer(); }),
        button('r', "Room by name", [this] { enter_by_name(); }),
        button('s', "Standings", [this] { visit_standings(visitor_, server_); }),
        button('g', "Your games", [this] { visit_history(visitor_, server_, visitor_.name); }),
        button('a', "All games", [this] { visit_history(visitor_, server_, std::nullopt); }),
        other_server()};
    return menu;
  }

  Menu gallery(Time now) {
    Menu menu{.title = "Watch · " + server_.title};
    rooms_.update(now, menu);
    if (!menu.trouble.empty()) return unreachable(std::move(menu));
    menu.sections = {games_in_play()};
    menu.buttons = {
        button('f', "Follow one game after another", [this] { watch(std::nullopt); }),
        button('a', "Finished games", [this] { visit_history(visitor_, server_, std::nullopt); })};
    return menu;
  }

 private:
  /// The list is old by the time that any choice is over.
  std::function<void()> then_refresh(std::function<void()> action) {
    return [this, chosen = std::move(action)] {
      rooms_.forget();
      chosen();
    };
  }

  Item button(char key, const std::string& label, std::function<void()> action) {
    return {.id = label, .cells = {label}, .key = key, .action = then_refresh(std::move(action))};
  }

  Item other_server() {
    return button('o', "Other server",
                  [this] { server_ = pick_server(visitor_, true).value_or(server_); });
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

  std::vector<Item> tables(bool waiting) {
    std::vector<Item> items;
    if (!rooms_.answer()) return items;
    for (const RoomSummary& room : *rooms_.answer()) {
      if ((room.status == Status::waiting) != waiting) continue;
      if (items.size() == max_tables_listed) {
        items.push_back({.id = "more", .cells = {"and more"}});
        break;
      }
      items.push_back(table_item(room));
    }
    return items;
  }

  Section open_tables() {
    return {
        .heading = "Waiting for an opponent",
        .columns = {"player", "game", "clock", "opens", "room"},
        .items = tables(true),
        .if_empty = rooms_.if_empty("Nobody is waiting. Open a new table, or play the computer.")};
  }

  Section games_in_play() {
    return {.heading = "In play",
            .columns = {"X", "O", "game", "clock", "room"},
            .items = tables(false),
            .if_empty = rooms_.if_empty("No game is in play.")};
  }

  void sit(const protocol::Join& join) {
    visitor_.play([&] { return visitor_.matches.join(server_.address, visitor_.name, join); });
  }

  void watch(const std::optional<std::string>& room) {
    visitor_.play([&] { return visitor_.matches.watch(server_.address, visitor_.name, room); });
  }

  void offer(const std::string& title, const std::string& note, const std::vector<Item>& choices) {
    visitor_.choose_once([&](Time /*now*/) {
      return Menu{.title = title, .note = note, .sections = {{.items = choices}}};
    });
  }

  void go_to_game(const RoomSummary& room) {
    const auto is_mine = [&](Mark mark) {
      return fold_case(room.players[mark].value_or("")) == fold_case(visitor_.name);
    };
    if (std::ranges::none_of(both_marks, is_mine)) {
      watch(room.room);
      return;
    }
    offer("Room " + room.room, "One of the players here has your name.",
          {button('t', "Take your seat back", [&] { sit({.room = room.room}); }),
           button('w', "Watch", [&] { watch(room.room); })});
  }

  std::vector<RoomSummary> rooms_now() const {
    return fetch_rooms(visitor_.loop, server_.address).get();
  }

  /// Shows a table's rules before seating anyone there who has not seen them.
  void confirm(const RoomSummary& room) {
    offer("Room " + room.room,
          fmt::format("{} is waiting to play {}.", room.players.x.value_or("Someone"),
                      rules_text(room.settings)),
          {button('s', "Sit down", [&] { sit(join_for(room)); }),
           button('n', "Open a table of your own", [this] { new_table(); })});
  }

  void quick_match() {
    const auto rooms = rooms_now();
    if (const RoomSummary* room = clock_in_the_way(rooms, {})) {
      confirm(*room);
    } else {
      sit({});
    }
  }

  void enter_by_name() {
    const auto name = ask_name(visitor_, "Room by name",
                               "Which room? If there is none of that name, you open it.");
    if (name) enter(*name);
  }

  void enter(const std::string& name) {
    for (const RoomSummary& room : rooms_now()) {
      if (fold_case(room.room) != fold_case(name)) continue;
      room.status == Status::waiting ? confirm(room) : go_to_game(room);
      return;
    }
    sit({.room = name});
  }

  /// An open table gets a name, or it would be a quick match at whichever table was waiting.
  void new_table() {
    set_up_match(visitor_, "New table", Form::table, [this](protocol::Join join) {
      if (!join.is_private) join.room = free_table_name(rooms_now(), visitor_.name);
      return visitor_.matches.join(server_.address, visitor_.name, join);
    });
  }

  void play_the_computer() {
    set_up_match(visitor_, "Play the server's computer", Form::computer,
                 [this](const protocol::Join& join) {
                   return visitor_.matches.join(server_.address, visitor_.name, join);
                 });
  }

  Visitor& visitor_;
  Server server_;
  Live<std::vector<RoomSummary>> rooms_{
      [this] { return fetch_rooms(visitor_.loop, server_.address); }, std::chrono::seconds(1)};
};

}  // namespace

void visit_lobby(Visitor& visitor, Server server) {
  Lobby lobby(visitor, std::move(server));
  visitor.stay([&](Time now) { return lobby.whole(now); });
}

void visit_gallery(Visitor& visitor, const Server& server) {
  Lobby lobby(visitor, server);
  visitor.stay([&](Time now) { return lobby.gallery(now); });
}

protocol::Join join_for(const RoomSummary& room) {
  return {.room = room.room,
          .variant = room.settings.variant,
          .first = room.settings.first,
          .clock = room.settings.clock};
}

const RoomSummary* clock_in_the_way(const std::vector<RoomSummary>& rooms,
                                    const protocol::Join& join) {
  if (join.room || join.clock || join.computer || join.is_private.value_or(false)) return nullptr;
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
    return fold_case(room.room) == fold_case(name);
  };
  for (int number = 2; std::ranges::any_of(rooms, has_the_name); ++number) {
    name = fmt::format("{}-{}", stem, number);
  }
  return name;
}

}  // namespace ttt::client::lobby
