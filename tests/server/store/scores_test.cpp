// Standings, rivalries, and the games of one player.
#include "server/store/scores.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

#include "server/store/database.hpp"
#include "tests/server/store/store_fixture.hpp"

namespace ttt::server {
namespace {

using protocol::Rivalry;
using protocol::Standing;
using testing::ElementsAre;
using enum Mark;

protocol::GameRecord game_between(const std::string& x, const std::string& o,
                                  std::optional<Mark> winner,
                                  const std::string& variant = "classic") {
  return {.variant = variant,
          .players = {.x = x, .o = o},
          .moves = {"TL", "CC"},
          .result = Result::of(winner, winner ? "resign" : "full")};
}

class ScoresTest : public StoreTest {
 protected:
  void add(const protocol::GameRecord& game) { commit_all(*store, {game}); }

  std::vector<Standing> table(const std::string& variant = "classic") {
    return std::get<protocol::Standings>(store->answer(protocol::ListStandings{.variant = variant}))
        .players;
  }

  Rivalry rivalry(const std::string& name, const std::string& against) {
    return std::get<protocol::Rivalry>(
        store->answer(protocol::AskRivalry{.name = name, .against = against}));
  }

  std::vector<std::int64_t> ids(const protocol::ListGames& query) {
    std::vector<std::int64_t> found;
    for (const auto& game : games_in(*store, query).games) found.push_back(game.id);
    return found;
  }

  std::optional<Store> store{path};
};

TEST(Rating, MovesByHowUnexpectedTheResultWas) {
  // 400 points ahead is odds of ten to one.
  const ByMark<double> before{.x = 1900, .o = 1500};
  EXPECT_NEAR(rating_gain_of_x(before, X), 32.0 / 11, 1e-9);
  EXPECT_NEAR(rating_gain_of_x(before, O), -320.0 / 11, 1e-9);
  EXPECT_NEAR(rating_gain_of_x(before, std::nullopt), 16 - 320.0 / 11, 1e-9);
}

TEST_F(ScoresTest, EachVariantHasItsOwnRatingsAndARivalryHasThemAll) {
  add(game_between("Ada", "Lin", X));
  EXPECT_THAT(table(),
              ElementsAre(Standing{"Ada", 1516, 1, 1, 0, 0}, Standing{"Lin", 1484, 1, 0, 0, 1}));
  add(game_between("Lin", "Ada", std::nullopt));
  add(game_between("Lin", "Ada", O, "ultimate"));
  add(game_between("Lin", "Ada", X, "ultimate"));
  store.emplace(path);
  EXPECT_THAT(table(),
              ElementsAre(Standing{"Ada", 1515, 2, 1, 1, 0}, Standing{"Lin", 1485, 2, 0, 1, 1}));
  EXPECT_THAT(table("ultimate"),
              ElementsAre(Standing{"Lin", 1501, 2, 1, 0, 1}, Standing{"Ada", 1499, 2, 1, 0, 1}));
  EXPECT_THAT(table("ultimate-majority"), ElementsAre());
  EXPECT_EQ(rivalry("Ada", "Lin"), (Rivalry{"Ada", "Lin", 2, 1, 1}));
  EXPECT_EQ(rivalry("Lin", "Ada"), (Rivalry{"Lin", "Ada", 1, 1, 2}));
  EXPECT_EQ(rivalry("Ada", "Ada"), (Rivalry{"Ada", "Ada", 0, 0, 0}));
  EXPECT_EQ(rivalry("Nobody", "Ada"), (Rivalry{"Nobody", "Ada", 0, 0, 0}));
}

TEST_F(ScoresTest, RatingsAreKeptUnrounded) {
  // Rounding after each game would stop at 1860, where a win is worth under half a point.
  commit_all(*store, std::vector<Change>(1000, game_between("Ada", "Lin", X)));
  EXPECT_EQ(table().at(0).rating, 2012);
}

TEST_F(ScoresTest, ANameIsOnePlayerHoweverItIsSpelledAndIsShownAsLastSpelled) {
  add(game_between("zoë", "林", X));
  add(game_between("林", "ZOE\u0308", O));
  add(game_between("Zoë", "林", X, "ultimate"));
  EXPECT_EQ(table().at(0), (Standing{"Zoë", 1531, 2, 2, 0, 0}));
  EXPECT_EQ(rivalry(" ZOË ", "林"), (Rivalry{"Zoë", "林", 3, 0, 0}));
  EXPECT_THAT(ids({.player = "zOË"}), ElementsAre(3, 2, 1));
}

TEST_F(ScoresTest, NamesAreOnlyText) {
  add(game_between("007", "7", X));
  add(game_between("%", "'; DROP TABLE games; --", O));
  EXPECT_EQ(table().size(), 4);
  EXPECT_EQ(rivalry("7", "007"), (Rivalry{"7", "007", 0, 0, 1}));
  EXPECT_THAT(ids({.player = "%"}), ElementsAre(2));
}

TEST_F(ScoresTest, SomeGamesAreInTheHistoryButDoNotCount) {
  add(game_between("Guest", "Lin", X));
  add(game_between("Lin", "GUEST", X));
  add(game_between("Lin", "lin", X));
  protocol::GameRecord unanswered = game_between("Ada", "Lin", X);
  unanswered.moves.pop_back();
  add(unanswered);
  EXPECT_THAT(table(), ElementsAre());
  EXPECT_EQ(rivalry("Ada", "Lin"), (Rivalry{"Ada", "Lin", 0, 0, 0}));
  EXPECT_THAT(ids({.player = "Lin"}), ElementsAre(4, 3, 2, 1));
}

TEST_F(ScoresTest, StandingsComeInPagesWithEqualRatingsInOrderOfName) {
  for (int pair = 199; pair >= 100; --pair) {
    add(game_between(fmt::format("winner {}", pair), fmt::format("loser {}", pair), X));
  }
  const auto page = [&](std::int64_t skip) -> std::string {
    const auto [variant, players, more] =
        std::get<protocol::Standings>(store->answer(protocol::ListStandings{.skip = skip}));
    if (players.empty()) return "none";
    return players.front().name + " to " + players.back().name + (more ? " and more" : "");
  };
  EXPECT_EQ(page(0), "winner 100 to winner 199 and more");
  EXPECT_EQ(page(99), "winner 199 to loser 198 and more");
  EXPECT_EQ(page(100), "loser 100 to loser 199");
  EXPECT_EQ(page(200), "none");
  EXPECT_EQ(page(INT64_MAX), "none");
}

TEST_F(ScoresTest, APlayersGamesComeInPages) {
  for (int round = 0; round < 30; ++round) {
    commit_all(*store, {game_between("Ada", "Lin", X), game_between("Sam", "Lin", X),
                        game_between("Sam", "Ada", X)});
  }
  const protocol::GameList first = games_in(*store, {.player = "Ada"});
  EXPECT_TRUE(first.more);
  EXPECT_EQ(first.games.at(49).id, 16);
  EXPECT_THAT(ids({.before = 16, .player = "Ada"}), ElementsAre(15, 13, 12, 10, 9, 7, 6, 4, 3, 1));
  EXPECT_THAT(ids({.id = 3, .player = "Ada"}), ElementsAre(3));
  EXPECT_THAT(ids({.id = 2, .player = "Ada"}), ElementsAre());
}

TEST_F(ScoresTest, AnUpgradeGivesTheScoresThatPlayingWouldHave) {
  const std::array names{"Ada", "ada", "Lin", "林", "Zoë", "ZOË", "Guest"};
  const std::array<std::optional<Mark>, 3> winners{X, O, std::nullopt};
  std::mt19937 random(1);
  const auto any = [&](const auto& values) { return values.at(random() % values.size()); };

  path = folder / "old.db";
  copy_fixture("version-1.db");
  open().exec("DELETE FROM games");
  SQLite::Database old = open();
  old.exec("BEGIN");
  SQLite::Statement insert(old, "INSERT INTO games VALUES (NULL,?,?,?,'X',?,?,'resign','',0)");
  for (int number = 0; number < 300; ++number) {
    auto game =
        game_between(any(names), any(names), any(winners), number % 3 ? "classic" : "ultimate");
    if (number % 7 == 0) game.moves.pop_back();
    add(game);
    sql::run(insert, game.variant, game.players.x, game.players.o, sql::joined(game.moves),
             game.result.winner);
  }
  old.exec("COMMIT");

  const auto all = [&] {
    return std::tuple(table(), table("ultimate"), rivalry("zoë", "ADA"), ids({.player = "ada"}));
  };
  const auto played = all();
  ASSERT_EQ(table().size(), 4);
  store.emplace(path);
  EXPECT_EQ(all(), played);
}

}  // namespace
}  // namespace ttt::server
