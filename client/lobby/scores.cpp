// Standings, and finished games to replay.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <stdexcept>

#include "client/lobby/places.hpp"
#include "client/play/narration.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

using protocol::GameRecord;

constexpr std::chrono::seconds scores_period(10);

/// Shows a long list a hundred lines at a time.
class Pager {
 public:
  static constexpr std::size_t page = 100;

  std::size_t begin() const { return begin_; }
  std::size_t end(std::size_t count) const { return std::min(count, begin_ + page); }

  void add_buttons(Menu& menu, std::size_t count) {
    if (end(count) < count) {
      menu.buttons.push_back({"next", {"Next page"}, 'n', [this] { begin_ += page; }});
    }
    if (begin_ > 0) {
      menu.buttons.push_back({"previous", {"Previous page"}, 'p', [this] { begin_ -= page; }});
    }
  }

 private:
  std::size_t begin_ = 0;
};

Section game_section(const std::string& if_empty) {
  return {.columns = history_columns, .alignment = "r", .if_empty = if_empty};
}

/// A game's line in few enough words for 80 columns. The players' names have columns of their own.
Row short_row(const GameRecord& game) {
  Row row = history_row(game);
  row[1].erase(0, row[1].find('-') + 1);  // The year.
  const auto winner = game.result.winner;
  const std::string& why = game.result.reason;
  row.back() = winner ? fmt::format("{} won", name_of(*winner)) : "draw";
  if (winner && why != reason::line) row.back() += fmt::format(" ({})", why);
  return row;
}

void tell_rivalry(Console& console, Connection& connection) {
  const auto name = console.ask_name("Rivalry", "Whose record would you like to see?",
                                     await_welcome(connection).name);
  const auto against = name ? console.ask_name("Rivalry", *name + " against whom?") : std::nullopt;
  if (!against) return;
  console.news =
      record_text(ask<protocol::Rivalry>(connection, protocol::AskRivalry{*name, *against}));
}

}  // namespace

void visit_standings(Console& console, const Server& server) {
  const std::span variants = all_variants();
  std::size_t variant = 0;
  std::size_t variants_to_try = variants.size();
  Pager pager;
  Connection connection(console.loop, server.address, console.name);
  Poll<protocol::Standings> poll(connection, scores_period);
  const auto next_variant = [&] { return (variant + 1) % variants.size(); };
  const auto question = [&] {
    return protocol::ListStandings{std::string(variants[variant].name)};
  };
  const auto show_next_variant = [&] {
    variant = next_variant();
    variants_to_try = 0;
    pager = {};
  };

  // It opens on the first variant that has been played, or comes round to the first again.
  const auto pass_over_empty_lists = [&] {
    for (; variants_to_try > 0; --variants_to_try) {
      const auto& list = poll.latest(question()).answer;
      if (!list) return;
      if (!list->players.empty()) break;
      variant = next_variant();
    }
    variants_to_try = 0;
  };

  console.stay([&] {
    pass_over_empty_lists();
    Menu menu{.title = "Standings · " + server.title, .note = std::string(names_are_kept)};
    const auto& standings = poll.latest(question());
    show_progress(menu, standings);
    const auto& list = standings.answer;
    Section section{.heading = fmt::format("Elo ratings in {}: choose a player to see their games",
                                           variants[variant].name),
                    .columns = standings_columns,
                    .alignment = "rlrrrrr",
                    .if_empty = standings.if_empty("No game has counted yet.")};
    const std::size_t count = list ? list->players.size() : 0;
    for (std::size_t i = pager.begin(); i < pager.end(count); ++i) {
      const protocol::Standing& player = list->players[i];
      Row row = standings_row(i + 1, player);
      if (name_key(player.name) == name_key(connection.welcome().name)) row[1] += " (you)";
      const auto see_games = [&, name = player.name] { visit_history(console, server, name); };
      section.items.push_back({.id = "player " + player.name, .cells = row, .action = see_games});
    }
    menu.sections = {section};
    menu.buttons = {
        {"variant",
         {fmt::format("Show {}", variants[next_variant()].name)},
         'v',
         show_next_variant},
        {"yours", {"Your games"}, 'g', [&] { visit_own_games(console, server); }},
        {"all", {"All games"}, 'a', [&] { visit_history(console, server, std::nullopt); }},
        {"parties", {"Past parties"}, 'f', [&] { visit_finished_parties(console, server); }},
        {"rivalry", {"Rivalry"}, 'r', [&] { tell_rivalry(console, connection); }}};
    pager.add_buttons(menu, count);
    return menu;
  });
}

void visit_own_games(Console& console, const Server& server) {
  Connection connection(console.loop, server.address, console.name);
  const protocol::Welcome welcome = await_welcome(connection);
  if (!is_guest(welcome.name)) {
    visit_history(console, server, welcome.name);
  } else if (const auto& games = console.guest_games[welcome.server_id]; !games.empty()) {
    visit_games(console, "Your games as Guest, listed until you quit", games);
  } else {
    throw std::runtime_error(
        "Every guest has the name Guest, so only the games that you play before you quit are "
        "listed as yours. Choose a name to keep them.");
  }
}

void visit_history(Console& console, const Server& server,
                   const std::optional<std::string>& player) {
  // The pages that lead to the one shown, each as the id that its games come before.
  std::vector<std::optional<std::int64_t>> pages{std::nullopt};
  Connection connection(console.loop, server.address, console.name);
  Poll<protocol::Rivalry> rivalry_poll(connection, scores_period);
  Poll<protocol::GameList> history_poll(connection, scores_period);

  console.stay([&] {
    Menu menu{.title = fmt::format("{} · {}", player ? "Games of " + *player : "Finished games",
                                   server.title)};
    const std::string& me = connection.welcome().name;  // Empty until the server has answered.
    if (player && !is_guest(me) && name_key(*player) != name_key(me)) {
      const auto& rivalry = rivalry_poll.latest(protocol::AskRivalry{me, *player});
      show_progress(menu, rivalry);
      if (rivalry.answer) menu.note = record_text(*rivalry.answer);
    }
    const auto& history =
        history_poll.latest(protocol::ListGames{.before = pages.back(), .player = player});
    show_progress(menu, history);

    Section section = game_section(history.if_empty("No finished games."));
    const auto list =
        std::make_shared<protocol::GameList>(history.answer.value_or(protocol::GameList()));
    for (std::size_t i = 0; i < list->games.size(); ++i) {
      section.items.push_back({.id = std::to_string(list->games[i].id),
                               .cells = short_row(list->games[i]),
                               .action = [&console, list, i] {
                                 console.interface().replay(list->games, i,
                                                            {.style = console.style});
                               }});
    }
    menu.sections = {section};
    if (list->more && !list->games.empty()) {
      menu.buttons.push_back({"older", {"Older games"}, 'o', [&, list] {
                                pages.emplace_back(list->games.back().id);
                              }});
    }
    if (pages.size() > 1) {
      menu.buttons.push_back({"newer", {"Newer games"}, 'n', [&] { pages.pop_back(); }});
    }
    return menu;
  });
}

void visit_games(Console& console, const std::string& title, std::span<const GameRecord> games) {
  std::vector<GameRecord> found;
  std::span<const GameRecord> listed = games;
  std::string sought;
  Pager pager;
  const auto find_player = [&] {
    const auto name =
        console.interface().ask({.title = "Find a player",
                                 .text = "Type part of a name, or nothing for every game.",
                                 .fault_of = [](const std::string&) { return std::nullopt; }});
    if (!name) return;
    sought = fold_case(*name);
    found.clear();
    std::ranges::copy_if(games, std::back_inserter(found), [&](const GameRecord& game) {
      return fold_case(game.players.x + '\n' + game.players.o).find(sought) != std::string::npos;
    });
    listed = found;
    pager = {};
  };

  console.stay([&] {
    Section section = game_section("No player has that in their name.");
    section.heading =
        count_of(std::ssize(listed), "game") + (sought.empty() ? "" : " of " + sought);
    section.columns.erase(section.columns.begin() + 1);  // A tournament's games all end at once.
    for (std::size_t i = pager.begin(); i < pager.end(listed.size()); ++i) {
      Row row = history_row(listed[i]);
      row.erase(row.begin() + 1);
      const auto replay = [&, i] {
        console.interface().replay(listed, i, {.style = console.style});
      };
      section.items.push_back({.id = std::to_string(i), .cells = row, .action = replay});
    }
    Menu menu{.title = title,
              .sections = {section},
              .buttons = {{"find", {"Find a player"}, 'f', find_player}}};
    pager.add_buttons(menu, listed.size());
    return menu;
  });
}

}  // namespace ttt::client
