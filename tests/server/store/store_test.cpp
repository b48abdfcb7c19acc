// What the store keeps.
#include <algorithm>

#include "tests/server/store/store_fixture.hpp"

namespace ttt::server {
namespace {

using protocol::GameRecord;
using enum Mark;

TEST_F(StoreTest, GivesBackEveryFieldOfAMatch) {
  const SavedMatch unusual{
      .setup = {.id = 4'294'967'300,
                .room = "Ada's \"den\"; --",
                .settings = {"ultimate-majority", First::alternate, true, 30},
                .quick = true,
                .names = {"007", "a,b"},
                .tokens = {"0123", "1e99"},
                .address = "fe80::1",
                .computer = ComputerSeat{.mark = X, .level = engine::Level::best}},
      .latest = {.id = 4'294'967'300,
                 .progress = {.game = 6,
                              .score = {.wins = {.x = 1, .o = 2}, .draws = 3},
                              .moves = {"CC TL", "TL BR"},
                              .result = Result::of(O, "resign"),
                              .again = {.o = true},
                              .closed = true},
                 .quitter = X}};
  const std::vector matches{
      plain_match(1), plain_match(2, {.moves = won_game.moves, .result = top_row_result}), unusual};
  {
    Store store(path);
    for (const SavedMatch& match : matches) save_match(store, match);
  }
  EXPECT_EQ(Store(path).take_matches(), matches);
}

TEST_F(StoreTest, AFailedCommitLosesAllOfItsChangesAndNothingElse) {
  {
    Store store(path);
    save_match(store, plain_match(1));
    open().exec("CREATE TRIGGER no BEFORE DELETE ON matches BEGIN SELECT raise(FAIL, 'no'); END");
    const Change move = plain_match(1, {.moves = {"CC"}}).latest;
    EXPECT_THROW(commit_all(store, {move, won_game, DeleteMatch{1}}), StoreError);
  }
  Store store(path);
  EXPECT_EQ(store.take_matches(), std::vector{plain_match(1)});
  EXPECT_TRUE(games_in(store).games.empty());
}

TEST_F(StoreTest, KeepsOnlyTheLatestOfEachMatchAndNothingOfADeletedOne) {
  SavedMatch waiting = plain_match(2);
  waiting.setup.names.o = waiting.setup.tokens.o = "";
  waiting.setup.phase = Phase::reserved;
  const SavedMatch begun = plain_match(2, {.moves = {"CC"}});
  {
    Store store(path);
    save_match(store, plain_match(1));
    save_match(store, waiting);
    commit_all(store, {DeleteMatch{1}});
  }
  {
    Store store(path);
    EXPECT_EQ(store.take_matches(), std::vector{waiting});
    save_match(store, begun);
  }
  EXPECT_EQ(Store(path).take_matches(), std::vector{begun});
  EXPECT_EQ(number("SELECT count(*) FROM progress"), 1);
}

TEST_F(StoreTest, PagesThroughHistoryNewestFirst) {
  Store store(path);
  commit_all(store, std::vector<Change>(100, won_game));
  const auto page = [&](const protocol::ListGames& query) -> std::string {
    const auto [games, more] = games_in(store, query);
    if (games.empty()) return "none";
    return std::to_string(games.front().id) + " to " + std::to_string(games.back().id) +
           (more ? " and more" : "");
  };
  EXPECT_EQ(page({}), "100 to 51 and more");
  EXPECT_EQ(page({.before = 51}), "50 to 1");
  EXPECT_EQ(page({.before = 1}), "none");
  EXPECT_EQ(page({.before = INT64_MIN}), "none");
  EXPECT_EQ(page({.id = 7}), "7 to 7");
  EXPECT_EQ(page({.id = 101}), "none");

  GameRecord game = games_in(store, {.id = 7}).games.at(0);
  std::ranges::replace_if(game.ended, [](char c) { return c >= '0' && c <= '9'; }, '0');
  EXPECT_EQ(std::exchange(game.ended, ""), "0000-00-00T00:00:00Z");
  game.id = 0;
  EXPECT_EQ(game, won_game);
}

TEST_F(StoreTest, EachDatabaseKeepsItsOwnServerId) {
  const std::string id = Store(path).server_id();
  EXPECT_EQ(Store(path).server_id(), id);
  EXPECT_NE(Store(folder / "other.db").server_id(), id);
}

TEST_F(StoreTest, EachDatabaseKeepsItsOwnPrivateKey) {
  const protocol::Proof proof = Store(path).signer().prove({}, "");
  EXPECT_EQ(Store(path).signer().prove({}, ""), proof);
  EXPECT_NE(Store(folder / "other.db").signer().prove({}, "").public_key, proof.public_key);
}

}  // namespace
}  // namespace ttt::server
