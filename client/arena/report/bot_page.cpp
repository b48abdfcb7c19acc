// One student's page. Of the other bots it has only names, moves and the kinds of their faults.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "client/arena/report/pages.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

constexpr std::size_t mistakes_to_show = 6;

/// report.js draws the board here. The attributes may mark a move played, and a better one.
std::string board_figure(const Bout& bout, std::size_t moves, std::string_view attributes = "") {
  return fmt::format(R"(<div class="figure" data-moves="{}"{}></div>)",
                     fmt::join(std::span(bout.record.moves).first(moves), ","), attributes);
}

std::string link_to_move(const Bout& bout, Mark side, std::size_t moves) {
  return fmt::format(R"(<a href="#game-{0}-{1}">game {0}, against <bdi>{2}</bdi></a>)",
                     bout.record.id, moves, html_text(bout.record.players[opponent(side)]));
}

std::string verdict_of(const Tally& tally) {
  const auto verdict = [](std::string_view tint, const std::string& words) {
    return fmt::format(R"(<p id="verdict" class="{}">{}</p>)", tint, words);
  };
  if (!tally.has_moved && tally.faults.empty()) {
    return verdict("draw", "<b>The run was interrupted</b> before your bot was asked for a move.");
  }
  if (!tally.has_moved) {
    return verdict("loss", fmt::format("<b>Your bot made no legal move:</b> it {}. So it wins "
                                       "nothing, even where its opponent forfeited first.",
                                       words_for(tally.faults.begin()->first).label));
  }
  if (tally.forfeits > 0) {
    return verdict("warning", fmt::format("<b>Your bot ran,</b> but forfeited {} of its {}.",
                                          tally.forfeits, count_of(tally.games(), "game")));
  }
  return verdict("win", "<b>Your bot ran.</b> Every move was legal and in time.");
}

std::string forfeit_card(const Tally::Forfeits& forfeits) {
  const Bout& bout = forfeits.example;
  const Forfeit& forfeit = *bout.forfeit;

  const Mark side = opponent(*bout.record.result.winner);
  const bool has_run = forfeit.fault != Fault::not_compiled;

  std::string text = fmt::format("<h3>It {} <small>{}</small></h3>", words_for(forfeit.fault).label,
                                 forfeits.games > 0 ? count_of(forfeits.games, "game") : "");
  if (has_run) {
    text += fmt::format(
        "<p>Your bot {}. It was to move here as {}, in {}.</p>", html_text(forfeit.what()),
        name_of(side),
        forfeits.games > 0 ? link_to_move(bout, side, bout.moves.size()) : "a trial game");
  }
  if (const std::string_view advice = forfeit.advice(); !advice.empty()) {
    text += fmt::format(R"(<p class="advice">{}</p>)", html_text(advice));
  }
  if (!forfeit.errors.empty()) {
    text += fmt::format(R"(<p class="note">{}</p><pre>{}</pre>)",
                        has_run ? "The end of its standard error:" : "The compiler said:",
                        html_text(forfeit.errors));
  }
  return fmt::format("<article class=\"forfeit\">{}<div>{}</div></article>\n",
                     has_run ? board_figure(bout, bout.moves.size()) : "", text);
}

std::string forfeits_section(const Tally& tally) {
  if (tally.faults.empty()) return "";
  std::string cards;
  for (const auto& [fault, forfeits] : tally.faults) cards += forfeit_card(forfeits);
  return fmt::format("<section id=\"forfeits\"><h2>Forfeits</h2>\n{}</section>\n", cards);
}

/// One mistake, and how often the bot made it in the same position.
struct Lesson {
  const Bout* bout;
  const engine::Mistake* mistake;
  int times = 0;
};

/// The most frequent first, and then the costliest.
std::vector<Lesson> lessons_for(const Contents& contents, std::size_t place) {
  std::vector<Lesson> lessons;
  std::map<std::string, std::size_t> by_position;
  for (const std::size_t index : contents.games_of[place]) {
    const Report::Game& game = contents.games[index];
    for (const engine::Mistake& mistake : game.bout.mistakes) {
      if (mistake.mover != side_of(place, game)) continue;
      std::string marks(81, no_mark);
      for (std::size_t move = 0; move < mistake.move; ++move) {
        marks[game.bout.moves[move].index()] = to_char(move % 2 == 0 ? Mark::X : Mark::O);
      }
      marks[mistake.played.index()] = '!';
      const auto [found, is_new] = by_position.emplace(marks, lessons.size());
      if (is_new) lessons.push_back({.bout = &game.bout, .mistake = &mistake});
      ++lessons[found->second].times;
    }
  }
  std::ranges::sort(lessons, std::greater(), [](const Lesson& lesson) {
    return std::tuple(lesson.times, lesson.mistake->cost(), -lesson.bout->record.id,
                      lesson.mistake->move);
  });
  return lessons;
}

std::string cost_in_words(const engine::Mistake& mistake) {
  if (const auto lost = mistake.thrown_away()) return fmt::format("Threw away a {}", *lost);
  if (mistake.after.forced_winner() == opponent(mistake.mover)) return "Allowed a forced win";
  return fmt::format("Chances fell from about {}% to {}%", mistake.before.chances[mistake.mover],
                     mistake.after.chances[mistake.mover]);
}

std::string lesson_card(const Lesson& lesson, const Variant& variant) {
  const engine::Mistake& mistake = *lesson.mistake;
  const std::string squares =
      fmt::format(R"( data-played="{}" data-better="{}")", variant.name_of(mistake.played),
                  variant.name_of(mistake.better));
  return fmt::format(
      R"(<article class="lesson">{}<h3>{} <small>{}</small></h3><p class="choice">As {} it played )"
      R"(<b class="played">{} {}</b><br>A better move is <b class="better">{} {}</b></p>)"
      R"(<p class="note">See {}.</p></article>)"
      "\n",
      board_figure(*lesson.bout, mistake.move, squares), cost_in_words(mistake),
      lesson.times > 1 ? fmt::format("{} times", lesson.times) : "", name_of(mistake.mover),
      mistake.played.row, mistake.played.col, mistake.better.row, mistake.better.col,
      link_to_move(*lesson.bout, mistake.mover, mistake.move + 1));
}

std::string mistakes_section(const Contents& contents, std::size_t place) {
  const Tally& tally = contents.results[place];
  if (!tally.has_moved) return "";
  std::vector<Lesson> lessons = lessons_for(contents, place);
  const auto reviewed = std::ranges::count_if(
      contents.games_of[place], [&](std::size_t game) { return contents.reviewed.contains(game); });
  std::string note =
      contents.results.counts_mistakes()
          ? "A mistake is a move that throws away a win or a draw, against perfect play."
          : fmt::format("These are estimates, from a quick search of {} of its {}.", reviewed,
                        count_of(tally.games(), "game"));
  if (lessons.empty()) note += " None was found.";
  if (lessons.size() > mistakes_to_show) {
    note += fmt::format(" Here are {} of {} different ones; the others are marked in the games.",
                        mistakes_to_show, lessons.size());
    lessons.resize(mistakes_to_show);
  }
  std::string cards;
  for (const Lesson& lesson : lessons) {
    cards += lesson_card(lesson, *contents.results.tournament().variant);
  }
  return fmt::format(R"(<section id="mistakes"><h2>Mistakes</h2><p class="note">{}</p>
<div class="lessons">
{}</div></section>
)",
                     note, cards);
}

std::string game_chip(const Tally& tally, const Bout& bout, Mark side) {
  const auto chip = [&](std::string_view tint, std::string_view words) {
    return fmt::format(R"(<a class="{0}" href="#game-{1}" title="Game {1}">{2} as {3}</a>)", tint,
                       bout.record.id, words, name_of(side));
  };
  if (!bout.record.result.winner) return chip("draw", "Drew");
  if (bout.is_forfeited_by(side)) return chip("loss", "Forfeited");
  const bool has_won = bout.record.result.winner == side && tally.wins > 0;
  return has_won ? chip("win", "Won") : chip("loss", "Lost");
}

std::string games_section(const Contents& contents, std::size_t place) {
  const Tally& tally = contents.results[place];
  std::vector<std::string> chips(contents.ranking.size());
  for (const std::size_t index : contents.games_of[place]) {
    const Report::Game& game = contents.games[index];
    const Mark side = side_of(place, game);
    chips[game.pairing[opponent(side)]] += game_chip(tally, game.bout, side);
  }
  std::string rows;
  for (const std::size_t other : contents.ranking) {
    if (chips[other].empty()) continue;
    rows += fmt::format(R"(<tr><th scope="row"><bdi>{}</bdi></th><td class="points">{}</td>)"
                        "<td><div class=\"chips\">{}</div></td></tr>\n",
                        html_text(contents.results[other].name), tally.points_against[other],
                        chips[other]);
  }
  return fmt::format(R"(<section><h2>Games</h2><p class="note">Choose a game to step through it.</p>
<div class="sheet"><table id="games"><thead><tr><th class="name">Against</th><th>Points</th>
<th class="name">Games</th></tr></thead><tbody>
{}</tbody></table></div></section>
)",
                     rows);
}

}  // namespace

std::string bot_page(const Contents& contents, std::size_t place) {
  const Tally& tally = contents.results[place];
  const std::string file = contents.results.tournament().entrants[place].source.filename();
  const auto rank = std::ranges::find(contents.ranking, place) - contents.ranking.begin() + 1;
  const std::string body = fmt::format(
      R"(<header><p class="kicker"><a href="index.html">Tournament results</a></p>
<h1><bdi>{}</bdi></h1><p>{}{}</p></header>
{}
<dl class="figures"><div><dt>Place</dt><dd>{} <small>of {}</small></dd></div>
<div><dt>Points</dt><dd>{} <small>of {}</small></dd></div><div><dt>Won</dt><dd>{}</dd></div>
<div><dt>Drawn</dt><dd>{}</dd></div><div><dt>Lost</dt><dd>{}</dd></div></dl>
{}{}{})",
      html_text(tally.name), file.empty() ? "" : fmt::format("<bdi>{}</bdi> · ", html_text(file)),
      conditions_of(contents.results), verdict_of(tally), rank, contents.ranking.size(),
      tally.points(), tally.games(), tally.wins, tally.draws, tally.losses, forfeits_section(tally),
      mistakes_section(contents, place), games_section(contents, place));
  return framed_page(contents, tally.name + ": tournament results", body, contents.games_of[place]);
}

}  // namespace ttt::client
