// A database of each format opens whole.
#include "server/store/database.hpp"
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
        "127.0.0.1",
        std::nullopt,
        Phase::reserved},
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

// The fixture was written by ttt-server 1.2.0, then given plain tokens and times. Never remake it.
TEST_F(StoreTest, OpensAVersionThreeDatabaseWhole) {
  copy_fixture("version-3.db");
  Store store(path);
  EXPECT_EQ(store.server_id(), "version-3-server");

  const std::vector<SavedMatch> matches = store.take_matches();
  ASSERT_EQ(matches.size(), 3);
  EXPECT_EQ(matches[0].setup.phase, Phase::held);
  EXPECT_TRUE(matches[1].latest.progress.closed);
  EXPECT_EQ(matches[2], (SavedMatch{{.id = 3,
                                     .room = "fox22-000003",
                                     .settings = {.clock = 20},
                                     .names = {"林", "Ada"},
                                     .tokens = {"x-token-3", "o-token-3"},
                                     .address = "127.0.0.1",
                                     .party = "fox22"},
                                    {3, {.moves = {"CC"}}}}));

  const SavedParty party = store.take_parties().at(0);
  EXPECT_EQ(party.setup, (PartySetup{"fox22", "the-key", "classic", 20, "127.0.0.1",
                                     protocol::PartyStatus::running, std::chrono::seconds(890),
                                     std::chrono::seconds(900)}));
  EXPECT_EQ(party.entrants,
            (std::vector<Entrant>{
                {"fox22", 1, "token-1", "Ada", Entry::in, 1, 0, 0, 0, 0, false, 0, 3, O, 2},
                {"fox22", 2, "token-2", "林", Entry::in, 0, 0, 1, 0, 0, false, 0, 3, X, 1},
                {"fox22", 3, "token-3", "Rude", Entry::removed}}));
  EXPECT_EQ(games_in(store).games.at(0).moves, won_game.moves);
}

TEST_F(StoreTest, AnUpgradeJoinsNamesThatReadTheSame) {
  copy_fixture("version-2.db");
  open().exec(
      "INSERT INTO players VALUES ('o’neil', 'O’Neil'), ('o''neil', 'O''Neil'), ('\u200B', "
      "'\u200B');"
      "INSERT INTO standings VALUES ('ultimate', 'o’neil', 1600, 3, 1, 0),"
      "  ('ultimate', 'o''neil', 1400, 0, 0, 2), ('ultimate', '\u200B', 1500, 1, 0, 1);"
      "INSERT INTO rivalries VALUES ('ada', 'o’neil', 0, 1, 3), ('ada', 'o''neil', 1, 0, 0),"
      "  ('o''neil', 'o’neil', 0, 0, 1);"
      "UPDATE games SET x_name = 'O’Neil', x_key = 'o’neil' WHERE id = 2");
  Store store(path);
  EXPECT_EQ(
      std::get<protocol::Standings>(store.answer(protocol::ListStandings{"ultimate"})).players,
      (std::vector<protocol::Standing>{{"O’Neil", 1600, 6, 3, 1, 2}}));
  EXPECT_EQ(std::get<protocol::Rivalry>(store.answer(protocol::AskRivalry{"o'neil", "ada"})),
            (protocol::Rivalry{"O’Neil", "Ada", 3, 1, 1}));
  EXPECT_EQ(games_in(store, {.player = "O'Neil"}).games.size(), 1);
  EXPECT_EQ(number("SELECT count(*) FROM rivalries"), 2);
}

TEST_F(StoreTest, AnUpgradeJoinsNamesThatDifferInSpacesAndDropsNoScore) {
  copy_fixture("version-3.db");
  open().exec(
      "INSERT INTO players VALUES ('al lee', 'Al Lee'), ('al  lee', 'Al  Lee'),"
      "  ('al\u00A0lee', 'Al\u00A0Lee'), ('\u0301', '\u0301');"
      "INSERT INTO standings VALUES ('ultimate', 'al lee', 1400, 0, 0, 2),"
      "  ('ultimate', 'al  lee', 1600, 3, 1, 0), ('ultimate', 'al\u00A0lee', 1500, 0, 1, 0),"
      "  ('ultimate', '\u0301', 1450, 1, 0, 2);"
      "INSERT INTO rivalries VALUES ('ada', 'al  lee', 0, 1, 3), ('ada', 'al lee', 1, 0, 0);"
      "UPDATE games SET x_name = 'Al  Lee', x_key = 'al  lee'");
  Store store(path);
  EXPECT_EQ(
      std::get<protocol::Standings>(store.answer(protocol::ListStandings{"ultimate"})).players,
      (std::vector<protocol::Standing>{{"Al  Lee", 1600, 7, 3, 2, 2},
                                       {"\u0301", 1450, 3, 1, 0, 2}}));
  EXPECT_EQ(std::get<protocol::Rivalry>(store.answer(protocol::AskRivalry{"al lee", "ada"})),
            (protocol::Rivalry{"Al  Lee", "Ada", 3, 1, 1}));
  EXPECT_EQ(games_in(store, {.player = "Al Lee"}).games.size(), 1);
  EXPECT_EQ(store.names().owner_of("ada", hash_of("a key")), Owner::nobody);
}

TEST_F(StoreTest, AnUpgradedDatabaseOfAnyFormatTakesAParty) {
  const PartySetup setup{"fox22",
                         "key",
                         "classic",
                         20,
                         "::1",
                         protocol::PartyStatus::running,
                         std::chrono::seconds(90),
                         std::chrono::seconds(600),
                         protocol::Format::rounds,
                         4,
                         "owl33"};
  const Entrant lin{"fox22", 0, "b", "林", Entry::in, 1, 2, 3, 5, 4, true, -1, 9, O, 1};
  const Entrant ada{"fox22", 1, "a", "Ada", Entry::in, 3, 2, 1, 0, 0, false, 1, 9, X, 0};
  const Entrant rude{.party = "fox22",
                     .id = 2,
                     .token = "c",
                     .name = "Rude",
                     .entry = Entry::removed,
                     .ending = Ending{"fox22-1", protocol::Outcome::loss, top_row_result}};
  const Meeting met{"fox22", 0, 1, 3, 5};
  SavedMatch game = plain_match(9);
  game.setup.party = "fox22";
  game.setup.keys = {.x = hash_of("a key")};
  for (const char* fixture : {"version-1.db", "version-2.db"}) {
    copy_fixture(fixture);
    {
      Store store(path);
      EXPECT_TRUE(store.take_parties().empty());
      commit_all(store, {setup, lin, ada, rude, lin, met, Entrant{"fox22", 3},
                         DeleteEntrant{"fox22", 3}, game.setup, game.latest});
    }
    open().exec("UPDATE parties SET saved = saved - 86400");
    Store store(path);
    EXPECT_EQ(store.take_matches().back(), game);
    const SavedParty party = store.take_parties().at(0);
    EXPECT_EQ(party.setup, setup);
    EXPECT_EQ(party.entrants, (std::vector{lin, ada, rude}));
    EXPECT_EQ(party.meetings, std::vector{met});
    EXPECT_EQ(std::chrono::floor<std::chrono::hours>(party.age.value()).count(), 24);
  }
  open().exec("DELETE FROM matches WHERE id = 9");
  EXPECT_THAT([&] { const Store store(path); }, fails_with("does not agree with its games"));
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

TEST_F(StoreTest, AnUpgradeBringsBackNoDeletedMatch) {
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

TEST(Formats, HaveOneStepEachInOrder) {
  ASSERT_EQ(format_steps().size(), current_format);
  for (unsigned format = 1; format <= current_format; ++format) {
    EXPECT_EQ(format_steps()[format - 1].name, std::to_string(format) + ".sql");
  }
}

}  // namespace
}  // namespace ttt::server
