#include <gmock/gmock.h>

#include "client/lobby/places.hpp"
#include "client/plain/plain.hpp"
#include "client/play/narration.hpp"
#include "client/play/party_narration.hpp"

namespace ttt::client {
namespace {

protocol::RoomSummary table_of(const std::string& player, std::optional<int> clock = {}) {
  return {.room = player, .settings = {.clock = clock}, .players = {.x = player}, .quick = true};
}

TEST(Wording, SaysWhoIsOnAServer) {
  std::vector<protocol::RoomSummary> rooms;
  EXPECT_EQ(who_is_there(rooms), "Nobody is waiting");
  rooms = {table_of("Ada"), {.status = Status::playing}, {.status = Status::playing, .away = true}};
  EXPECT_EQ(who_is_there(rooms), "Ada is waiting, 1 game in play");
  rooms = {table_of("Ada"), table_of("Lin"), table_of("Sam")};
  EXPECT_EQ(who_is_there(rooms), "Ada, Lin and Sam are waiting");
  rooms.push_back(table_of("Eve"));
  EXPECT_EQ(who_is_there(rooms), "Ada, Lin and 2 others are waiting");
}

TEST(Wording, SaysHowAGameEnded) {
  const auto outcome = [](std::optional<Mark> winner, std::string_view why) {
    return outcome_text({.players = {.x = "Ada", .o = "Lin"}, .result = Result::of(winner, why)});
  };
  EXPECT_EQ(outcome(Mark::X, reason::line), "X wins! Three in a row.");
  EXPECT_EQ(outcome(Mark::O, reason::timeout), "O wins! Ada (X) ran out of time.");
  EXPECT_EQ(outcome(std::nullopt, reason::full), "It's a draw! No move was left.");
  EXPECT_EQ(outcome_text({.players = {.x = "ada"},
                          .result = Result::of(Mark::O, reason::forfeit),
                          .fault = "crashed"}),
            "O wins! ada crashed.");
}

TEST(Wording, APartysPlacesAreTheServers) {
  const protocol::PartyState party{.status = protocol::PartyStatus::over,
                                   .players = {{.name = "Ada", .points = 2, .place = 1},
                                               {.name = "Lin", .points = 2, .place = 1},
                                               {.name = "Sam", .place = 3},
                                               {.name = "Vic"}}};
  Row places;
  for (const Row& row : party_rows(party)) places.push_back(row.front());
  EXPECT_THAT(places, testing::ElementsAre("place", "1", "1", "3", ""));
  EXPECT_THAT(party_progress(party), testing::HasSubstr("First place is shared"));
}

TEST(Wording, RoundsShowByesAndTheSheetKeepsThePlaceInItsColumn) {
  const protocol::PartyState party{
      .status = protocol::PartyStatus::over,
      .players = {{.name = "Ada", .points = 4, .games = 1, .wins = 1, .place = 1, .byes = 1}},
      .format = protocol::Format::rounds};
  EXPECT_EQ(
      party_sheet(party),
      (std::vector<Row>{{"name", "points", "games", "wins", "draws", "losses", "place", "byes"},
                        {"Ada", "4", "1", "1", "0", "0", "1", "1"}}));
  EXPECT_THAT(party_standings(party), testing::HasSubstr("Ties go by the games between"));
}

TEST(Wording, TheGoneAreNotCountedAndThoseBetweenGamesAreNotResting) {
  protocol::PartyState party{
      .players = {{.name = "Ada"}, {.name = "Lin", .doing = protocol::Doing::ready, .away = true}}};
  EXPECT_THAT(party_progress(party), testing::StartsWith("1 player so far."));
  EXPECT_EQ(reason_to_wait(party, party.players[0]), "Waiting: nobody else is ready.");
  party.players.push_back({.name = "Sam", .expected = true});
  EXPECT_THAT(reason_to_wait(party, party.players[0]), testing::HasSubstr("just finished"));
  party.players[0].sits_out = true;
  EXPECT_THAT(reason_to_wait(party, party.players[0]), testing::HasSubstr("sit out this round"));
  party.status = protocol::PartyStatus::over;
  EXPECT_EQ(party_progress(party), "The party is over.");
}

TEST(Wording, AGameThatItsLoserNeverMovedInIsNoWin) {
  protocol::LastGame game{.opponent = "Lin", .result = Result::of(Mark::X, reason::resign)};
  EXPECT_EQ(last_game_text(game), "Lin never moved, so that game gives no points.");
  game.outcome = protocol::Outcome::bye;
  EXPECT_EQ(last_game_text(game), "Lin never moved, so you have a bye, for 2 points.");
}

TEST(Tables, AQuickMatchIsWarnedOnlyOfAClockThatItCouldGet) {
  const std::vector rooms{table_of("Ada"), table_of("Lin", 1)};
  EXPECT_EQ(clock_in_the_way(rooms, {}), &rooms[1]);
  EXPECT_EQ(clock_in_the_way(rooms, {.variant = "ultimate"}), nullptr);
  EXPECT_EQ(clock_in_the_way(rooms, {.clock = 30}), nullptr);
  EXPECT_EQ(clock_in_the_way(rooms, {.room = "den"}), nullptr);
}

TEST(Tables, ANewTableTakesNobodyElsesName) {
  EXPECT_EQ(free_table_name({table_of("ADA"), table_of("ada-2")}, "Ada"), "Ada-3");
  EXPECT_LE(free_table_name({table_of(std::string(26, 'a'))}, std::string(32, 'a')).size(), 32U);
}

Menu waiting(const std::vector<std::string>& players) {
  Section section{.heading = "Waiting"};
  for (const std::string& player : players) {
    section.items.push_back({.id = player, .cells = {player, "classic"}, .action = [] {}});
  }
  return {.title = "Lobby", .sections = {section}, .buttons = {{"new", {"New table"}, 'n', [] {}}}};
}

TEST(MenuLines, ANumberNeverChangesItsMeaning) {
  plain::MenuLines lines;
  EXPECT_EQ(lines.list(waiting({"Ada", "Lin"})),
            "Lobby\n\nWaiting:\n  1.  Ada  classic\n  2.  Lin  classic\n\n  n.  New table\n");
  const Menu later = waiting({"Eve", "Lin"});
  EXPECT_EQ(lines.find(later, "3"), nullptr) << "Nobody has been told of Eve yet.";
  EXPECT_EQ(lines.changes(later),
            "Gone: 1. Ada, classic (waiting)\nNew: 3. Eve, classic (waiting)\n");
  EXPECT_EQ(lines.changes(later), "");
  EXPECT_EQ(lines.find(later, "1"), nullptr);
  EXPECT_EQ(lines.find(later, "2")->id, "Lin");
  EXPECT_EQ(lines.find(later, "N")->id, "new");
}

TEST(MenuLines, ALostServerIsToldOfOnce) {
  plain::MenuLines lines;
  lines.list(waiting({"Ada"}));
  Menu lost = waiting({});
  lost.trouble = "No answer.";
  EXPECT_EQ(lines.changes(lost), "No answer.\n");
  EXPECT_EQ(lines.changes(lost), "");
  EXPECT_EQ(lines.changes(waiting({"Ada"})), "The server answers again.\n");
}

}  // namespace
}  // namespace ttt::client
