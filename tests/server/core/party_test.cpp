// A party's life in the hub.
#include <gmock/gmock.h>

#include "tests/server/core/party_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

TEST_F(AtAParty, ThoseBetweenGamesAreCountedAsWaiting) {
  const auto playing_and_waiting = [&] {
    return std::pair<int, int>(hub->census().playing, hub->census().waiting);
  };
  const Pair pair = start_with_two();
  disconnect(come("Sam"));
  come("Kim");
  ask(arrive(), Follow{party.party});
  EXPECT_EQ(playing_and_waiting(), std::pair(1, 1));
  ask(pair.x, Resign{});
  EXPECT_EQ(playing_and_waiting(), std::pair(0, 3));
  steer(Action::end);
  EXPECT_EQ(playing_and_waiting(), std::pair(0, 0));
}

TEST_F(AtAParty, LookingAwayRestsAPlayerButLosesNoGame) {
  const Pair pair = start_with_two();
  Client& sam = come("Sam");
  ask(sam, Presence{.here = false});
  ask(pair.x, Presence{.here = false});
  EXPECT_EQ(table(), "Ada 0 playing, Lin 0 playing, Sam 0 resting");
}

TEST_F(AtAParty, NobodyPlaysUntilTheStart) {
  open({});
  Client& ada = come("Ada");
  come("lin");
  wait(1h);
  EXPECT_EQ(ada.news(), "party");
  EXPECT_EQ(
      ada.party,
      (PartyState{party.party,
                  "ultimate",
                  20,
                  PartyStatus::gathering,
                  900'000,
                  {{.name = "Ada", .doing = Doing::ready}, {.name = "lin", .doing = Doing::ready}},
                  "Ada"}));
  ask(ada, ListRooms{});
  EXPECT_EQ(ada.rooms.parties,
            (std::vector<PartySummary>{{party.party, "ultimate", 20, PartyStatus::gathering, 2}}));
}

TEST_F(AtAParty, ARoomHasOneGameWhosePointsAreStoredWithIt) {
  const Pair pair = start_with_two();
  EXPECT_EQ(pair.x.joined.party, party.party);
  EXPECT_EQ(ask(pair.x, Say{"hi"}), "chat_off");
  EXPECT_EQ(ask(pair.x, entry("Ada")), "already_in_room");
  play(pair, {"TL", "CL", "TC", "CC"});
  ask(pair.x, Play{.move = "TR"});
  EXPECT_EQ(pair.o.state.status, Status::closed);
  EXPECT_EQ(stored<GameRecord>().size(), 1);
  EXPECT_EQ(stored<Entrant>().back().losses, 1);
  wait(1min);
  EXPECT_EQ(table(), "Ada 2 resting, Lin 0 resting");
  EXPECT_EQ(pair.o.news(), "state party party") << "The second is when they are not expected.";

  enter_again(pair.x);
  enter_again(pair.o);
  EXPECT_EQ(pair.o.joined.mark, X);
  pair.x.news();
  pair.o.news();
  play({pair.o, pair.x}, {"TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL", "BR"});
  EXPECT_EQ(look().players.at(0),
            (PartyPlayer{"Ada", 3, 2, 1, 1, 0, Doing::resting, 1, 0, false, true}));
}

TEST_F(AtAParty, NobodyWhoIsAbsentOrElsewhereIsPaired) {
  open();
  disconnect(come("Ada"));
  EXPECT_EQ(ask(come("Lin"), Leave{}), "party");
  ask(come("Sam"), Join{.room = "den"});
  come("Vic");
  steer(Action::start);
  EXPECT_EQ(table(), "Ada 0 resting, Lin 0 resting, Sam 0 resting, Vic 0 ready");
}

TEST_F(AtAParty, TwoMeetAgainOnceAThirdHasBeenOutOfAGameForTenSeconds) {
  const Pair first = start_with_two();
  Client& sam = come("Sam");
  ask(first.x, Resign{});
  wait(3s);
  enter_again(first.x);
  ask(sam, Resign{});
  enter_again(first.x);
  enter_again(sam);
  wait(6900ms);
  EXPECT_EQ(look().boards->size(), 0);
  wait(600ms);
  EXPECT_EQ(look().boards->size(), 1);
}

TEST_F(AtAParty, TheClockRunsWhileBothAreAwayAndNobodyTakesTheirRoom) {
  const Pair pair = abandon(start_with_two());
  EXPECT_EQ(ask(arrive(), Join{.room = pair.x.joined.room}), "room_full");
  wait(20s);
  EXPECT_EQ(stored<GameRecord>().at(0).result, Result::of(O, reason::timeout));
  EXPECT_EQ(table(), "Ada 0 resting, Lin 0 resting");
}

TEST_F(AtAParty, WhoeverLostByAbsenceIsToldToRest) {
  const Pair pair = start_with_two();
  const auto who_rests = [&] {
    const ByMark<bool> rests{pair.x.state.players.x->rests, pair.x.state.players.o->rests};
    enter_again(pair.x);
    enter_again(pair.o);
    return rests;
  };
  EXPECT_FALSE(pair.x.state.starting) << "A party's game begins at once.";
  wait(20s);
  EXPECT_EQ(who_rests(), ByMark<bool>{.x = true}) << "On time, without a move.";
  move(pair.o, "CC");
  move(pair.x, "TL");
  wait(20s);
  EXPECT_EQ(who_rests(), ByMark<bool>{}) << "On time, but after a move.";
  ask(pair.x, Resign{});
  EXPECT_EQ(who_rests(), ByMark<bool>{});
  ask(pair.x, Leave{});
  EXPECT_EQ(who_rests(), ByMark<bool>{.o = true});
}

TEST_F(AtAParty, AForgottenPlayerLosesTheirGameAsGuestAndLeavesNoName) {
  const Pair pair = start_with_two();
  play(pair, {"CC"});
  EXPECT_EQ(forget("ADA").parties, 1);
  EXPECT_EQ(pair.x.news(), "state state bad_token");
  EXPECT_EQ(stored<GameRecord>().back().players, (ByMark<std::string>{"Guest", "Lin"}));
  EXPECT_EQ(stored<Entrant>().back().name, "");
  EXPECT_EQ(table(), "Lin 2 resting");
  EXPECT_EQ(ask(pair.x, entry("Ada")), "bad_token");

  steer(Action::remove, "Lin");
  EXPECT_EQ(forget("Lin").parties, 1) << "A removed player's name is kept too, to refuse it.";
  EXPECT_EQ(forget("Lin").parties, 0);
}

TEST_F(AtAParty, AGameThatARemovedPlayerWasLeftInEndsAtTheNextStart) {
  play(start_with_two(), {"CC"});
  std::vector<Entrant> entrants = stored<Entrant>();
  entrants.erase(entrants.begin(), entrants.end() - 2);
  entrants.front().entry = Entry::removed;
  start({});
  carry_out(hub->restore({{{stored<MatchSetup>().back(), stored<MatchProgress>().back()}},
                          {{stored<PartySetup>().back(), entrants, 1s}}},
                         now));
  EXPECT_EQ(table(), "Lin 2 resting");
}

TEST_F(AtAParty, TheTokenDecidesWhoYouAreAndReturnsYouToYourGame) {
  const Pair pair = start_with_two();
  Client& back = arrive("Another name");
  EXPECT_EQ(ask(back, entry("Ada")), "party joined state");
  EXPECT_EQ(back.party.you, "Ada");
  EXPECT_EQ(back.joined, pair.x.joined);
  EXPECT_EQ(pair.x.news(), "replaced hung-up");
  EXPECT_EQ(ask(arrive("AD\u200BA"), entry("other")), "name_taken");

  Client& sam = come("Sam");
  come("Sam");
  EXPECT_EQ(sam.news(), "replaced hung-up");
  EXPECT_TRUE(sam.refusal.unasked);
  EXPECT_EQ(table(), "Ada 0 playing, Lin 0 playing, Sam 0 ready");
}

TEST_F(AtAParty, TheLastGamesCountAfterTheTimeIsUp) {
  open({.variant = "classic", .seconds = 5});
  const Pair pair = start_with_two();
  Client& sam = come("Sam");
  wait(4s);
  EXPECT_EQ(look().left_ms, 1000);
  wait(1s);
  EXPECT_EQ(look().status, PartyStatus::ending);
  EXPECT_EQ(ask(arrive("Vic"), entry("Vic")), "party_over");
  EXPECT_EQ(steer(Action::start), "party_over");
  move(pair.x, "CC");
  ask(pair.x, Leave{});
  wait(1s);
  EXPECT_EQ(sam.party.status, PartyStatus::over);
  enter_again(sam);
  EXPECT_EQ(table(), "Lin 2 resting, Ada 0 resting, Sam 0 resting");
  ask(sam, ListRooms{});
  EXPECT_TRUE(sam.rooms.parties.empty());
}

TEST_F(AtAParty, ASecondEndStopsTheLastGamesAndTheyDoNotCount) {
  const Pair pair = start_with_two();
  play(pair, {"CC", "TL"});
  steer(Action::end);
  EXPECT_EQ(pair.x.news(), "");
  steer(Action::end);
  EXPECT_EQ(pair.x.state.status, Status::closed);
  EXPECT_FALSE(pair.x.state.result);
  EXPECT_EQ(look().status, PartyStatus::over);
  EXPECT_EQ(look().players.at(0).games, 0);
  EXPECT_TRUE(stored<GameRecord>().empty());
}

TEST_F(AtAParty, ARemovedPlayerLosesTheirGameIsToldAndIsRefused) {
  const Pair pair = start_with_two();
  play(pair, {"CC"});
  EXPECT_EQ(ask(arrive(), Steer{party.party, "guess", Action::remove, "Ada"}), "bad_token");
  EXPECT_EQ(steer(Action::remove, "Nobody"), "bad_message");
  EXPECT_EQ(steer(Action::remove, "ADA"), "party");
  EXPECT_EQ(steer(Action::remove, "ADA"), "party");
  wait(1s);
  EXPECT_EQ(pair.x.news(), "state bad_token");
  EXPECT_TRUE(pair.x.refusal.unasked);
  EXPECT_EQ(pair.o.state.result, Result::of(O, reason::left));
  EXPECT_EQ(table(), "Lin 2 resting");
  EXPECT_EQ(ask(pair.x, entry("Ada")), "bad_token");
  EXPECT_FALSE(pair.x.refusal.unasked) << "This one answers a request.";
  EXPECT_EQ(ask(arrive("Ada"), entry("new")), "name_taken");
}

TEST_F(AtAParty, OneWhoEntersAndFollowsGetsOneMessageAndFollowsOnIfRemoved) {
  open();
  Client& ada = come("Ada");
  ask(ada, Follow{party.party});
  come("Lin");
  wait(1s);
  EXPECT_EQ(ada.news(), "party");
  EXPECT_TRUE(ada.party.you && ada.party.boards);
  steer(Action::remove, "Ada");
  wait(1s);
  EXPECT_EQ(ada.news(), "bad_token party");
  EXPECT_FALSE(ada.party.you);
  EXPECT_EQ(ask(ada, Leave{}), "party");
  EXPECT_EQ(ask(ada, Leave{}), "not_in_room");
}

TEST_F(AtAParty, NewsComesTwiceASecondAtMostAndMovesAreNewsOnlyToFollowers) {
  const Pair pair = start_with_two();
  Client& sam = come("Sam");
  Client& screen = arrive();
  ask(screen, Follow{party.party});
  for (const char* square : {"TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL"}) {
    play(pair, {square});
    wait(125ms);
  }
  wait(5s);
  EXPECT_EQ(screen.news(), "party party");
  EXPECT_EQ(screen.party.boards->at(0).board, pair.x.state.board);
  EXPECT_EQ(sam.news(), "");
  EXPECT_EQ(pair.x.news(), "");
}

TEST_F(AtAParty, ItTakesTwoHundredAndShowsTheLeadersBoardsFirst) {
  open();
  std::vector<Client*> people;
  while (people.size() < 200) people.push_back(&come(fmt::format("P{:03}", people.size())));
  EXPECT_EQ(ask(arrive("Late"), entry("Late")), "party_full");
  steer(Action::start);
  for (const int loser : {196, 198}) lose(*people[loser], *people[loser + 1]);
  for (const int winner : {197, 199}) enter_again(*people[winner]);
  const std::vector<State> boards = *look().boards;
  EXPECT_EQ(boards.size(), 24);
  EXPECT_EQ(boards.front().room, people[199]->joined.room);
}

TEST_F(AtAParty, OpenPartiesAreLimitedInAllAndForOneAddress) {
  address = "192.0.2.1";
  for (int i = 0; i < 4; ++i) open();
  EXPECT_EQ(ask(arrive(), OpenParty{}), "party_full");
  steer(Action::end);
  open();
  address = "127.0.0.1";
  for (int i = 0; i < 96; ++i) open();
  EXPECT_EQ(ask(arrive(), OpenParty{}), "party_full");
}

TEST_F(AtAParty, AFloodOfFinishedPartiesPushesOutOnlyItsOwn) {
  open();
  steer(Action::end);
  const PartyOpened honest = party;
  address = "192.0.2.1";
  for (std::size_t i = 0; i < max_finished_parties + 2; ++i) {
    open();
    steer(Action::end);
  }
  EXPECT_EQ(stored<DeleteParty>().size(), 3);
  party = honest;
  EXPECT_FALSE(is_gone());
}

TEST_F(AtAParty, AGatheringGoesADayAfterTheLastPersonAndAFinishedOneAfterThirty) {
  open();
  wait(23h);
  const Client& ada = come("Ada");
  wait(2h);
  disconnect(ada);
  wait(24h - 1s);
  EXPECT_FALSE(is_gone());
  wait(1s);
  EXPECT_TRUE(is_gone());

  open();
  steer(Action::end);
  wait(30 * 24h - 1s);
  Client& screen = arrive();
  EXPECT_EQ(ask(screen, Follow{party.party}), "party");
  wait(1s);
  EXPECT_EQ(screen.news(), "no_such_party");
  EXPECT_TRUE(screen.refusal.unasked);
  EXPECT_EQ(stored<DeleteParty>().size(), 2);
}

TEST_F(AtAParty, ARestartKeepsTheTimeLeftAndTheAgeOfAFinishedParty) {
  open();
  steer(Action::start);
  wait(100s);
  now += 1h;
  start({});
  hub->restore({.parties = {{stored<PartySetup>().back(), {}, 1h}}}, now);
  EXPECT_EQ(look().left_ms, 800'000);

  steer(Action::end);
  start({});
  hub->restore({.parties = {{stored<PartySetup>().back(), {}, 29 * 24h}}}, now);
  wait(23h);
  EXPECT_FALSE(is_gone());
  wait(1h);
  EXPECT_TRUE(is_gone());
}

}  // namespace
}  // namespace ttt::server
