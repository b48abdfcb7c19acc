// Entering a tournament, playing it, and its standings.
#include "client/arena/tournament.hpp"

#include <gmock/gmock.h>

#include "client/arena/standings.hpp"

namespace ttt::client {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;
using Words = std::vector<std::string>;

TEST(Entrants, AreLevelsOrNamedCommands) {
  const auto entrants = read_entrants({"best", "ada = python3 ada.py --depth=3", "BEST"});
  ASSERT_EQ(entrants.size(), 3U);
  EXPECT_EQ(std::get<engine::Level>(entrants[0].brain), engine::Level::best);
  EXPECT_EQ(entrants[1].name, "ada");
  EXPECT_EQ(std::get<std::string>(entrants[1].brain), "python3 ada.py --depth=3");
  EXPECT_EQ(entrants[2].name, "best-2");
}

TEST(Entrants, EachNeedsACommandAndAFitNameOfItsOwn) {
  for (const Words& words : {Words{"./bot"}, Words{"ada="}, Words{"=./bot"}, Words{""},
                             Words{"a\x1B=./bot"}, Words{"ada=./one", "ada=./two"}}) {
    EXPECT_THROW(read_entrants(words), std::invalid_argument) << words.front();
  }
}

/// Each game as its players and moves, in the order that they are reported.
Words games_of(const Tournament& tournament) {
  Words games;
  tournament.run(
      [&](const Tournament::Pairing& /*pairing*/, const Bout& bout) {
        games.push_back(bout.record.players.x + " v " + bout.record.players.o);
        for (const std::string& move : bout.record.moves) games.back() += " " + move;
      },
      {});
  return games;
}

TEST(Tournament, EveryPairTakesTurnsToOpen) {
  EXPECT_THAT(
      games_of({.entrants = read_entrants({"random", "casual", "best"})}),
      testing::UnorderedElementsAre(StartsWith("random v casual"), StartsWith("casual v random"),
                                    StartsWith("random v best"), StartsWith("best v random"),
                                    StartsWith("casual v best"), StartsWith("best v casual")));
}

TEST(Tournament, TheSeedDecidesTheGamesWhateverTheJobs) {
  Tournament tournament{
      .entrants = read_entrants({"random", "casual", "best"}), .games_per_pair = 10, .seed = 7};
  const Words one_at_a_time = games_of(tournament);
  for (const unsigned jobs : {2U, 7U, 64U}) {
    tournament.jobs = jobs;
    EXPECT_EQ(games_of(tournament), one_at_a_time);
  }
  tournament.seed = 8;
  EXPECT_NE(games_of(tournament), one_at_a_time);
}

Bout won_by(std::optional<Mark> winner) {
  return {.record = {.result = Result::of(winner, winner ? reason::line : reason::full)}};
}

TEST(Standings, TallyEachBotAndPutTheBestFirst) {
  Standings standings(Tournament{.entrants = read_entrants({"ada=a", "lin=l", "sam=s"})});
  Bout forfeited = won_by(Mark::O);
  forfeited.forfeit_report = "ada crashed.";
  Bout blundered = won_by(Mark::X);
  blundered.slips.push_back({Mark::O, Board(), Square(0), {engine::Outcome::draw, Square(4)}});
  standings.add({.x = 0, .o = 1}, forfeited);
  standings.add({.x = 2, .o = 0}, blundered);
  standings.add({.x = 1, .o = 2}, won_by(std::nullopt));
  standings.add({.x = 2, .o = 1}, won_by(Mark::X));

  EXPECT_EQ(standings.csv(),
            "name,games,wins,draws,losses,points,forfeits,mistakes\n"
            "sam,3,2,1,0,2.5,0,0\n"
            "lin,3,1,1,1,1.5,0,0\n"
            "ada,2,0,0,2,0,1,1\n");
  EXPECT_THAT(standings.table(), ContainsRegex("1 +sam +3 +2 +1 +0 +2.5 +0 +0\n"));
  EXPECT_THAT(standings.crosstable(), ContainsRegex("2 +lin +0.5 +- +1\n"));
}

TEST(Standings, NamesStayTextInASpreadsheet) {
  const auto csv_for = [](const std::string& name) {
    return Standings(Tournament{.entrants = {{.name = name}}}).csv();
  };
  EXPECT_THAT(csv_for("=1+1"), HasSubstr("\n'=1+1,0,"));
  EXPECT_THAT(csv_for("007"), HasSubstr("\n'007,0,"));
  EXPECT_THAT(csv_for(R"(Lee, "Al")"), HasSubstr(R"("Lee, ""Al""",0,)"));
  EXPECT_THAT(csv_for("Zoë"), StartsWith("\xEF\xBB\xBFname,"));
}

}  // namespace
}  // namespace ttt::client
