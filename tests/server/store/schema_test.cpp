// A database of each format opens whole.
#include "server/store/schema.hpp"

#include "tests/server/store/store_fixture.hpp"

namespace ttt::server {
namespace {

using protocol::GameRecord;
using enum Mark;

// The fixture was written by ttt-server 1.0.0, then given plain tokens and times. Never remake it.
TEST_F(StoreTest, OpensAVersionOneDatabaseWhole) {
  copy_fixture("version-1.db");
  Store store(path);
  EXPECT_EQ(store.server_id(), "version-1-server");

  const std::vector<SavedMatch> expected{
      {{1, "live", {}, false, {"Ada", "林"}, {"x-token-1", "o-token-1"}},
       {1, {.game = 2, .score = {.wins = {.x = 1}}, .moves = {"CC", "TL"}}}},
      {{2,
        "big",
        {"ultimate", First::alternate, true, 3600},
        false,
        {"Ada", "林"},
        {"x-token-2", "o-token-2"}},
       {2, {.moves = {"CC TL", "TL BR"}}}},
      {{3, "drawn", {}, false, {"Ada", "林"}, {"x-token-3", "o-token-3"}},
       {3,
        {.score = {.draws = 1},
         .moves = {"TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL", "BR"},
         .result = Result::of(std::nullopt, "full"),
         .again = {.o = true}}}},
      {{4,
        "left",
        {.variant = "ultimate-majority"},
        false,
        {"Ada", "林"},
        {"x-token-4", "o-token-4"}},
       {4,
        {.score = {.wins = {.o = 1}},
         .moves = {"BR CC"},
         .result = Result::of(O, "left"),
         .closed = true},
        X}}};
  EXPECT_EQ(store.take_matches(), expected);

  const auto record = [](std::int64_t id, const char* variant, const Progress& game) {
    return GameRecord{id,         variant,      {"Ada", "林"},         X,
                      game.moves, *game.result, "2023-11-14T22:13:20Z"};
  };
  EXPECT_EQ(
      games_in(store).games,
      (std::vector{record(3, "ultimate-majority", expected[3].latest.progress),
                   record(2, "classic", expected[2].latest.progress),
                   record(1, "classic", {.moves = won_game.moves, .result = top_row_result})}));
}

// The fixture was written by ttt-server 1.1.0, then given plain tokens and times. Never remake it.
TEST_F(StoreTest, OpensAVersionTwoDatabaseWhole) {
  copy_fixture("version-2.db");
  Store store(path);
  EXPECT_EQ(store.server_id(), "version-2-server");

  const std::vector<SavedMatch> expected{
      {{1, "live", {}, false, {"ada", "林"}, {"x-token-1", "o-token-1"}, "127.0.0.1"},
       {1, {.game = 2, .score = {.wins = {.x = 1}}, .moves = {"CC", "TL"}}}},
      {{2, "drawn", {}, false, {"林", "Ada"}, {"x-token-2", "o-token-2"}, "127.0.0.1"},
       {2,
        {.score = {.draws = 1},
         .moves = {"TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL", "BR"},
         .result = Result::of(std::nullopt, "full")}}},
      {{3,
        "private-0123456789abcdef",
        {.is_private = true},
        false,
        {"Sam", "Computer/best"},
        {"x-token-3", "o-token-3"},
        "127.0.0.1",
        ComputerSeat{O, engine::Level::best}},
       {3, {.moves = {"TL", "CC"}}}},
      {{4,
        "waiting",
        {.variant = "ultimate", .clock = 30},
        false,
        {"Kim", ""},
        {"x-token-4", ""},
        "127.0.0.1"},
       {4}}};
  EXPECT_EQ(store.take_matches(), expected);

  const Progress& drawn = expected[1].latest.progress;
  const std::string ended = "2023-11-14T22:13:20Z";
  EXPECT_EQ(games_in(store, {.player = "ADA"}).games,
            (std::vector<GameRecord>{
                {2, "classic", {"林", "Ada"}, X, drawn.moves, *drawn.result, ended},
                {1, "classic", {"ada", "林"}, X, won_game.moves, top_row_result, ended}}));
  EXPECT_EQ(std::get<protocol::Standings>(store.answer(protocol::ListStandings{})).players,
            (std::vector<protocol::Standing>{{"Ada", 1515, 2, 1, 1, 0}, {"林", 1485, 2, 0, 1, 1}}));
  EXPECT_EQ(std::get<protocol::Rivalry>(store.answer(protocol::AskRivalry{"林", "ada"})),
            (protocol::Rivalry{"林", "Ada", 0, 1, 1}));
}

TEST_F(StoreTest, AnUpgradeHappensOnceAndTheDatabaseGoesOn) {
  copy_fixture("version-1.db");
  {
    Store store(path);
    save_match(store, plain_match(5));
  }
  EXPECT_EQ(number("PRAGMA user_version"), current_format);
  EXPECT_EQ(Store(path).take_matches().size(), 5);
}

TEST_F(StoreTest, AnUpgradeBringsBackNoForgottenMatch) {
  copy_fixture("version-1.db");
  open().exec("DELETE FROM matches WHERE id != 3");  // Format 1 left their progress behind.
  EXPECT_EQ(Store(path).take_matches().size(), 1);
  EXPECT_EQ(number("SELECT count(*) FROM progress"), 1);
}

TEST_F(StoreTest, AnUpgradeThatFailsAtAnyStageLeavesTheFileAsItWas) {
  for (const char* damage : {"CREATE TABLE changes (id)", "UPDATE progress SET moves = 'CC,CC'"}) {
    SCOPED_TRACE(damage);
    copy_fixture("version-1.db");
    open().exec(damage);
    const std::string before = test::read_file(path);
    EXPECT_THAT([&] { const Store store(path); }, fails_with("damaged"));
    EXPECT_TRUE(test::read_file(path) == before) << "The file has changed.";
    EXPECT_EQ(number("PRAGMA user_version"), 1);
  }
}

}  // namespace
}  // namespace ttt::server
