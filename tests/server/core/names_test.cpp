// Whose a name is, and how it is handed over.
#include <gmock/gmock.h>

#include "common/game/typing.hpp"
#include "tests/server/core/hub_fixture.hpp"

namespace ttt::server {
namespace {

using namespace protocol;
using Players = ByMark<std::string>;

class WithKeys : public HubTest {
 protected:
  std::string name_given(std::string_view name, char device) {
    const Client& client = arrive(name, device);
    disconnect(client);
    return client.welcome.name;
  }

  Pair sit(Client& x, Client& o) {
    const Join join{.room = fmt::format("room {}", x.id)};
    ask(x, join);
    ask(o, join);
    x.news();
    return {x, o};
  }

  /// Sam, on device a, has beaten Lin, on device b, and both have gone.
  void have_sam_and_lin_play() {
    const Pair pair = sit(arrive("Sam", 'a'), arrive("Lin", 'b'));
    let_opener_win(pair);
    abandon(pair);
  }

  std::string code_from(Client& client) {
    EXPECT_EQ(ask(client, HandOver{}), "code");
    return client.code.code;
  }
};

TEST_F(WithKeys, ANameIsItsKeysWhileItIsConnected) {
  const Client& first = arrive("Sam", 'a');
  const Client& second = arrive("SAM ", 'c');
  EXPECT_EQ(std::pair(second.welcome.name, second.welcome.wanted),
            std::pair(std::string("SAM 2"), std::optional<std::string>("SAM")));
  EXPECT_EQ(arrive("Sam").welcome.name, "Sam 3") << "With no key.";
  EXPECT_EQ(name_given("sam", 'a'), "sam");
  EXPECT_FALSE(first.welcome.wanted);
  disconnect(first);
  EXPECT_EQ(name_given("Sam", 'd'), "Sam");
}

TEST_F(WithKeys, ACountedGameMakesItTheirsForGoodAndNoOtherGameDoes) {
  const Pair unplayed = sit(arrive("Sam", 'a'), arrive("Lin", 'b'));
  ask(unplayed.x, Resign{});
  abandon(unplayed);
  const Pair with_guest = sit(arrive("Sam", 'a'), arrive("", 'b'));
  let_opener_win(with_guest);
  abandon(with_guest);
  EXPECT_EQ(name_given("Sam", 'c'), "Sam");

  have_sam_and_lin_play();
  have_sam_and_lin_play();
  EXPECT_EQ(name_given("Sam", 'c'), "Sam 2");
  EXPECT_EQ(name_given("Lin", 'a'), "Lin 2");
  EXPECT_EQ(stored<KeptName>().size(), 2);
}

TEST_F(WithKeys, GuestIsNobodysAndSoIsANameThatShowsNothing) {
  arrive("Guest", 'a');
  for (const char* name : {"Guest", "", "\u0301", "\u0301 \u200B\u20DD"}) {
    EXPECT_EQ(name_given(name, 'b'), "Guest");
  }
  EXPECT_EQ(ask(arrive("Guest", 'a'), HandOver{}), "bad_token");
}

TEST_F(WithKeys, SpacesOfAnyKindDoNotMakeAnotherName) {
  arrive("Ada Lee", 'a');
  for (const std::string name : {"Ada  Lee", "Ada\u00A0Lee", "Ada \u200B\u3000Lee"}) {
    EXPECT_EQ(name_given(name, 'b'), name + " 2");
  }
  EXPECT_EQ(name_given("AdaLee", 'b'), "AdaLee");
}

TEST_F(WithKeys, ANumberedNameKeepsToTheLimit) {
  std::string name;
  for (int i = 0; i < 32; ++i) name += "林";
  arrive(name, 'a');
  EXPECT_EQ(name_given(name, 'b'), name.substr(6) + " 2");
}

TEST_F(WithKeys, EachOfManyNamesakesGetsANameOfTheirOwn) {
  std::set<std::string> given;
  for (int key = 0; key < 1003; ++key) {
    carry_out(hub->take_name(key == 0 ? "S" : fmt::format("S {}", key), "taken", now));
  }
  for (const char device : {'a', 'b', 'c'}) given.insert(arrive("S", device).welcome.name);
  EXPECT_EQ(given.size(), 3);
}

TEST_F(WithKeys, ARenameGivesUpTheOldNameAndMayBringAKey) {
  Client& client = arrive("Sam");
  ask(client, Rename{"Sam", std::string(32, 'a')});
  EXPECT_EQ(name_given("Sam", 'b'), "Sam 2");
  ask(client, Rename{"Sam", std::string(32, 'c')});
  EXPECT_EQ(client.welcome.name, "Sam");
  ask(client, Rename{"Vic"});
  EXPECT_EQ(name_given("Sam", 'b'), "Sam");
  EXPECT_EQ(name_given("Vic", 'c'), "Vic");
}

TEST_F(WithKeys, ATableSaysWhyItIsNotRated) {
  EXPECT_EQ(sit(arrive("Ada"), arrive("Lin", 'b')).x.state.unrated, std::nullopt);
  EXPECT_EQ(enter(Join{.room = "den"}, "").state.unrated, Unrated::guest);
  EXPECT_EQ(sit(arrive("Vic", 'a'), arrive("VIC", 'a')).x.state.unrated, Unrated::same_name);
  EXPECT_EQ(enter(Join{.is_private = true}).state.unrated, Unrated::is_private);
}

TEST_F(WithKeys, AGameUnderANameThatAKeyHasTakenSinceIsAGuests) {
  const Pair pair = sit(arrive("Sam"), arrive("Lin", 'b'));
  arrive("Sam", 'a');
  let_opener_win(pair);
  EXPECT_EQ(pair.o.state.unrated, Unrated::no_key);
  EXPECT_EQ(stored<GameRecord>().at(0).players, (Players{"Guest", "Lin"}));
  EXPECT_TRUE(stored<KeptName>().empty());
}

TEST_F(WithKeys, ComingBackWithoutTheKeyEscapesNoLoss) {
  have_sam_and_lin_play();
  const Pair pair = sit(arrive("Sam", 'a'), arrive("Lin", 'b'));
  play(pair, {"CC", "TL"});
  disconnect(pair.x);
  ask(resume(pair.x), Resign{});
  EXPECT_EQ(stored<GameRecord>().back().players, (Players{"Sam", "Lin"}));
}

TEST_F(WithKeys, ASeatFromBeforeKeysTakesTheKeyOfWhoeverResumesItUnderItsName) {
  const Pair pair = begin_game();
  restart();
  Client& ada = arrive("Ada", 'a');
  ask(ada, Resume{*pair.x.joined.token});
  EXPECT_EQ(ada.state.unrated, std::nullopt);
  ask(ada, Resign{});
  EXPECT_EQ(stored<KeptName>().at(0).name, "ada");
}

TEST_F(WithKeys, ACodeWorksOnceHoweverItIsTypedAndBothDevicesKeepTheName) {
  Client& first = arrive("Sam", 'a');
  std::string typed = lowercase(code_from(first));
  EXPECT_THAT(first.code.code, testing::MatchesRegex("[0-9A-Z]{3}-[0-9A-Z]{3}-[0-9A-Z]{3}"));
  std::ranges::replace(typed, '-', ' ');
  std::ranges::replace(typed, '0', 'o');
  disconnect(first);
  EXPECT_EQ(ask(arrive("No key"), Redeem{typed}), "bad_token");
  Client& second = arrive("", 'b');
  EXPECT_EQ(ask(second, Redeem{typed}), "welcome");
  EXPECT_EQ(second.welcome.name, "Sam");
  EXPECT_EQ(ask(arrive("", 'c'), Redeem{typed}), "bad_token");
  disconnect(second);
  EXPECT_EQ(name_given("Sam", 'a') + name_given("Sam", 'b') + name_given("Sam", 'c'),
            "SamSamSam 2");
}

TEST_F(WithKeys, ACodeLastsTenMinutes) {
  Client& sam = arrive("Sam", 'a');
  const std::string first = code_from(sam);
  const std::string second = code_from(sam);
  wait(10min - 1s);
  EXPECT_EQ(ask(arrive("", 'b'), Redeem{first}), "welcome");
  wait(1s);
  EXPECT_EQ(ask(arrive("", 'c'), Redeem{second}), "bad_token");
  EXPECT_EQ(stored<DeleteGrant>().size(), 2);
}

TEST_F(WithKeys, TheOperatorsCodeHasItsTenMinutesThoughTheServerWasIdle) {
  std::string code;
  carry_out(hub->hand_over("Sam", code, now));
  now += 5h;
  carry_out(hub->tick(now));
  EXPECT_EQ(ask(arrive("", 'b'), Redeem{code}), "welcome");
}

TEST_F(WithKeys, ACodeGivesNothingThatItsMakerHasLost) {
  Client& first = arrive("Sam", 'c');
  const std::string code = code_from(first);
  disconnect(first);
  have_sam_and_lin_play();
  EXPECT_EQ(ask(arrive("", 'c'), Redeem{code}), "bad_token");
}

TEST_F(WithKeys, EachWrongGuessCountsTowardsTheRateLimitAndSpoilsNoCode) {
  const std::string code = code_from(arrive("Sam", 'a'));
  const Client& guesser = arrive("", 'b');
  EXPECT_EQ(hub->receive(guesser.id, Redeem{"AAA-AAA-AAA"}, now).charges.size(), 1);
  EXPECT_EQ(ask(arrive("", 'c'), Redeem{code}), "welcome");
}

TEST_F(WithKeys, OneAddressCannotFillTheServerWithCodes) {
  address = "192.0.2.1";
  Client& greedy = arrive("Sam", 'a');
  for (std::size_t i = 0; i < max_codes_per_address; ++i) code_from(greedy);
  EXPECT_EQ(ask(greedy, HandOver{}), "rate_limited");
  address = "192.0.2.2";
  code_from(arrive("Lin", 'b'));
}

TEST_F(WithKeys, TheHostGivesANameBackInTheMiddleOfAGame) {
  have_sam_and_lin_play();
  arrive("Lin");
  const Pair pair = sit(arrive("Sam", 'a'), arrive("Lin", 'c'));
  const Client& other_tab = arrive("Lin", 'c');
  play(pair, {"TL", "CL"});
  const std::vector<hosted::Claim> claims = hub->claims();
  ASSERT_EQ(claims.size(), 1) << "One device, and nobody without a key.";
  EXPECT_EQ(claims[0].name + " for " + claims[0].wanted, "Lin 2 for Lin");

  carry_out(hub->grant_claim(claims[0].id, now));
  EXPECT_EQ(pair.o.news(), "welcome state");
  EXPECT_EQ(pair.x.news(), "state");
  EXPECT_EQ(other_tab.welcome.name, "Lin");
  EXPECT_TRUE(hub->claims().empty());
  play(pair, {"TC", "CC", "TR"});
  EXPECT_EQ(stored<GameRecord>().back().players, (Players{"Sam", "Lin"}));
}

TEST_F(WithKeys, ALoserCannotGiveTheLossToAnotherNameByItsCode) {
  const Pair pair = sit(arrive("Sam", 'a'), arrive("Lin", 'b'));
  play(pair, {"TL", "CL", "TC", "CC"});
  const std::string code = code_from(arrive("Junk", 'c'));
  EXPECT_EQ(ask(pair.o, Redeem{code}), "in_match");

  Client& back = arrive("Junk", 'b');
  ask(back, Resume{*pair.o.joined.token});
  ask(arrive("", 'b'), Redeem{code});
  EXPECT_EQ(back.welcome.name, "Junk");
  ask(back, Resign{});
  EXPECT_EQ(stored<GameRecord>().back().players, (Players{"Sam", "Lin"}));
}

TEST_F(WithKeys, RedeemingOnesOwnCodeKeepsNoName) {
  Client& sam = arrive("Sam", 'a');
  EXPECT_EQ(ask(sam, Redeem{code_from(sam)}), "welcome");
  EXPECT_TRUE(stored<KeptName>().empty());
}

TEST_F(WithKeys, ForgettingANameDropsItsCodesAndItsClaims) {
  const std::string code = code_from(arrive("Sam", 'a'));
  arrive("Sam", 'b');
  forget("sam");
  EXPECT_TRUE(hub->claims().empty());
  EXPECT_EQ(ask(arrive("", 'c'), Redeem{code}), "bad_token");
  EXPECT_EQ(name_given("Sam", 'c'), "Sam");
}

TEST_F(WithKeys, AStrangerIsNotGivenAPrivateRoomsEarlierChat) {
  const Pair pair = begin({.room = "den", .is_private = true});
  ask(pair.x, Say{"our secret"});
  Client& stranger = enter(Watch{"den"});
  ask(stranger, AskRecap{});
  EXPECT_THAT(stranger.transcript, testing::Not(testing::HasSubstr("secret")));
  ask(pair.o, AskRecap{});
  EXPECT_EQ(pair.o.recap.lines.size(), 1);
}

}  // namespace
}  // namespace ttt::server
