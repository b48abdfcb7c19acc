// Who meets whom at a party.
#include "server/core/pairing.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using enum Mark;
using Pairs = std::vector<ByMark<PlayerId>>;

Pairs in_an_arena(const Pool& pool, Time now = {}) {
  return pair_up(protocol::Format::arena, pool, now).games;
}

TEST(ArenaPairing, TheLongestWaitingMeetsTheNearestInPoints) {
  const Time now = Time() + 1min;
  EXPECT_EQ(in_an_arena(
                {{{0, now, 4}, {1, now - 2s, 0}, {2, now - 3s, 5}, {3, now, 9}, {4, now, 1}}}, now),
            (Pairs{{2, 0}, {1, 4}}));
}

TEST(ArenaPairing, WhoeverOneHasMetLeastComesBeforeTheNearest) {
  const Pool pool{.ready = {{0, {}, 4}, {1, {}, 4}, {2, {}, 20}},
                  .times_met = [](PlayerId, PlayerId other) { return other == 1 ? 2 : 1; }};
  EXPECT_EQ(in_an_arena(pool), (Pairs{{0, 2}}));
}

TEST(ArenaPairing, TwoWhoJustMetWaitTwoMinutesForAnotherUnlessThereIsNone) {
  const Time start;
  const Candidate ada{.id = 0, .ready_since = start, .last_opponent = 1};
  const Candidate lin{.id = 1, .ready_since = start + 5s, .last_opponent = 0};
  EXPECT_EQ(in_an_arena({{ada, lin}, 0}, start + 5s).size(), 1);
  EXPECT_EQ(in_an_arena({{ada, lin}, 1}, start + 124s).size(), 0);
  EXPECT_EQ(in_an_arena({{ada, lin}, 1}, start + 125s).size(), 1);
  EXPECT_EQ(in_an_arena({{ada, lin, {2, start + 6s, 10}}}, start + 6s), (Pairs{{0, 2}}));
}

TEST(ArenaPairing, XGoesToWhoeverHasHadItLessAndThenByTurns) {
  EXPECT_EQ(in_an_arena({{{.id = 0}, {.id = 1, .extra_games_as_x = -1, .last_mark = X}}}),
            (Pairs{{1, 0}}));
  EXPECT_EQ(in_an_arena({{{.id = 0, .last_mark = X}, {.id = 1}}}), (Pairs{{1, 0}}));
}

/// The parameter is how many play.
class RoundPairing : public testing::TestWithParam<int> {
 protected:
  RoundPairing() {
    for (PlayerId id = 0; id < GetParam(); ++id) players.push_back({.id = id});
  }

  /// Each game is won by a toss.
  Pairing play_round() {
    Pool pool{.ready = players,
              .times_met = [this](PlayerId a, PlayerId b) { return met[std::minmax(a, b)]; }};
    std::ranges::shuffle(pool.ready, random_);
    const Pairing pairing = pair_up(protocol::Format::rounds, pool, {});
    std::set<PlayerId> seen;
    for (const ByMark<PlayerId>& game : pairing.games) {
      seen.insert({game.x, game.o});
      most_meetings = std::max(most_meetings, ++met[std::minmax(game.x, game.o)]);
      players.at(random_() % 2 == 0 ? game.x : game.o).points += 2;
    }
    if (pairing.sits_out) {
      seen.insert(*pairing.sits_out);
      players.at(*pairing.sits_out).points += 2;
      most_byes = std::max(most_byes, ++players.at(*pairing.sits_out).rounds_sat_out);
    }
    EXPECT_EQ(seen.size(), players.size());
    EXPECT_EQ(pairing.games.size(), players.size() / 2);
    return pairing;
  }

  std::vector<Candidate> players;
  std::map<std::pair<PlayerId, PlayerId>, std::int64_t> met;
  std::int64_t most_meetings = 0;
  std::int64_t most_byes = 0;

 private:
  std::mt19937 random_{1};
};

using RoundRobin = RoundPairing;
INSTANTIATE_TEST_SUITE_P(Of, RoundRobin, testing::Range(2, 13));

TEST_P(RoundRobin, EveryoneMeetsEveryoneAndSitsOutOnceBeforeAnyoneDoesTwice) {
  const int odd = GetParam() % 2;
  for (int cycle = 1; cycle <= 3; ++cycle) {
    for (int round = 0; round < GetParam() - 1 + odd; ++round) play_round();
    EXPECT_EQ(most_meetings, cycle);
    EXPECT_EQ(most_byes, cycle * odd);
  }
}

using Swiss = RoundPairing;
INSTANTIATE_TEST_SUITE_P(Of, Swiss, testing::Values(13, 14, 15, 16, 17, 31, 200));

TEST_P(Swiss, NobodyMeetsTwiceOrSitsOutTwice) {
  for (int round = 0; round < std::min(GetParam() - 4, 15); ++round) play_round();
  EXPECT_EQ(most_meetings, 1);
  EXPECT_EQ(most_byes, GetParam() % 2);
}

TEST_P(Swiss, WinnersMeetWinners) {
  play_round();
  const std::vector<Candidate> before = players;
  const Pairs games = play_round().games;
  EXPECT_LE(std::ranges::count_if(games,
                                  [&](const ByMark<PlayerId>& game) {
                                    return before.at(game.x).points != before.at(game.o).points;
                                  }),
            1);
}

TEST(RoundsPairing, OnePlayerAloneGetsNoBye) {
  EXPECT_FALSE(pair_up(protocol::Format::rounds, {{{.id = 0}}}, {}).sits_out);
}

}  // namespace
}  // namespace ttt::server
