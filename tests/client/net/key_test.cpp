// A user's key for a server: how it is made, and when it is sent.
#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "client/net/connection.hpp"
#include "client/net/party_token.hpp"
#include "client/net/seat.hpp"
#include "client/net/server_key.hpp"
#include "common/net/proof.hpp"
#include "tests/client/net/mock_server.hpp"

namespace ttt::client {
namespace {

using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Optional;
using testing::SizeIs;

class WithAKey : public testing::Test {
 protected:
  void await(const std::function<bool()>& condition) {
    if (!server.serve_until(loop, condition)) throw std::runtime_error("It never happened.");
  }

  void connect(const std::optional<std::string>& name) {
    connection.emplace(loop, server.address(), name);
    await([&] { return connection->is_online(); });
  }

  std::string key_sent_to(test::MockServer& some_server) {
    const Connection visit(loop, some_server.address(), "Ada");
    some_server.serve_until(loop, [&] { return visit.is_online(); });
    return some_server.heard<protocol::Rename>().at(some_server.connections - 1).key.value();
  }

  /// Has the server answer with the signature that `signer` gives at that address.
  void sign(test::MockServer& some_server, const net::Address& at) const {
    some_server.prove = [this, at](const std::string& challenge) {
      return signer.prove(at, challenge);
    };
  }

  Loop loop;
  const net::Signer signer{std::string(64, '1')};
  test::MockServer elsewhere;  ///< It has the same id.
  test::MockServer server;
  std::optional<Connection> connection;
};

TEST_F(WithAKey, EachServerHasItsOwnAndOnlyTheOwnerCanReadTheSecret) {
  using std::filesystem::perms;
  const auto key = key_for_server("s1");
  EXPECT_THAT(key, Optional(MatchesRegex("[0-9a-f]{32}")));
  EXPECT_EQ(key_for_server("s1"), key);
  EXPECT_NE(key_for_server("../s2"), key);
  EXPECT_EQ(status(secret_file()).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(state_folder()), {}), 1);
}

TEST_F(WithAKey, TheKeyOfASavedSecretNeverChanges) {
  make_private_folder(state_folder());
  test::write_file(secret_file(), "00112233445566778899aabbccddeeff\r\n");
  EXPECT_EQ(key_for_server("s1"), "9e94ec463388e16b5b7986f8df7b1cd5");
}

TEST_F(WithAKey, ClientsThatStartAtOnceAgreeOnIt) {
  std::vector<std::optional<std::string>> keys(8);
  std::vector<std::jthread> clients;
  clients.reserve(keys.size());
  for (auto& key : keys) clients.emplace_back([&key] { key = key_for_server("s1"); });
  clients.clear();
  EXPECT_THAT(keys, testing::Each(key_for_server("s1").value()));
}

TEST_F(WithAKey, AnEmptySecretIsReplaced) {
  make_private_folder(state_folder());
  test::write_file(secret_file(), "");
  EXPECT_TRUE(key_for_server("s1"));
  EXPECT_THAT(test::read_file(secret_file()), SizeIs(33));
}

TEST_F(WithAKey, ASecretThatCannotBeReadIsLeftAsItIs) {
  const std::string text = "my secret: 00112233445566778899aabbccddeeff\n";
  make_private_folder(state_folder());
  test::write_file(secret_file(), text);
  EXPECT_EQ(key_for_server("s1"), std::nullopt);
  EXPECT_EQ(test::read_file(secret_file()), text);
}

TEST_F(WithAKey, ItIsSentOnlyOnceTheServerHasSaidWhichItIs) {
  connect("Ada");
  server.welcome.server_id = "s2";
  connection->reconnect_for(time_to_reconnect);
  server.hang_up();
  await([&] { return connection->welcome().server_id == "s2"; });
  for (const auto& hello : server.heard<protocol::Hello>()) EXPECT_EQ(hello.key, std::nullopt);
  const std::string at = "address " + server.port.address();
  EXPECT_THAT(server.heard<protocol::Rename>(),
              testing::ElementsAre(protocol::Rename{"Ada", key_for_server(at + " s1")},
                                   protocol::Rename{"Ada", key_for_server(at + " s2")}));
}

TEST_F(WithAKey, AServerThatCopiesAnothersIdDoesNotGetIt) {
  const std::string key = key_sent_to(server);
  EXPECT_NE(key_sent_to(elsewhere), key);
  EXPECT_EQ(key_sent_to(server), key);
}

TEST_F(WithAKey, ItFollowsAServerThatProvesItselfToAnotherAddress) {
  sign(server, server.address());
  sign(elsewhere, elsewhere.address());
  const std::string key = key_sent_to(server);
  EXPECT_EQ(key, key_for_server("public key " + signer.prove({}, "").public_key));
  EXPECT_EQ(key_sent_to(elsewhere), key);
}

TEST_F(WithAKey, AProofThatIsPassedOnDoesNotGetIt) {
  sign(server, server.address());
  sign(elsewhere, server.address());
  EXPECT_NE(key_sent_to(elsewhere), key_sent_to(server));
}

TEST_F(WithAKey, WhoeverTakesOverTheServersAddressDoesNotGetIt) {
  sign(server, server.address());
  connect("Ada");
  connection->reconnect_for(time_to_reconnect);
  const protocol::Proof overheard = server.prove(*server.heard<protocol::Hello>()[0].challenge);
  server.prove = [&](const std::string& /*challenge*/) { return protocol::Proof(overheard); };
  server.hang_up();
  await([&] { return server.heard<protocol::Rename>().size() == 2; });
  EXPECT_NE(server.heard<protocol::Rename>()[1].key, server.heard<protocol::Rename>()[0].key);
}

TEST_F(WithAKey, TheTokensOfAServerThatProvedItselfGoToNoImpostor) {
  const auto identity_of = [&](test::MockServer& some_server) {
    const Connection visit(loop, some_server.address());
    EXPECT_TRUE(some_server.serve_until(loop, [&] { return visit.is_online(); }));
    return visit.identity();
  };
  const auto resumes_at = [](const std::string& identity) {
    Seat seat({.owner = {.name = "Sam", .command = "join"}}, seat_folder(), [](const auto&) {});
    return std::holds_alternative<protocol::Resume>(seat.request(identity));
  };
  sign(server, server.address());
  const std::string real = identity_of(server);
  ASSERT_FALSE(resumes_at(real));
  PartyToken({real, "otter", "Sam"}).add_name("Sam K");

  for (const std::string& id : {std::string("s1"), real}) {
    elsewhere.welcome.server_id = id;
    EXPECT_FALSE(PartyToken::claim({identity_of(elsewhere), "otter", "Sam"})) << id;
    EXPECT_FALSE(is_same_server(real, identity_of(elsewhere))) << id;
  }

  elsewhere.welcome.server_id = "s1";
  sign(elsewhere, elsewhere.address());
  EXPECT_TRUE(PartyToken::claim({identity_of(elsewhere), "otter", "Sam"}));
  EXPECT_TRUE(resumes_at(identity_of(elsewhere)));
  EXPECT_FALSE(resumes_at("s1"));
}

TEST(SavedToken, WithNoPublicKeyGoesByTheIdAlone) {
  EXPECT_TRUE(is_same_server("s1", server_identity("s1", "d75a98")));
  EXPECT_FALSE(is_same_server("s1", server_identity("s12", "d75a98")));
}

TEST_F(WithAKey, TheNameOfTheFirstWelcomeIsNeverShown) {
  server.answer_to_key = server.welcome;
  server.welcome = {.name = "Ada 2", .server_id = "s1", .wanted = "Ada"};
  connection.emplace(loop, server.address(), "Ada");
  std::set<std::string> shown;
  await([&] {
    shown.insert(connection->welcome().name);
    return connection->is_online();
  });
  EXPECT_THAT(shown, testing::ElementsAre("", "Ada"));
}

TEST_F(WithAKey, AConnectionThatOnlyAsksSendsNone) {
  connect(std::nullopt);
  EXPECT_THAT(server.heard<protocol::Rename>(), IsEmpty());
}

TEST_F(WithAKey, PlayGoesOnIfTheServerRefusesIt) {
  server.answer_to_key = Refusal(code::unknown_type, "No.");
  connect("Ada");
  EXPECT_FALSE(connection->has_key());
}

TEST_F(WithAKey, NoneIsUsedThatCouldNotBeKept) {
  test::write_file(state_folder(), "in the way");
  connect("Ada");
  EXPECT_THAT(server.heard<protocol::Rename>(), IsEmpty());
}

TEST_F(WithAKey, ItAsksForTheTypedNameUntilItIsGivenAnother) {
  server.welcome = {.name = "Ada 2", .server_id = "s1", .wanted = "Ada"};
  connect("Ada");
  EXPECT_EQ(connection->name(), "Ada");
  server.say(protocol::Welcome{.name = "Lin", .server_id = "s1"});
  await([&] { return connection->name() == "Lin"; });
}

TEST_F(WithAKey, ASeatIsFoundUnderItsOwnersOldNameAndTheirNew) {
  const auto request_as = [](const std::string& name, const std::string& new_name = "") {
    Seat seat({.owner = {.name = name, .command = "join"}}, seat_folder(), [](const auto&) {});
    protocol::Request request = seat.request("s1");
    if (!new_name.empty()) seat.add_name(new_name);
    return request;
  };
  const auto token = std::get<protocol::Join>(request_as("Sam", "Sam K")).token.value();
  EXPECT_EQ(request_as("Sam K"), protocol::Request(protocol::Resume{token}));
  EXPECT_EQ(request_as("Sam"), protocol::Request(protocol::Resume{token}));
}

}  // namespace
}  // namespace ttt::client
