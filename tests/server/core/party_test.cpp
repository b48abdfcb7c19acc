// Parties: who meets whom, and a party's life in the hub.
#include <gmock/gmock.h>

#include <random>

#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;
using Pairs = std::vector<ByMark<PlayerId>>;

TEST(Pairing, TheLongestWaitingMeetsTheNearestInPoints) {
  const Time now = Time() + 1min;
  EXPECT_EQ(
      pair_up({{0, now, 4}, {1, now - 2s, 0}, {2, now - 3s, 5}, {3, now, 9}, {4, now, 1}}, 0, now),
      (Pairs{{2, 0}, {1, 4}}));
}

TEST(Pairing, TwoWhoJustMetWaitForAnotherUnlessThereIsNone) {
  const Time start;
  const Candidate ada{.id = 0, .ready_since = start, .last_opponent = 1};
  const Candidate lin{.id = 1, .ready_since = start + 5s, .last_opponent = 0};
  EXPECT_EQ(pair_up({ada, lin}, 0, start + 5s).size(), 1);
  EXPECT_EQ(pair_up({ada, lin}, 1, start + 24s).size(), 0);
  EXPECT_EQ(pair_up({ada, lin}, 1, start + 25s).size(), 1);
  EXPECT_EQ(pair_up({ada, lin, {2, start + 6s, 10}}, 0, start + 6s), (Pairs{{0, 2}}));
}

TEST(Pairing, XGoesToWhoeverHasHadItLessAndThenByTurns) {
  EXPECT_EQ(pair_up({{.id = 0}, {.id = 1, .extra_games_as_x = -1, .last_mark = X}}, 0, {}),
            (Pairs{{1, 0}}));
  EXPECT_EQ(pair_up({{.id = 0, .last_mark = X}, {.id = 1}}, 0, {}), (Pairs{{1, 0}}));
}

class AtAParty : public HubTest {
 protected:
  void open(const OpenParty& settings = {.variant = "classic"}) {
    Client& host = arrive();
    ASSERT_EQ(ask(host, settings), "party_opened");
    party = host.opened;
  }

  std::string steer(Action action, const std::string& name = "") {
    const std::string news = ask(arrive(), Steer{party.party, party.key, action, name});
    wait(0s);
    return news;
  }

  Enter entry(std::string_view name) const {
    return {party.party, fmt::format("{:032x}", std::hash<std::string_view>()(name))};
  }

  Client& come(std::string_view name) {
    Client& client = arrive(name);
    EXPECT_THAT(ask(client, entry(name)), testing::StartsWith("party"));
    wait(0s);
    return client;
  }

  void enter_again(Client& client) {
    ask(client, entry(*client.party.you));
    wait(0s);
  }

  /// Ada as X and Lin as O, at the start of a party.
  Pair start_with_two() {
    if (party.party.empty()) open();
    const Pair pair{come("Ada"), come("Lin")};
    steer(Action::start);
    EXPECT_EQ(pair.x.news(), "joined state");
    EXPECT_EQ(pair.o.news(), "joined state");
    return pair;
  }

  PartyState look() {
    Client& client = arrive();
    EXPECT_EQ(ask(client, Follow{party.party}), "party");
    disconnect(client);
    return client.party;
  }

  /// "Ada 2 resting, Lin 0 ready"
  std::string table() {
    std::string text;
    for (const PartyPlayer& player : look().players) {
      text += fmt::format("{}{} {} {}", text.empty() ? "" : ", ", player.name, player.points,
                          name_of(player.doing));
    }
    return text;
  }

  bool is_gone() { return ask(arrive(), Steer{party.party, "no key"}) == "no_such_party"; }

  PartyOpened party;
};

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
  EXPECT_EQ(pair.o.news(), "state party");

  enter_again(pair.x);
  enter_again(pair.o);
  EXPECT_EQ(pair.o.joined.mark, X);
  pair.x.news();
  pair.o.news();
  play({pair.o, pair.x}, {"TL", "TC", "TR", "CC", "CL", "CR", "BC", "BL", "BR"});
  EXPECT_EQ(look().players.at(0), (PartyPlayer{"Ada", 3, 2, 1, 1, 0, Doing::resting, 1}));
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
  EXPECT_EQ(table(), "Lin 2 resting, Ada 0 resting");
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
  start_with_two();
  std::vector<Entrant> entrants = stored<Entrant>();
  entrants.erase(entrants.begin(), entrants.end() - 2);
  entrants.front().removed = true;
  start({});
  carry_out(hub->restore({{stored<MatchSetup>().back(), stored<MatchProgress>().back()}},
                         {{stored<PartySetup>().back(), entrants, 1s}}, now));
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
  for (const int loser : {196, 198}) ask(*people[loser], Resign{});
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
  hub->restore({}, {{stored<PartySetup>().back(), {}, 1h}}, now);
  EXPECT_EQ(look().left_ms, 800'000);

  steer(Action::end);
  start({});
  hub->restore({}, {{stored<PartySetup>().back(), {}, 29 * 24h}}, now);
  wait(23h);
  EXPECT_FALSE(is_gone());
  wait(1h);
  EXPECT_TRUE(is_gone());
}

/// People of uneven speed, who enter again about five seconds after each game. The parameter is
/// how many there are.
class AnEvening : public AtAParty, public testing::WithParamInterface<int> {
 protected:
  struct Guest {
    Client* client = nullptr;
    Time::duration pace;  ///< For a move, on average.
    Time acts_at = Time::max();
    Time ready_since;
    std::string room;
    std::string opponent;
    int extra_games_as_x = 0;
  };

  Time::duration about(Time::duration time) { return time * (50 + random_() % 100) / 100; }

  void notice(Guest& guest) {
    const State& state = guest.client->state;
    if (guest.client->news().find("state") == std::string::npos) return;
    const Mark mark = *guest.client->joined.mark;
    if (std::exchange(guest.room, state.room) != state.room) {
      waits.push_back(now - guest.ready_since);
      const std::string& name = state.players[opponent(mark)]->name;
      if (std::exchange(guest.opponent, name) == name) ++repeats;
      guest.extra_games_as_x += mark == X ? 1 : -1;
      imbalance = std::max(imbalance, std::abs(guest.extra_games_as_x));
    }
    if (state.turn == mark) guest.acts_at = now + about(guest.pace);
    if (state.result) guest.acts_at = now + 4s + about(1s);
  }

  void act(Guest& guest) {
    const State& state = guest.client->state;
    guest.acts_at = Time::max();
    Request request = entry(*guest.client->party.you);
    if (state.turn) request = Play{.move = state.legal[random_() % state.legal.size()]};
    guest.ready_since = now;
    carry_out(hub->receive(guest.client->id, request, now));
  }

  void hold_party(int headcount, const OpenParty& settings) {
    open(settings);
    std::vector<Guest> guests;
    guests.reserve(headcount);
    for (int i = 0; i < headcount; ++i) {
      guests.push_back({&come(fmt::format("P{}", i)), 1s + 1ms * (random_() % 4000)});
      guests.back().ready_since = now;
    }
    steer(Action::start);
    for (const Time end = now + 1s * settings.seconds; now < end; wait(250ms)) {
      for (Guest& guest : guests) {
        notice(guest);
        if (guest.acts_at <= now) act(guest);
      }
    }
    for (const Guest& guest : guests) disconnect(*guest.client);
  }

  std::vector<Time::duration> waits;
  std::size_t repeats = 0;
  int imbalance = 0;

 private:
  std::mt19937 random_{1};
};

INSTANTIATE_TEST_SUITE_P(Of, AnEvening, testing::Values(2, 3, 5, 8, 31));

TEST_P(AnEvening, HasShortWaitsNewOpponentsAndBothSides) {
  const int people = GetParam();
  hold_party(people, {.seconds = people < 10 ? 3600 : 900});
  std::ranges::sort(waits);
  const auto wait_at = [&](std::size_t percent) {
    return std::chrono::duration<double>(waits[(waits.size() - 1) * percent / 100]).count();
  };
  fmt::print(
      "{} people, {} games: waits of {:.0f} s (median), {:.0f} s (90%) and {:.0f} s (most); "
      "{}% against the last opponent; {} more games on one side at most\n",
      people, waits.size() / 2, wait_at(50), wait_at(90), wait_at(100),
      100 * repeats / waits.size(), imbalance);

  // With an odd number, somebody has to wait for a game to end.
  EXPECT_LE(wait_at(100), people % 2 == 0 ? 23 : 300);
  EXPECT_LE(wait_at(people < 10 ? 50 : 90), 23);
  EXPECT_LE(imbalance, 3);
  if (people > 2) {
    EXPECT_LE(repeats, people % 2 == 0 ? waits.size() / 2 : 0);
  }
}

}  // namespace
}  // namespace ttt::server
