// What the store keeps, and which files it refuses.
#include "server/store/store.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "server/core/room.hpp"
#include "server/store/schema.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;
using protocol::GameRecord;
using test::read_file;
using enum Mark;

const Result top_row{.winner = X, .reason = "line", .line = {"TL", "TC", "TR"}};
const GameRecord won_game{.variant = "classic",
                          .players = {.x = "Ada", .o = "林"},
                          .moves = {"TL", "CL", "TC", "CC", "TR"},
                          .result = top_row};

SavedMatch plain_match(RoomId id, Progress progress = {}) {
  return {.setup = {.id = id, .room = "den", .names = {"Ada", "林"}, .tokens = {"abc", "def"}},
          .latest = {.id = id, .progress = std::move(progress)}};
}

void save(Store& store, const SavedMatch& match) {
  store.apply(match.setup);
  store.apply(match.latest);
  store.commit();
}

class StoreTest : public testing::Test {
 protected:
  SQLite::Database open() const { return {path.string(), SQLite::OPEN_READWRITE}; }
  int number(const char* query) const { return open().execAndGet(query).getInt(); }

  test::TempFolder folder;
  fs::path path = folder / "server.db";
};

TEST_F(StoreTest, GivesBackEveryFieldOfAMatch) {
  const SavedMatch unusual{.setup = {.id = 4'294'967'300,
                                     .room = "Ada's \"den\"; --",
                                     .settings = {"ultimate-majority", First::alternate, true, 30},
                                     .quick = true,
                                     .names = {"007", "a,b"},
                                     .tokens = {"0123", "1e99"}},
                           .latest = {.id = 4'294'967'300,
                                      .progress = {.game = 6,
                                                   .score = {.wins = {.x = 1, .o = 2}, .draws = 3},
                                                   .moves = {"CC TL", "TL BR"},
                                                   .result = Result::of(O, "resign"),
                                                   .again = {.o = true},
                                                   .closed = true},
                                      .quitter = X}};
  const std::vector matches{plain_match(1),
                            plain_match(2, {.moves = won_game.moves, .result = top_row}), unusual};
  {
    Store store(path);
    for (const SavedMatch& match : matches) save(store, match);
  }
  EXPECT_EQ(Store(path).load_matches(), matches);
}

TEST_F(StoreTest, LosesAllOfAnUncommittedTurnAndNothingElse) {
  {
    Store store(path);
    save(store, plain_match(1));
    store.apply(plain_match(1, {.moves = {"CC"}}).latest);
    store.apply(won_game);
    store.apply(ForgetMatch{1});
  }
  Store store(path);
  EXPECT_EQ(store.load_matches(), std::vector{plain_match(1)});
  EXPECT_TRUE(store.history({}).games.empty());
}

TEST_F(StoreTest, AForgottenMatchLeavesNothingToTheNextWithItsId) {
  Store store(path);
  save(store, plain_match(1, {.moves = {"CC"}}));
  store.apply(ForgetMatch{1});
  store.commit();
  EXPECT_TRUE(store.load_matches().empty());
  save(store, plain_match(1));
  EXPECT_EQ(store.load_matches(), std::vector{plain_match(1)});
}

TEST_F(StoreTest, SweepsOldProgressAwayButKeepsEachMatchsLast) {
  const SavedMatch idle = plain_match(1, {.moves = {"CC"}});
  SavedMatch busy = plain_match(2);
  {
    Store store(path);
    save(store, idle);
    save(store, busy);
    for (int change = 0; change < 10'000; ++change) {
      ++busy.latest.progress.game;
      store.apply(busy.latest);
    }
    store.commit();
  }
  EXPECT_EQ(number("SELECT count(*) FROM progress"), 2);
  EXPECT_EQ(Store(path).load_matches(), (std::vector{idle, busy}));
}

TEST_F(StoreTest, PagesThroughHistoryNewestFirst) {
  Store store(path);
  for (int game = 0; game < 100; ++game) store.apply(won_game);
  store.commit();
  const auto page = [&](const protocol::ListGames& query) -> std::string {
    const auto [games, more] = store.history(query);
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

  GameRecord game = store.history({.id = 7}).games.at(0);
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

TEST_F(StoreTest, IsReadableByItsOwnerAlone) {
  const auto expect_private = [&] {
    Store store(path);
    store.apply(won_game);
    store.commit();
    for (const auto& file : fs::directory_iterator(path.parent_path())) {
      EXPECT_EQ(file.status().permissions(), fs::perms(0600)) << file;
    }
  };
  path = folder / "new/folder/server.db";
  expect_private();
  fs::permissions(path, fs::perms(0644));  // As a restored backup might be.
  expect_private();
}

// The fixture was written by ttt-server 1.0.0, then given plain tokens and times. Never remake it.
TEST_F(StoreTest, OpensAVersionOneDatabaseWhole) {
  fs::copy_file(TTT_SOURCE_DIR "/tests/server/store/version-1.db", path);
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
  const auto matches = store.load_matches();
  ASSERT_EQ(matches, expected);
  EXPECT_EQ(Room(matches[0]).match().game().cells(), "O...X....");

  const auto record = [](std::int64_t id, const char* variant, const Progress& game) {
    return GameRecord{id,         variant,      {"Ada", "林"},         X,
                      game.moves, *game.result, "2023-11-14T22:13:20Z"};
  };
  EXPECT_EQ(store.history({}).games,
            (std::vector{record(3, "ultimate-majority", expected[3].latest.progress),
                         record(2, "classic", expected[2].latest.progress),
                         record(1, "classic", {.moves = won_game.moves, .result = top_row})}));
  save(store, plain_match(5));
  EXPECT_EQ(store.load_matches().size(), 5);
}

/// Starts from a sound database with a match and a finished game in it.
class DatabaseFileTest : public StoreTest {
 protected:
  DatabaseFileTest() {
    Store store(path);
    store.apply(won_game);
    save(store, plain_match(1, {.moves = {"CC"}}));
  }

  void expect_refused_untouched(const std::string& reason) const {
    const auto contents = [&] { return read_file(path) + read_file(path.string() + "-wal"); };
    const std::string before = contents();
    try {
      Store(path).load_matches();
      ADD_FAILURE() << "It was accepted.";
    } catch (const StoreError& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, error.what());
      EXPECT_PRED_FORMAT2(testing::IsSubstring, path.string(), error.what());
    }
    EXPECT_TRUE(contents() == before) << "The file has changed.";
  }

  void migrate_with(std::initializer_list<const char*> later_steps) const {
    std::vector steps(migrations().begin(), migrations().end());
    steps.insert(steps.end(), later_steps);
    SQLite::Database database = open();
    migrate(database, steps);
  }
};

TEST_F(DatabaseFileTest, ANewerOneIsRefusedUntouched) {
  migrate_with({"CREATE TABLE later (id)"});
  expect_refused_untouched("newer");
}

TEST_F(DatabaseFileTest, OneThatAnotherServerHoldsIsRefusedUntouched) {
  Store holder(path);
  expect_refused_untouched("in use");
  save(holder, plain_match(2));
  EXPECT_EQ(holder.load_matches().size(), 2);
}

TEST_F(DatabaseFileTest, AForeignFileIsRefusedUntouched) {
  test::write_file(path, "");
  open().exec("CREATE TABLE recipes (name)");
  expect_refused_untouched("not a ttt database");
  test::write_file(path, "Dear diary,\n");
  expect_refused_untouched("not a ttt database");
}

TEST_F(DatabaseFileTest, ADamagedOneIsRefusedUntouched) {
  const std::string sound = read_file(path);
  test::write_file(path, sound.substr(0, sound.size() / 2));
  expect_refused_untouched("damaged");
  for (std::size_t page = 4096; page < sound.size(); page += 4096) {
    SCOPED_TRACE(page);
    test::write_file(path, std::string(sound).replace(page, 64, 64, '\xFF'));
    expect_refused_untouched("damaged");
  }
}

TEST_F(DatabaseFileTest, ABackupWithImpossibleContentsIsRefusedUntouched) {
  open().exec("PRAGMA journal_mode = DELETE");  // As VACUUM INTO makes them.
  const std::string sound = read_file(path);
  for (const char* damage : {"UPDATE progress SET moves = 'CC,CC'", "DROP TABLE games",
                             "UPDATE matches SET variant = 'chess'", "DELETE FROM server"}) {
    SCOPED_TRACE(damage);
    test::write_file(path, sound);
    open().exec(damage);
    expect_refused_untouched("damaged");
  }
}

TEST_F(DatabaseFileTest, AKilledServersLogIsRecoveredOrElseLeftUntouched) {
  const auto copy_as_if_killed = [&](const char* name) {
    fs::copy_file(path, folder / name);
    fs::copy_file(path.string() + "-wal", folder / (name + std::string("-wal")));
  };
  {
    Store store(path);
    save(store, plain_match(2));
    copy_as_if_killed("sound.db");
    save(store, plain_match(3, {.moves = {"CC", "CC"}}));
    copy_as_if_killed("damaged.db");
  }
  EXPECT_EQ(Store(folder / "sound.db").load_matches().size(), 2);
  path = folder / "damaged.db";
  expect_refused_untouched("damaged");
}

TEST_F(DatabaseFileTest, MigrationTakesOnlyTheNewStepsAndKeepsTheRows) {
  for (int time = 0; time < 2; ++time) {
    migrate_with({"ALTER TABLE games ADD COLUMN stars INTEGER DEFAULT 5"});
  }
  EXPECT_EQ(number("PRAGMA user_version"), std::ssize(migrations()) + 1);
  EXPECT_EQ(number("SELECT stars FROM games WHERE x_name = 'Ada'"), 5);
}

TEST_F(DatabaseFileTest, AFailedMigrationIsRolledBack) {
  EXPECT_THROW(migrate_with({"DELETE FROM games", "NOT SQL"}), SQLite::Exception);
  EXPECT_EQ(number("PRAGMA user_version"), std::ssize(migrations()));
  EXPECT_EQ(Store(path).history({}).games.size(), 1);
}

}  // namespace
}  // namespace ttt::server
