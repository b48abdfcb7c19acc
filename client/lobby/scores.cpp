#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "client/lobby/forms.hpp"
#include "client/lobby/live.hpp"
#include "client/lobby/places.hpp"
#include "client/lobby/wording.hpp"
#include "common/text/sentences.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::lobby {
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

void tell_rivalry(Visitor& visitor, const Server& server) {
  const auto name =
      ask_name(visitor, "Rivalry", "Whose record would you like to see?", visitor.name);
  const auto against = name ? ask_name(visitor, "Rivalry", *name + " against whom?") : std::nullopt;
  if (against) {
    visitor.news = record_text(fetch_rivalry(visitor.loop, server.address, *name, *against).get());
  }
}

}  // namespace

void visit_standings(Visitor& visitor, const Server& server) {
  const std::span variants = all_variants();
  std::size_t variant = 0;
  Pager pager;
  Live<std::vector<protocol::Standing>> standings(
      [&] {
        return fetch_standings(visitor.loop, server.address, std::string(variants[variant].name));
      },
      scores_period);
  const auto next_variant = [&] { return (variant + 1) % variants.size(); };
  const auto show_next_variant = [&] {
    variant = next_variant();
    pager = {};
    standings.forget();
  };

  visitor.stay([&](Time now) {
    Menu menu{.title = "Standings · " + server.title, .note = std::string(names_are_open)};
    standings.update(now, menu);
    Section section{.heading = fmt::format("Elo ratings in {}: choose a player to see their games",
                                           variants[variant].name),
                    .columns = standings_columns,
                    .alignment = "rlrrrrr",
                    .if_empty = standings.if_empty("No game has counted yet.")};
    const std::size_t count = standings.answer() ? standings.answer()->size() : 0;
    for (std::size_t i = pager.begin(); i < pager.end(count); ++i) {
      const protocol::Standing& player = (*standings.answer())[i];
      Row row = standings_row(i + 1, player);
      if (fold_case(player.name) == fold_case(visitor.name)) row[1] += " (you)";
      const auto see_games = [&, name = player.name] { visit_history(visitor, server, name); };
      section.items.push_back({.id = "player " + player.name, .cells = row, .action = see_games});
    }
    menu.sections = {section};
    menu.buttons = {
        {"variant",
         {fmt::format("Show {}", variants[next_variant()].name)},
         'v',
         show_next_variant},
        {"yours", {"Your games"}, 'g', [&] { visit_history(visitor, server, visitor.name); }},
        {"all", {"All games"}, 'a', [&] { visit_history(visitor, server, std::nullopt); }},
        {"rivalry", {"Rivalry"}, 'r', [&] { tell_rivalry(visitor, server); }}};
    pager.add_buttons(menu, count);
    return menu;
  });
}

void visit_history(Visitor& visitor, const Server& server,
                   const std::optional<std::string>& player) {
  // The pages that lead to the one shown, each as the id that its games come before.
  std::vector<std::optional<std::int64_t>> pages{std::nullopt};
  Live<protocol::GameList> history(
      [&] {
        return fetch_games(visitor.loop, server.address,
                           {.before = pages.back(), .player = player});
      },
      scores_period);
  Live<protocol::Rivalry> rivalry(
      [&] { return fetch_rivalry(visitor.loop, server.address, visitor.name, *player); },
      scores_period);
  const bool is_a_rival = player && fold_case(*player) != fold_case(visitor.name);

  visitor.stay([&](Time now) {
    Menu menu{.title = fmt::format("{} · {}", player ? "Games of " + *player : "Finished games",
                                   server.title)};
    if (is_a_rival) rivalry.update(now, menu);
    if (rivalry.answer()) menu.note = record_text(*rivalry.answer());
    history.update(now, menu);

    Section section = game_section(history.if_empty("No finished games."));
    const auto list =
        std::make_shared<protocol::GameList>(history.answer().value_or(protocol::GameList()));
    for (std::size_t i = 0; i < list->games.size(); ++i) {
      section.items.push_back(
          {.id = std::to_string(list->games[i].id),
           .cells = history_row(list->games[i]),
           .action = [&visitor, list, i] { visitor.interface.replay(list->games, i); }});
    }
    menu.sections = {section};
    if (list->more && !list->games.empty()) {
      menu.buttons.push_back({"older", {"Older games"}, 'o', [&, list] {
                                pages.emplace_back(list->games.back().id);
                                history.forget();
                              }});
    }
    if (pages.size() > 1) {
      menu.buttons.push_back({"newer", {"Newer games"}, 'n', [&] {
                                pages.pop_back();
                                history.forget();
                              }});
    }
    return menu;
  });
}

void visit_games(Visitor& visitor, const std::string& title, std::span<const GameRecord> games) {
  std::vector<GameRecord> found;
  std::span<const GameRecord> listed = games;
  std::string sought;
  Pager pager;
  const auto find_player = [&] {
    const auto name =
        visitor.interface.ask({.title = "Find a player",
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

  visitor.stay([&](Time /*now*/) {
    Section section = game_section("No player has that in their name.");
    section.heading =
        count_of(std::ssize(listed), "game") + (sought.empty() ? "" : " of " + sought);
    section.columns.erase(section.columns.begin() + 1);  // A tournament's games all end at once.
    for (std::size_t i = pager.begin(); i < pager.end(listed.size()); ++i) {
      Row row = history_row(listed[i]);
      row.erase(row.begin() + 1);
      const auto replay = [&, i] { visitor.interface.replay(listed, i); };
      section.items.push_back({.id = std::to_string(i), .cells = row, .action = replay});
    }
    Menu menu{.title = title,
              .sections = {section},
              .buttons = {{"find", {"Find a player"}, 'f', find_player}}};
    pager.add_buttons(menu, listed.size());
    return menu;
  });
}

}  // namespace ttt::client::lobby
