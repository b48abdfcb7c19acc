// A player at a party, whose games are played on the connection that entered.
#include "client/net/entrant.hpp"

#include <gmock/gmock.h>

#include "client/play/session.hpp"
#include "tests/client/net/mock_server.hpp"

namespace ttt::client {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class AtAMockParty : public testing::Test {
 protected:
  AtAMockParty() {
    server.on_request = [this](const protocol::Request& request) {
      if (std::holds_alternative<protocol::Resume>(request)) {
        give_game();
      } else {
        server.say(party);
      }
    };
    entrant.enter();
    await_party();
  }

  void await(const std::function<bool()>& condition) {
    if (!server.serve_until(loop, condition)) throw std::runtime_error("It never happened.");
  }

  void await_party() {
    await([&] { return entrant.latest().answer.has_value(); });
  }

  void give_game() {
    server.say(protocol::Joined{.room = "r", .mark = Mark::X, .token = "seat", .party = "yak"});
    server.say(game);
  }

  void close_game() {
    game.status = Status::closed;
    game.result = Result::of(Mark::O, reason::resign);
    game.halt();
  }

  /// Plays the game that has been given until its table ends, and carries on.
  void see_game_out() {
    await([&] { return entrant.game() != nullptr; });
    Session session(*entrant.game(), Style::letters);
    await([&] {
      while (session.poll()) continue;
      return session.ended().has_value();
    });
    EXPECT_EQ(session.ended()->failure, std::nullopt);
    EXPECT_TRUE(session.view().state.value().result);
    entrant.carry_on(session.view(), {});
    await_party();
  }

  Loop loop;
  test::MockServer server;
  protocol::PartyState party{.party = "yak",
                             .variant = "classic",
                             .status = protocol::PartyStatus::running,
                             .players = {{.name = "Lin", .points = 2, .place = 1},
                                         {.name = "Ada", .points = 2, .place = 1}}};
  protocol::State game = protocol::state_of(Match(), {.x = "Ada", .o = "Lin"});
  Connection connection{loop, server.address(), "Ada"};
  Entrant entrant{connection, "yak"};
};

TEST_F(AtAMockParty, AGameIsPlayedOnTheConnectionThatEntered) {
  give_game();
  close_game();
  server.say(game);
  see_game_out();
  EXPECT_THAT(server.heard<protocol::Enter>(), SizeIs(2));
  EXPECT_THAT(server.heard<protocol::Resume>(), IsEmpty());
  EXPECT_EQ(server.connections, 1);
}

TEST_F(AtAMockParty, AGameThatEndedDuringAnOutageIsSeenBeforeTheNextIsAskedFor) {
  give_game();
  server.hang_up();
  close_game();
  see_game_out();
  EXPECT_EQ(server.heard<protocol::Resume>().at(0).token, "seat");
  EXPECT_THAT(server.heard<protocol::Enter>(), SizeIs(2));
}

TEST_F(AtAMockParty, TheServerDecidesWhoRests) {
  give_game();
  close_game();
  game.players.x->rests = true;
  server.say(game);
  server.say(party);
  see_game_out();
  EXPECT_TRUE(entrant.is_resting());
  EXPECT_THAT(server.heard<protocol::Enter>(), SizeIs(1));
}

TEST_F(AtAMockParty, RestingCannotLoseAGameThatIsOnItsWay) {
  entrant.rest();
  await([&] { return !server.heard<protocol::Presence>().empty(); });
  EXPECT_FALSE(server.heard<protocol::Presence>().at(0).here);
  EXPECT_THAT(server.heard<protocol::Leave>(), IsEmpty());
}

TEST_F(AtAMockParty, ARemovalThatCrossesARestIsStillARemoval) {
  Refusal removal(code::bad_token, "You have been removed.");
  removal.unasked = true;
  server.say(removal);
  server.on_request = [&, follows = false](const protocol::Request& request) mutable {
    follows = follows || std::holds_alternative<protocol::Follow>(request);
    follows ? server.say(party) : server.say(protocol::Pong{});
  };
  entrant.rest();
  await([&] { return entrant.take_refusal() == removal; });
  EXPECT_NO_THROW(await_party());
}

TEST_F(AtAMockParty, AGameThatEndedWithoutThePlayerIsTold) {
  party.last_game = {.room = "r",
                     .opponent = "Lin",
                     .outcome = protocol::Outcome::loss,
                     .result = Result::of(Mark::O, reason::timeout)};
  server.hang_up();
  await([&] { return entrant.latest().answer && entrant.latest().answer->last_game; });
  EXPECT_THAT(entrant.situation(), HasSubstr("Your last game is over. You lost to Lin on time."));
}

TEST_F(AtAMockParty, APlayerWhoRestsThroughAnOutageStillLearnsOfARemoval) {
  party.you = "Ada";
  entrant.rest();
  await_party();
  party.you.reset();
  party.players.pop_back();
  const Refusal removal(code::bad_token, "You have been removed.");
  server.on_request = [&](const protocol::Request& request) {
    std::holds_alternative<protocol::Enter>(request) ? server.say(removal) : server.say(party);
  };
  server.hang_up();
  await([&] { return entrant.take_refusal() == removal; });
}

TEST_F(AtAMockParty, AWrongCodeLeavesThePlayerWhoTheyWere) {
  server.on_request = [&](const protocol::Request& request) {
    const bool has_code = std::get<protocol::Enter>(request).code.has_value();
    has_code ? server.say(Refusal(code::bad_token, "No.")) : server.say(party);
  };
  entrant.take_place("K7Q");
  await_party();
  const auto entries = server.heard<protocol::Enter>();
  ASSERT_THAT(entries, SizeIs(3));
  EXPECT_NE(entries[1].token, entries[0].token);
  EXPECT_EQ(entries[2], entries[0]);
  EXPECT_TRUE(entrant.take_refusal());
  EXPECT_THAT(read_saved(party_folder(), "ttt party player 1"), SizeIs(1));
}

TEST_F(AtAMockParty, ThePlaceIsTheServers) {
  EXPECT_THAT(entrant.situation(), HasSubstr("in place 1 of 2"));
}

TEST_F(AtAMockParty, ARemovalIsToldAndThePartyIsStillFollowed) {
  Refusal removal(code::bad_token, "You have been removed.");
  removal.unasked = true;
  server.say(removal);
  await([&] { return !server.heard<protocol::Follow>().empty(); });
  EXPECT_EQ(entrant.take_refusal(), removal);
  EXPECT_TRUE(entrant.is_resting());
}

}  // namespace
}  // namespace ttt::client
