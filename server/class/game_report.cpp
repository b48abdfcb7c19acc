#include "server/class/game_report.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

namespace work = protocol::work;

/// A game with nothing in it that a bot wrote.
struct PublicGame {
  const NumberedGame& played;
  ByMark<std::ptrdiff_t> players;
};

void fields(protocol::Writer& field, const PublicGame& shown) {
  const work::Game& game = shown.played.game;
  field("id", shown.played.id);
  for (const Mark mark : both_marks) field(name_of(mark), shown.players[mark]);
  field("moves", game.moves);
  field("winner", game.winner);
  field("line", game.line);
  if (game.forfeit) field("fault", game.forfeit->fault);
  field.within("better", [&](protocol::Writer& move) {
    for (const auto& mistake : game.mistakes) move(std::to_string(mistake.move), mistake.better);
  });
}

/// A bot's forfeits, with the first in the report as an example.
struct OwnForfeits {
  const NumberedGame& example;
  int games = 0;
};

void fields(protocol::Writer& field, const OwnForfeits& forfeits) {
  const work::Game& game = forfeits.example.game;
  fields(field, *game.forfeit);
  field("games", forfeits.games);
  if (game.forfeit->compiled) field("game", forfeits.example.id);
  field("moves", game.moves);
}

bool was_played(const NumberedGame& numbered) {
  return !numbered.game.forfeit || numbered.game.forfeit->compiled;
}

void own_fields(protocol::Writer& field, const GameReport& report) {
  std::vector<std::vector<work::Turn>> turns;
  std::vector<OwnForfeits> forfeits;
  for (const NumberedGame& numbered : report.games) {
    const work::Game& game = numbered.game;
    const Mark side = game.bots.x == report.own->bot ? Mark::X : Mark::O;
    if (was_played(numbered)) turns.push_back(game.turns[side]);
    if (!game.forfeit || game.winner == side) continue;
    if (forfeits.empty()) forfeits.push_back({numbered});
    ++forfeits.front().games;
  }
  field("bot", 0);
  field("file", report.own->file);
  field("warnings", report.own->warnings);
  field("turns", turns);
  field("forfeits", forfeits);
}

}  // namespace

void fields(protocol::Writer& field, const GameReport& report) {
  std::vector<BotId> bots;
  std::vector<std::string> names;
  const auto index_of = [&](BotId bot) {
    if (std::ranges::count(bots, bot) == 0) {
      bots.push_back(bot);
      names.push_back(report.name_of_bot(bot));
    }
    return std::ranges::find(bots, bot) - bots.begin();
  };
  if (report.own) index_of(report.own->bot);
  std::vector<PublicGame> games;
  for (const NumberedGame& numbered : report.games) {
    const ByMark<BotId>& players = numbered.game.bots;
    if (!was_played(numbered)) continue;
    games.push_back({numbered, {index_of(players.x), index_of(players.o)}});
  }

  const Variant& variant = *find_variant(report.rules.variant);
  field("variant", variant.name);
  field("side", variant.side);
  field("solved", variant.is_classic());
  field("moveMs", report.rules.move_ms);
  field("firstMoveMs", report.rules.first_move_ms());
  field("names", names);
  field("hasMoved", std::vector(names.size(), true));  // Each opponent is a level or a hand-in.
  field("games", games);
  if (report.own) field.within("own", [&](protocol::Writer& own) { own_fields(own, report); });
}

}  // namespace ttt::server
