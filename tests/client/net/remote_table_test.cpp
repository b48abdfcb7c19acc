// A seat on a server that drops connections, loses answers or breaks the protocol.
#include "client/net/remote_table.hpp"

#include <gmock/gmock.h>

#include "tests/client/net/mock_server.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::client {
namespace {

using protocol::Request;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class AtAMock : public testing::Test {
 protected:
  AtAMock() {
    state.room = "den";
    server.on_request = [this](const Request& request) { behave(request); };
  }

  ~AtAMock() override { server.port.stop_listening(); }

  /// Seats Ada as X, passes chat on, and answers anything else with the same state.
  void behave(const Request& request) {
    if (const auto* join = std::get_if<protocol::Join>(&request)) token = join->token.value();
    if (std::holds_alternative<protocol::Join>(request) ||
        std::holds_alternative<protocol::Resume>(request)) {
      server.say(protocol::Joined{.room = state.room, .mark = Mark::X, .token = token});
    }
    if (const auto* line = std::get_if<protocol::Say>(&request)) {
      server.say(protocol::Chat{.name = "Ada", .mark = Mark::X, .text = line->text});
    } else if (!std::holds_alternative<protocol::AskRecap>(request) &&
               !std::holds_alternative<protocol::AskRivalry>(request)) {
      server.say(state);
    }
  }

  void open() {
    table.reset();
    table = open_remote_table(connection.emplace(loop, server.address(), "Ada"), options);
  }

  void sit_down() {
    open();
    await<protocol::State>();
  }

  /// Skips events of other kinds.
  template <typename Wanted>
  Wanted await() {
    std::optional<Event> event;
    const bool came = server.serve_until(loop, [&] {
      while ((event = table->next_event()) && !std::holds_alternative<Wanted>(*event)) {
      }
      return event.has_value();
    });
    if (!came) throw std::runtime_error("The event never came.");
    return std::get<Wanted>(*event);
  }

  std::string failure() { return await<Ended>().failure.value_or("none"); }
  std::vector<SavedSeat> saved_seats() const { return SeatFile::list(home / "seats"); }

  void make_waiting() {
    state.status = Status::waiting;
    state.players.o.reset();
    state.halt();
  }

  test::TempFolder home;
  Loop loop;
  test::MockServer server;
  protocol::State state = protocol::state_of(Match(), {.x = "Ada", .o = "Lin"});
  std::string token;
  RemoteOptions options{.seat = {.owner = {.name = "Ada", .command = "join"}},
                        .seat_folder = home / "seats",
                        .asks_rivalry = false};
  std::optional<Connection> connection;
  std::unique_ptr<Table> table;
};

TEST_F(AtAMock, TheClientGivesUpInTheEndAndKeepsTheSeat) {
  options.give_up_after = std::chrono::seconds(1);
  sit_down();
  server.port.stop_listening();
  server.hang_up();
  EXPECT_THAT(await<ConnectionChanged>().text, HasSubstr("reconnecting"));
  EXPECT_THAT(failure(), HasSubstr("Gave up"));
  table.reset();
  EXPECT_EQ(saved_seats().at(0).token, token);
}

TEST_F(AtAMock, QuitWorksWithoutAServerAndGivesTheSeatUp) {
  sit_down();
  server.port.stop_listening();
  server.hang_up();
  await<ConnectionChanged>();
  table->send(protocol::Leave{});
  EXPECT_EQ(failure(), "none");
  table.reset();
  EXPECT_THAT(saved_seats(), IsEmpty());
}

TEST_F(AtAMock, TheTokenIsOnDiskBeforeTheJoinAndResumesASeatWhoseAnswerWasLost) {
  std::string on_disk;
  server.on_request = [&](const Request& request) {
    if (const auto* join = std::get_if<protocol::Join>(&request)) {
      on_disk = test::read_file(std::filesystem::directory_iterator(home / "seats")->path());
      token = join->token.value();
      server.hang_up();
    } else {
      behave(request);
    }
  };
  sit_down();
  EXPECT_THAT(on_disk, HasSubstr(token));
  EXPECT_THAT(server.heard<protocol::Join>(), SizeIs(1));
  EXPECT_EQ(server.heard<protocol::Resume>().at(0).token, token);
}

TEST_F(AtAMock, AListedTableThatHasGoneOrChangedSaysSo) {
  options.seat.join = {
      .room = "den", .variant = "classic", .first = First::x, .clock = 0, .existing = true};
  for (const auto& [refused, words] : {std::pair{code::no_such_room, "has gone"},
                                       {code::room_mismatch, "have changed"},
                                       {code::room_full, "Somebody else"}}) {
    server.on_request = [this, why = refused](const Request&) { server.say(Refusal(why, "No.")); };
    open();
    EXPECT_THAT(failure(), HasSubstr(words));
  }
}

TEST_F(AtAMock, OnlyTheChatThatWasMissedIsShownOnReturning) {
  const protocol::Chat heard{"Lin", Mark::O, "hello"};
  const protocol::Chat missed{"Lin", Mark::O, "still there?"};
  sit_down();
  server.say(heard);
  await<protocol::Chat>();
  server.on_request = [&](const Request& request) {
    const bool is_recap = std::holds_alternative<protocol::AskRecap>(request);
    is_recap ? server.say(protocol::Recap{{heard, missed}}) : behave(request);
  };
  server.hang_up();
  EXPECT_EQ(await<protocol::Chat>(), missed);
}

TEST_F(AtAMock, AnUndoWhoseAnswerWasLostIsNotDoneTwice) {
  const protocol::State start = state;
  Match match;
  match.play(Mark::X, "TL");
  match.play(Mark::O, "CC");
  state = protocol::state_of(match);
  state.room = "den";
  sit_down();
  server.on_request = [&](const Request& request) {
    if (!std::holds_alternative<protocol::Undo>(request)) {
      behave(request);
      return;
    }
    state = start;
    server.hang_up();
  };
  table->send(protocol::Undo{});
  EXPECT_EQ(await<protocol::State>().ply, 0);
  table->send(protocol::Resign{});
  ASSERT_TRUE(server.serve_until(loop, [&] { return !server.heard<protocol::Resign>().empty(); }));
  EXPECT_THAT(server.heard<protocol::Undo>(), SizeIs(1));
}

TEST_F(AtAMock, APrivateRoomThatTheServerLostIsMadeAgainAsItWas) {
  options.seat.join.is_private = true;
  state.room = "private-0123456789abcdef";
  state.settings = {.first = First::alternate, .is_private = true};
  make_waiting();
  sit_down();
  server.on_request = [&](const Request& request) {
    if (std::holds_alternative<protocol::Resume>(request)) {
      server.say(Refusal(code::bad_token, "No."));
    } else {
      behave(request);
    }
  };
  server.hang_up();
  await<protocol::State>();
  protocol::Join again = server.heard<protocol::Join>().at(1);
  again.token.reset();
  EXPECT_EQ(again, state.settings.as_join(state.room));
  state.status = Status::closed;
  server.say(state);
  await<Ended>();
}

TEST_F(AtAMock, AMoveIsSentAgainOnlyIfItDidNotArrive) {
  sit_down();
  server.on_request = [&](const Request& request) {
    behave(request);
    if (!std::holds_alternative<protocol::Play>(request)) return;
    if (server.heard<protocol::Play>().size() == 2) state.ply = 2;
    server.hang_up();
  };
  table->send(protocol::Play{.move = "CC", .game = 1, .ply = 0});
  while (await<protocol::State>().ply != 2) {
  }
  table->send(protocol::Say{"after"});
  ASSERT_TRUE(server.serve_until(loop, [&] { return !server.heard<protocol::Say>().empty(); }));
  EXPECT_THAT(server.heard<protocol::Play>(), SizeIs(2));
}

TEST_F(AtAMock, LeavingDuringAnOutageIsNotUndoneByALaterAnswer) {
  sit_down();
  server.hang_up();
  await<ConnectionChanged>();
  table->start_afresh();
  table->send(protocol::Resign{});
  ASSERT_TRUE(server.serve_until(loop, [&] { return !server.heard<protocol::Leave>().empty(); }));
  EXPECT_THAT(server.heard<protocol::Resign>(), IsEmpty());
}

TEST_F(AtAMock, ARefusalIsMatchedToItsRequestWhateverItsCode) {
  sit_down();
  server.on_request = [&](const Request& request) {
    server.say(state);  // Somebody else's doing.
    if (std::holds_alternative<protocol::Say>(request)) server.say(Refusal("brand_new", "No."));
  };
  table->send(protocol::Resign{});
  table->send(protocol::Say{"hello"});
  table->send(protocol::Again{true});
  EXPECT_EQ(await<Declined>().request, Request(protocol::Say{"hello"}));
}

TEST_F(AtAMock, OnlyTheChatLineThatADropSwallowedIsReportedLost) {
  sit_down();
  server.on_request = [&](const Request& request) {
    if (request == Request(protocol::Say{"heard"})) {
      server.say(protocol::Chat{.name = "Ada", .mark = Mark::X, .text = "heard"});
    } else {
      server.hang_up();
    }
  };
  table->send(protocol::Say{"heard"});
  table->send(protocol::Say{"swallowed"});
  EXPECT_THAT(await<Message>().text, HasSubstr("not sent: swallowed"));
}

TEST_F(AtAMock, TheRivalryComesWithTheFirstStateAndItsRefusalIsNotShown) {
  options.asks_rivalry = true;
  server.on_request = [&](const Request& request) {
    behave(request);
    if (!std::holds_alternative<protocol::AskRivalry>(request)) return;
    if (state.result) {
      server.say(Refusal(code::unknown_type, "?"));
      server.say(protocol::Chat{.name = "Lin", .text = "gg"});
    } else {
      server.say(protocol::Rivalry{.name = "Ada", .against = "Lin", .wins = 3});
    }
  };
  sit_down();
  EXPECT_EQ(await<protocol::Rivalry>().wins, 3);

  Match match;
  match.concede(Mark::O, reason::resign);
  server.say(state = protocol::state_of(match, {.x = "Ada", .o = "Lin"}));
  await<protocol::State>();
  std::optional<Event> next;
  ASSERT_TRUE(server.serve_until(loop, [&] { return (next = table->next_event()).has_value(); }));
  EXPECT_TRUE(std::holds_alternative<protocol::Chat>(*next));
}

TEST_F(AtAMock, TheHeartbeatGoesOnWhileOutputIsBlocked) {
  sit_down();
  const std::size_t pings = server.heard<protocol::Ping>().size();
  bool heard = false;
  loop.write([&] {
    heard = test::eventually([&] {
      server.serve();
      return server.heard<protocol::Ping>().size() > pings;
    });
  });
  EXPECT_TRUE(heard);
}

TEST_F(AtAMock, AServerThatAnswersOnlyPingsIsGivenUp) {
  server.on_request = [](const Request& /*request*/) {};
  open();
  EXPECT_THAT(failure(), HasSubstr(server.port.address() + " has not answered"));
}

TEST_F(AtAMock, ARefusedJoinIsNotTriedAgain) {
  server.on_request = [&](const Request& /*request*/) {
    server.say(Refusal(code::bad_token, "No."));
  };
  open();
  EXPECT_EQ(failure(), "No.");
  EXPECT_THAT(server.heard<protocol::Join>(), SizeIs(1));
  table.reset();
  EXPECT_THAT(saved_seats(), IsEmpty());
}

TEST_F(AtAMock, AServerThatSendsJunkIsGivenUp) {
  server.on_request = [&](const Request& request) {
    behave(request);
    server.say_bytes("junk\n");
  };
  open();
  EXPECT_THAT(failure(), HasSubstr("it is not JSON in UTF-8 (see byte 1). It sent: junk"));
  EXPECT_EQ(server.connections, 1);
}

TEST_F(AtAMock, AStreamOfErrorsIsGivenUp) {
  sit_down();
  for (int i = 0; i < 1000; ++i) server.say(Refusal("new", "Something."));
  EXPECT_THAT(failure(), HasSubstr("errors without end"));
}

TEST_F(AtAMock, AMoveThatIsNeverAnsweredEndsTheTableAndKeepsTheSeat) {
  sit_down();
  server.on_request = [](const Request& /*request*/) {};
  table->send(protocol::Play{.move = "CC", .game = 1, .ply = 0});
  EXPECT_THAT(failure(), HasSubstr("has not answered"));
  table.reset();
  EXPECT_THAT(saved_seats(), SizeIs(1));
}

TEST_F(AtAMock, AnErrorThatNobodyAskedForIsNotBlamedOnTheMoveInFlight) {
  sit_down();
  server.on_request = [&](const Request& /*request*/) {
    Refusal news(code::no_such_party, "That party has gone.");
    news.unasked = true;
    server.say(news);
    server.say(Refusal(code::square_taken, "CC is taken."));
  };
  table->send(protocol::Play{.move = "CC", .game = 1, .ply = 0});
  EXPECT_EQ(await<Message>().text, "That party has gone.");
  EXPECT_EQ(await<Declined>().refusal.code, code::square_taken);
}

TEST_F(AtAMock, ASeatThatAnotherClientTookIsNotFoughtOver) {
  sit_down();
  server.say(Refusal(code::replaced, "Gone."));
  server.hang_up();
  EXPECT_THAT(failure(), HasSubstr("taken over"));
  EXPECT_EQ(server.connections, 1);
}

TEST_F(AtAMock, ALossNamesTheRequestThatWasNotAnswered) {
  sit_down();
  server.on_request = [&](const Request& /*request*/) { server.hang_up(); };
  table->send(protocol::Play{.move = "CC", .game = 1, .ply = 0});
  EXPECT_THAT(await<ConnectionChanged>().text, HasSubstr(R"(before it answered "move")"));
}

TEST_F(AtAMock, ALineThatALossCutsShortIsNoFaultOfTheServer) {
  sit_down();
  server.say_bytes(R"({"type":"pong"})");
  server.hang_up();
  EXPECT_FALSE(await<ConnectionChanged>().up);
  EXPECT_TRUE(await<ConnectionChanged>().up);
}

TEST_F(AtAMock, ARematchThatTheServerTakesNoNoticeOfEndsTheTable) {
  Match match;
  match.concede(Mark::O, reason::resign);
  state = protocol::state_of(match);
  sit_down();
  table->send(protocol::Again{true});
  EXPECT_THAT(failure(), HasSubstr(R"(answered "again" with a "state" that has no new game)"));
}

TEST_F(AtAMock, ASeatsTimeRunsOutOnlyWhileAnotherPersonWaits) {
  const auto time_left_after = [&] {
    sit_down();
    table.reset();
    return saved_seats().at(0).time_left();
  };
  server.welcome.grace = 3600;
  EXPECT_THAT(time_left_after(), testing::Optional(testing::Gt(std::chrono::minutes(55))));
  state.players.o->online = false;
  EXPECT_FALSE(time_left_after());
  state.players.o = {.name = "Computer/best", .computer = true};
  EXPECT_FALSE(time_left_after());
  state.players.o = {.name = "Lin"};
  options.seat.owner.command = "host";
  std::filesystem::remove_all(home / "seats");
  EXPECT_FALSE(time_left_after());
}

TEST_F(AtAMock, ASeatsTimeCountsFromWhenItWasLastHeld) {
  server.welcome.grace = 3600;
  sit_down();
  const std::filesystem::path file = std::filesystem::directory_iterator(home / "seats")->path();
  const auto saved = last_write_time(file);
  last_write_time(file, saved - std::chrono::hours(2));
  ASSERT_TRUE(server.serve_until(loop, [&] { return last_write_time(file) >= saved; }));
  table.reset();
  last_write_time(file, saved - std::chrono::minutes(50));
  EXPECT_THAT(saved_seats().at(0).time_left(),
              testing::Optional(testing::Le(std::chrono::minutes(10))));
  last_write_time(file, saved - std::chrono::minutes(61));
  EXPECT_FALSE(saved_seats().at(0).time_left());
}

}  // namespace
}  // namespace ttt::client
