// Parties by itself, with no hub: only the peers and the rooms that it seats people in.
#include "server/core/parties.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/server/quiet_log.hpp"

namespace ttt::server {
namespace {

using namespace protocol;

class PartiesTest : public testing::Test {
 protected:
  Peer& arrive(const std::string& name) {
    peers.add(++last_id, "127.0.0.1");
    peers.welcome(peers.at(last_id), {.name = name});
    return peers.at(last_id);
  }

  /// The last response to the request.
  template <typename Answer>
  Answer ask(Peer& peer, const auto& request) {
    EXPECT_EQ(parties.handle(peer, request), std::nullopt);
    return std::get<Answer>(effects.sends.back().response);
  }

  PartyOpened open() { return ask<PartyOpened>(arrive("Host"), OpenParty{.variant = "classic"}); }

  QuietLog quiet;
  std::string fixed_token;  ///< If it is set, the source of tokens gives nothing else.
  int tokens_given = 0;
  TokenSource new_token = [this] {
    return fixed_token.empty() ? fmt::format("{:06}{:a<26}", ++tokens_given, "") : fixed_token;
  };
  ConnectionId last_id = 0;
  Effects effects;
  Names names{effects, {}};
  Codes codes{effects, new_token};
  Peers peers{effects, {}, "the-server", names};
  ComputerQueue computer{false};
  Rooms rooms{effects, {}, new_token, names, peers, computer};
  Parties parties{effects, new_token, codes, peers, rooms};
};

TEST_F(PartiesTest, ANameIsFoundThoughEveryDrawGivesOneThatIsTaken) {
  fixed_token = std::string(32, 'a');
  std::set<std::string> given;
  for (int count = 0; count < 10; ++count) given.insert(open().party);
  EXPECT_EQ(given.size(), 10);
}

TEST_F(PartiesTest, EqualsShareAPlaceAndItTakesAGameToHaveOne) {
  const PartyOpened party = open();
  std::vector<Peer*> guests;
  for (const char* name : {"Wu", "Vic", "Sam", "Lin", "Ada"}) {
    guests.push_back(&arrive(name));
    ask<PartyState>(*guests.back(), Enter{party.party, new_token()});
  }
  Peer& host = arrive("Host");
  ask<PartyState>(host, Steer{party.party, party.key, Action::start});
  parties.tick();
  for (const int loser : {0, 2}) {
    EXPECT_EQ(rooms.handle(*guests[loser], Play{.move = "CC"}), std::nullopt);
    EXPECT_EQ(rooms.handle(*guests[loser], Resign{}), std::nullopt);
  }

  std::string places;
  for (const PartyPlayer& player : ask<PartyState>(host, Follow{party.party}).players) {
    places += fmt::format("{} {}, ", player.name, player.place.value_or(0));
  }
  EXPECT_EQ(places, "Lin 1, Vic 1, Sam 3, Wu 3, Ada 0, ");
}

TEST_F(PartiesTest, AConnectionIsAtOnePartyAtATime) {
  const PartyOpened first = open();
  const PartyOpened second = open();
  Peer& ada = arrive("Ada");
  ask<PartyState>(ada, Enter{first.party, new_token()});
  EXPECT_EQ(parties.count_players_between_games(), 1);
  ask<PartyState>(ada, Follow{second.party});
  EXPECT_EQ(parties.count_players_between_games(), 0);
  EXPECT_EQ(ask<PartyState>(arrive("Sam"), Follow{first.party}).players.at(0).doing,
            Doing::resting);
  parties.step_out(ada.id);
  EXPECT_FALSE(parties.has(ada.id));
}

}  // namespace
}  // namespace ttt::server
