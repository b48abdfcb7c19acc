// What makes a party fair: rounds, points and places, and the host's remedies for mishaps.
#include "tests/server/core/party_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;

class InRounds : public AtAParty {
 protected:
  void gather(const std::vector<std::string>& names) {
    open({.variant = "classic", .clock = 600});
    for (const std::string& name : names) people[name] = &come(name);
    format = Format::rounds;
    steer(Action::start);
  }

  /// Ends every game of the round, with a win for whoever comes first in this list.
  void play_round(const std::vector<std::string>& by_skill) {
    const std::vector<State> boards = *look().boards;
    for (const State& board : boards) {
      std::string winner = board.players.x->name;
      std::string loser = board.players.o->name;
      if (std::ranges::find(by_skill, loser) < std::ranges::find(by_skill, winner)) {
        std::swap(winner, loser);
      }
      lose(*people.at(loser), *people.at(winner));
    }
  }

  void all_enter_again() {
    for (const auto& [name, client] : people) enter_again(*client);
  }

  std::string places() {
    std::string text;
    for (const PartyPlayer& player : look().players) {
      text += fmt::format("{} {}: {}. ", player.place.value_or(0), player.name, player.points);
    }
    return text;
  }

  std::map<std::string, Client*> people;
};

TEST_F(InRounds, TheNextBeginsWhenAllItsPlayersAreBackOrFifteenSecondsAfterTheLastGame) {
  gather({"Ada", "Lin", "Sam", "Vic"});
  EXPECT_EQ(look().round, 1);
  play_round({});
  all_enter_again();
  EXPECT_EQ(look().round, 2);
  play_round({});
  for (const char* name : {"Ada", "Lin", "Sam"}) enter_again(*people[name]);
  wait(14s);
  EXPECT_EQ(look().round, 2);
  wait(1500ms);
  EXPECT_EQ(look().round, 3);
  EXPECT_EQ(look().boards->size(), 1);
}

TEST_F(InRounds, TheQuickAndTheLateWaitForTheSlowestGame) {
  gather({"Ada", "Lin"});
  come("Sam");
  come("Vic");
  wait(5min);
  EXPECT_EQ(table(), "Ada 0 playing, Lin 0 playing, Sam 0 ready, Vic 0 ready");
}

TEST_F(InRounds, NoneBeginsOnceTheTimeIsUp) {
  gather({"Ada", "Lin"});
  steer(Action::end);
  play_round({"Ada"});
  all_enter_again();
  EXPECT_EQ(look().round, 1);
  EXPECT_EQ(look().status, PartyStatus::over);
}

TEST_F(InRounds, TheOddOneSitsOutForTwoPointsAndStaysReady) {
  gather({"Ada", "Lin", "Sam"});
  EXPECT_EQ(look().players.at(0), (PartyPlayer{.name = "Ada",
                                               .points = 2,
                                               .doing = Doing::ready,
                                               .place = 1,
                                               .byes = 1,
                                               .sits_out = true}));
  for (int round = 0; round < 3; ++round) {
    if (round > 0) all_enter_again();
    play_round({"Sam", "Lin", "Ada"});
  }
  EXPECT_EQ(places(), "1 Sam: 6. 2 Lin: 4. 3 Ada: 2. ");
}

TEST_F(InRounds, EqualPointsGoByTheGamesBetweenThosePlayersEvenAfterARestart) {
  gather({"Ada", "Lin", "Sam", "Vic"});
  const std::map<std::string, std::vector<std::string>> by_adas_opponent{
      {"Lin", {"Lin", "Vic"}}, {"Sam", {"Ada", "Lin"}}, {"Vic", {"Ada", "Sam"}}};
  for (int round = 0; round < 3; ++round) {
    if (round > 0) all_enter_again();
    const Client& ada = *people["Ada"];
    play_round(by_adas_opponent.at(ada.state.players[opponent(*ada.joined.mark)]->name));
  }
  EXPECT_EQ(places(), "1 Lin: 4. 2 Ada: 4. 3 Vic: 2. 4 Sam: 2. ");
  restart_party();
  EXPECT_EQ(places(), "1 Lin: 4. 2 Ada: 4. 3 Vic: 2. 4 Sam: 2. ");
}

TEST_F(InRounds, AfterARestartTheFirstTwoBackDoNotPlayAlone) {
  gather({"Ada", "Lin", "Sam", "Vic"});
  play_round({});
  restart_party();
  for (const char* name : {"Ada", "Lin", "Sam"}) come(name);
  EXPECT_EQ(look().round, 1);
  come("Vic");
  EXPECT_EQ(look().boards->size(), 2);
}

TEST_F(InRounds, AGameThatItsLoserNeverMovedInIsAByeForTheWinner) {
  gather({"Ada", "Lin"});
  ask(*people["Ada"], Resign{});
  const std::vector<PartyPlayer> players = look().players;
  EXPECT_EQ(std::tuple(players[0].name, players[0].points, players[0].games, players[0].byes),
            std::tuple("Lin", 2, 0, 1));
  EXPECT_EQ(std::tuple(players[1].games, players[1].place), std::tuple(0, std::nullopt));
}

TEST_F(AtAParty, InAnArenaItEarnsNothingThoughTheWinnerMoved) {
  const Pair pair = start_with_two();
  move(pair.x, "CC");
  ask(pair.o, Resign{});
  for (const PartyPlayer& player : look().players) {
    EXPECT_EQ(std::tuple(player.points, player.games, player.place),
              std::tuple(0, 0, std::nullopt));
  }
}

TEST_F(AtAParty, ASilentPhoneIsAwayAndIsNotPairedUntilItSpeaks) {
  open();
  Client& ada = connect();
  ask(ada, Hello{.name = "Ada", .heartbeat = 10});
  ask(ada, entry("Ada"));
  come("Lin");
  wait(15s);
  EXPECT_FALSE(look().players.at(0).away);
  wait(1s);
  steer(Action::start);
  EXPECT_TRUE(look().players.at(0).away);
  EXPECT_TRUE(look().boards->empty());
  ask(ada, Ping{});
  wait(500ms);
  EXPECT_EQ(look().boards->size(), 1);
}

TEST_F(AtAParty, AReturningPlayerIsToldOfTheGameThatEndedWithoutThem) {
  const Pair pair = start_with_two();
  play(pair, {"CC", "TL"});
  disconnect(pair.x);
  wait(21s);
  EXPECT_TRUE(look().players.at(0).expected);
  wait(10s);
  EXPECT_FALSE(look().players.at(0).expected);
  restart_party();
  EXPECT_EQ(come("Ada").party.last_game,
            (LastGame{pair.x.joined.room, "Lin", Mark::X, Outcome::loss,
                      Result::of(Mark::O, reason::timeout)}));
}

TEST_F(AtAParty, AConnectionIsOnePlayerEvenByWayOfAnotherParty) {
  open();
  Client& ada = come("Ada");
  const PartyOpened first = party;
  open();
  ask(ada, entry("Ada"));
  party = first;
  ask(ada, Rename{"Bob"});
  EXPECT_EQ(ask(ada, entry("Bob")), "bad_token");
  EXPECT_EQ(ask(ada, entry("Ada")), "party");
}

TEST_F(AtAParty, AFullPartyDropsOnlyThoseWhoNeverPlayedAndAreGone) {
  const Pair pair = start_with_two();
  lose(pair.x, pair.o);
  abandon(pair);
  for (int i = 0; i < 500; ++i) {
    disconnect(come(fmt::format("Flood {}", i)));
    if (i < 250) steer(Action::remove, fmt::format("Flood {}", i));
  }
  EXPECT_EQ(come("Sam").party.players.size(), 200);
  EXPECT_THAT(table(), testing::StartsWith("Lin 2 resting, Ada 0 resting"));
  EXPECT_FALSE(stored<DeleteEntrant>().empty());
}

TEST_F(AtAParty, ARenameReachesAPartyThatGathersButNotOneThatRuns) {
  open();
  Client& ada = come("Alxe");
  come("Lin");
  EXPECT_EQ(ask(ada, Rename{"lin"}), "name_taken");
  EXPECT_EQ(ask(ada, Rename{"Alex"}), "welcome");
  EXPECT_EQ(table(), "Alex 0 ready, Lin 0 ready");
  ask(ada, Leave{});
  steer(Action::start);
  ask(ada, Rename{"Rude"});
  EXPECT_EQ(table(), "Alex 0 resting, Lin 0 ready");
}

TEST_F(AtAParty, TheHostMendsANameAlsoInAGameAndOnThePodium) {
  const Pair pair = start_with_two();
  EXPECT_EQ(steer(Action::rename, "ada", "LIN"), "name_taken");
  steer(Action::rename, "ada", "Eve");
  EXPECT_EQ(pair.o.state.players.x->name, "Eve");
  lose(pair.o, pair.x);
  steer(Action::end);
  steer(Action::rename, "Eve", "Eva");
  EXPECT_EQ(table(), "Eva 2 resting, Lin 0 resting");
}

TEST_F(AtAParty, ARemovalAfterTheEndMakesNobodyElseTheWinner) {
  const Pair pair = start_with_two();
  lose(pair.o, pair.x);
  steer(Action::end);
  steer(Action::remove, "Ada");
  EXPECT_EQ(table(), "Lin 0 resting");
  EXPECT_EQ(look().players.at(0).place, 2);
}

TEST_F(AtAParty, ARemovalThatEndsTheLastGameIsStillBeforeTheEnd) {
  const Pair pair = start_with_two();
  for (int game = 0; game < 2; ++game) {
    lose(pair.o, pair.x);
    enter_again(pair.x);
    enter_again(pair.o);
  }
  steer(Action::end);
  steer(Action::remove, "Ada");
  EXPECT_EQ(look().status, PartyStatus::over);
  EXPECT_EQ(look().players.at(0).place, 1);
}

TEST_F(InRounds, OneThatIsCalledOffGivesNoBye) {
  gather({"Ada", "Lin", "Sam"});
  steer(Action::end);
  steer(Action::end);
  EXPECT_EQ(places(), "0 Ada: 0. 0 Lin: 0. 0 Sam: 0. ");
}

TEST_F(AtAParty, ARemovalCanBeUndoneAndOnlyTheHostSeesWho) {
  const Pair pair = start_with_two();
  lose(pair.o, pair.x);
  steer(Action::remove, "Ada");
  EXPECT_EQ(pair.x.refusal.code, "bad_token") << "She was resting, and is told all the same.";
  EXPECT_EQ(host->party.removed, std::vector<std::string>{"Ada"});
  EXPECT_FALSE(look().removed);
  EXPECT_EQ(ask(*host, Follow{party.party, "guess"}), "bad_token");
  steer(Action::restore, "Ada");
  ask(pair.x, entry("Ada"));
  EXPECT_EQ(table(), "Ada 2 ready, Lin 0 resting");
}

TEST_F(AtAParty, APlaceIsHandedOverWithItsGameAndTheOldTokensAreRefused) {
  const Pair pair = start_with_two();
  Client& borrowed = come("Kim");
  ASSERT_EQ(steer(Action::hand_over, "Ada"), "code");
  Enter take_over = entry("new");
  take_over.code = "AAA-AAA-AAA";
  borrowed.news();
  EXPECT_EQ(ask(borrowed, take_over), "bad_token");
  take_over.code = host->code.code;
  EXPECT_EQ(ask(arrive("Eve", 'e'), Redeem{*take_over.code}), "bad_token") << "It is no name's.";
  EXPECT_EQ(ask(borrowed, take_over), "party joined state");
  EXPECT_EQ(borrowed.party.you, "Ada");
  EXPECT_EQ(pair.x.news(), "bad_token replaced hung-up");
  EXPECT_TRUE(has_lost_seat(pair.x));
  EXPECT_EQ(ask(arrive("Ada"), entry("Ada")), "bad_token");
  EXPECT_EQ(table(), "Ada 0 playing, Lin 0 playing");

  EXPECT_EQ(ask(arrive(), take_over), "party joined state") << "Its answer may have been lost.";
  take_over.token = entry("third").token;
  EXPECT_EQ(ask(arrive(), take_over), "bad_token");
}

TEST_F(AtAParty, AHostCannotHandOverTheScoresOfSomebodysName) {
  open();
  Client& ada = arrive("Ada", 'a');
  ask(ada, entry("Ada"));
  Client& lin = come("Lin");
  steer(Action::start);
  steer(Action::hand_over, "Ada");
  Client& eve = arrive("Eve", 'e');
  arrive("Ada", 'a');
  ask(eve, Enter{party.party, entry("new").token, host->code.code});
  EXPECT_EQ(eve.state.unrated, Unrated::no_key);
  lose(eve, lin);
  EXPECT_EQ(stored<GameRecord>().at(0).players, (ByMark<std::string>{"Guest", "Lin"}));
}

TEST_F(AtAParty, AGuestWhoIsGivenTheirNamePlaysOnUnderIt) {
  carry_out(hub->take_name("Lin", hash_of("a lost key"), now));
  open();
  Client& lin = arrive("Lin", 'b');
  ask(lin, entry("Lin"));
  come("Ada");
  steer(Action::start);
  carry_out(hub->grant_claim(lin.id, now));
  EXPECT_EQ(lin.state.players.x->name, "Lin");
  EXPECT_FALSE(lin.state.unrated);
  EXPECT_EQ(table(), "Ada 0 playing, Lin 0 playing");
}

TEST_F(AtAParty, AgainOpensOnePartyWithTheSameRulesAndEveryoneHears) {
  open({.variant = "classic", .clock = 7, .seconds = 300});
  format = Format::rounds;
  const Pair pair = start_with_two();
  EXPECT_EQ(steer(Action::again), "not_over");
  lose(pair.o, pair.x);
  steer(Action::end);
  wait(90s);
  ask(pair.x, ListFinishedParties{});
  EXPECT_EQ(pair.x.finished.parties,
            (std::vector<PartySummary>{
                {party.party, "classic", 7, PartyStatus::over, 2, false, 90, {"Ada"}}}));

  steer(Action::again);
  const PartyOpened next = host->opened;
  steer(Action::again);
  EXPECT_EQ(host->opened, next);
  EXPECT_EQ(next.key, party.key);
  wait(500ms);
  EXPECT_EQ(pair.o.party.next, next.party);
  ask(pair.x, ListRooms{});
  EXPECT_TRUE(pair.x.rooms.parties.at(0).away);
  party = next;
  const PartyState fresh = look();
  EXPECT_EQ(std::tuple(fresh.clock, fresh.left_ms, fresh.format, fresh.players.size()),
            std::tuple(7, 300'000, Format::rounds, 0));
}

}  // namespace
}  // namespace ttt::server
