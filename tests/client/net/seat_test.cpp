// Keeping a seat: on disk between runs, and while the server is away.
#include <gmock/gmock.h>

#include "client/net/remote_table.hpp"
#include "client/net/seat_file.hpp"
#include "common/protocol/codec.hpp"
#include "tests/support/loopback.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Seat : public testing::Test {
 protected:
  static protocol::State state() {
    protocol::State state = protocol::state_of(Match());
    state.room = "Den";
    return state;
  }

  SeatFile save(const SeatOwner& owner, const std::string& token) const {
    return SeatFile::create(folder, owner, token, state());
  }

  std::string claim(const SeatOwner& owner, const protocol::Join& wanted = {}) const {
    const auto seat = SeatFile::claim(folder, owner, wanted);
    return seat ? seat->token() : "nothing";
  }

  test::TempFolder home;
  fs::path folder = home / "seats";
  SeatOwner ada{.server_id = "s1", .name = "Ada", .command = "join", .terminal = "/dev/pts/1"};
};

TEST_F(Seat, IsNotTakenWhileItsClientRuns) {
  {
    const SeatFile running = save(ada, "t1");
    EXPECT_EQ(claim(ada), "nothing");
  }
  const auto claimed = SeatFile::claim(folder, ada, {});
  EXPECT_EQ(claimed.value().token(), "t1");
  EXPECT_EQ(claim(ada), "nothing");
}

TEST_F(Seat, BelongsToOneNameOnOneServer) {
  save(ada, "t1");
  EXPECT_EQ(claim({.server_id = "s2", .name = "Ada"}), "nothing");
  EXPECT_EQ(claim({.server_id = "s1", .name = "Lin"}), "nothing");
  EXPECT_EQ(claim({.server_id = "s1", .name = "Ada"}), "t1");
}

TEST_F(Seat, IsLeftAloneByOptionsThatAskForAnotherMatch) {
  save(ada, "t1");
  EXPECT_EQ(claim(ada, {.room = "attic"}), "nothing");
  EXPECT_EQ(claim(ada, {.variant = "ultimate"}), "nothing");
  EXPECT_EQ(claim(ada, {.first = First::alternate}), "nothing");
  EXPECT_EQ(claim(ada, {.is_private = true}), "nothing");
  EXPECT_EQ(claim(ada, {.clock = 30}), "nothing");
  EXPECT_EQ(claim(ada, {.room = "DEN", .variant = "classic", .first = First::x}), "t1");
}

TEST_F(Seat, OfAGuestIsNeverTakenByAHost) {
  save(ada, "t1");
  EXPECT_EQ(claim({.server_id = "s1", .name = "Ada", .command = "host"}), "nothing");
}

TEST_F(Seat, GoesBackToTheTerminalThatHadIt) {
  SeatOwner namesake = ada;
  namesake.terminal = "/dev/pts/2";
  save(ada, "t1");
  save(namesake, "t2");
  EXPECT_EQ(claim(ada), "t1");
  EXPECT_EQ(claim(namesake), "t2");
}

TEST_F(Seat, IsForItsOwnersEyesAloneUntilItIsRemoved) {
  const SeatFile seat = save(ada, "t1");
  EXPECT_EQ(fs::directory_iterator(folder)->status().permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  seat.remove();
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Seat, AFileOfFormatOneStillOpensAmongFilesThatAreNotSeats) {
  fs::create_directories(folder / "a folder");
  test::write_file(folder / "empty", "");
  test::write_file(folder / "cut short", "ttt seat 1\ns1\nAda\n");
  test::write_file(folder / "0123456789abcdef", R"(ttt seat 1
s1
Ada
host

t1
{"type":"join","room":"den","variant":"ultimate","first":"alternate","private":true,"clock":30}
)");
  EXPECT_EQ(claim(ada, {.room = "den", .variant = "ultimate", .clock = 30}), "t1");
}

template <typename Wanted>
Wanted await(Table& table) {
  std::optional<Event> event;
  const bool came = test::eventually(
      [&] { return (event = table.next_event()) && std::holds_alternative<Wanted>(*event); });
  if (!came) throw std::runtime_error("The event never came.");
  return std::get<Wanted>(*event);
}

/// Ada is seated by a stand-in for a server, which then goes away for good.
class LostServer : public Seat {
 protected:
  std::unique_ptr<Table> sit_and_lose_the_server(std::chrono::seconds give_up_after) const {
    port_.listen();
    auto table = open_remote_table({.server = net::Address::parse(port_.address()),
                                    .owner = ada,
                                    .seat_folder = folder,
                                    .give_up_after = give_up_after});
    const Descriptor connection = port_.accept();
    port_.stop_listening();
    test::send_all(connection,
                   protocol::encode_response(protocol::Welcome{.name = "Ada", .server_id = "s1"}) +
                       protocol::encode_response(
                           protocol::Joined{.room = "Den", .mark = Mark::X, .token = "t1"}) +
                       protocol::encode_state(state()));
    await<protocol::State>(*table);
    return table;
  }

 private:
  test::Port port_;
};

TEST_F(LostServer, TheClientGivesUpInTheEndAndKeepsTheSeat) {
  auto table = sit_and_lose_the_server(std::chrono::seconds(1));
  EXPECT_THAT(await<LinkChanged>(*table).text, HasSubstr("reconnecting"));
  EXPECT_THAT(await<Ended>(*table).failure.value(), HasSubstr("Gave up"));
  table.reset();
  EXPECT_EQ(claim(ada), "t1");
}

TEST_F(LostServer, QuitStillWorksAndGivesTheSeatUp) {
  auto table = sit_and_lose_the_server(std::chrono::minutes(5));
  await<LinkChanged>(*table);
  table->send(protocol::Leave{});
  EXPECT_FALSE(await<Ended>(*table).failure);
  table.reset();
  EXPECT_EQ(claim(ada), "nothing");
}

}  // namespace
}  // namespace ttt::client
