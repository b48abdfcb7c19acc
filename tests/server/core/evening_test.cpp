// A whole evening in an arena, move by move.
#include <random>

#include "tests/server/core/party_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using enum Mark;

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

INSTANTIATE_TEST_SUITE_P(Of, AnEvening, testing::Values(2, 3, 4, 5, 8, 31));

TEST_P(AnEvening, HasShortWaitsNewOpponentsAndBothSides) {
  const int people = GetParam();
  hold_party(people, {.seconds = people < 10 ? 3600 : 900});
  std::ranges::sort(waits);
  const auto wait_at = [&](std::size_t percent) {
    return std::chrono::duration<double>(waits[(waits.size() - 1) * percent / 100]).count();
  };
  // With an odd number, somebody has to wait for a game to end.
  EXPECT_LE(wait_at(100), people % 2 == 0 ? 123 : 300);
  EXPECT_LE(wait_at(50), 30);
  EXPECT_LE(imbalance, 3);
  if (people > 2) {
    // Of four, a quick pair can still finish two minutes before a slow one.
    const std::size_t percent = people == 4 ? 40 : 5;
    EXPECT_LE(repeats, people % 2 == 0 ? waits.size() * percent / 100 : 0);
  }
}

}  // namespace
}  // namespace ttt::server
