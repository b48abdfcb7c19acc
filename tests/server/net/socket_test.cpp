// A Socket alone, against a client that the test reads and writes.
#include <gtest/gtest.h>

#include <array>

#include "common/protocol/limits.hpp"
#include "server/net/event_loop.hpp"
#include "tests/support/loopback.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

class SocketTest : public testing::Test {
 protected:
  SocketTest() {
    asio::ip::tcp::acceptor acceptor(io_, {asio::ip::address_v4::loopback(), 0});
    client = test::connect_to(acceptor.local_endpoint().port());
    Socket::Tcp socket(io_);
    acceptor.accept(socket);
    connection = std::make_shared<Socket>(std::move(socket));
    connection->wake = [this] { ++wakes; };
  }

  bool run_until(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + test::patience;
    while (!condition()) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      io_.restart();
      io_.run_one_for(1ms);
    }
    return true;
  }

  /// Reads only when it is woken, as the switchboard does.
  std::string read_to_the_end() {
    std::string all;
    while (true) {
      for (std::string_view bytes; !(bytes = connection->read()).empty();) all += bytes;
      if (connection->has_ended() || !run_until([this] { return std::exchange(wakes, 0) > 0; })) {
        return all;
      }
    }
  }

  /// What the client gets until the server hangs up.
  std::string client_reads_all() {
    std::string all;
    EXPECT_TRUE(run_until([&] {
      std::array<char, 65'536> buffer{};
      const ssize_t size = ::recv(client.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (size > 0) all.append(buffer.data(), size);
      return size == 0 || (size < 0 && errno != EAGAIN);
    }));
    return all;
  }

  /// Gives what it wrote.
  std::string write_until_stalled() {
    std::string all;
    for (int line = 0; line < 10'000 && !connection->is_stalled(); ++line) {
      const std::string text = std::to_string(line) + std::string(1000, '.') + '\n';
      connection->write(text);
      all += text;
    }
    return all;
  }

 private:
  asio::io_context io_;

 protected:
  Descriptor client;
  std::shared_ptr<Socket> connection;
  int wakes = 0;
};

TEST_F(SocketTest, ReadsAllThatWasSentAndCanStillAnswer) {
  const std::string sent(5000, 'x');
  test::send_all(client, sent);
  ::shutdown(client.get(), SHUT_WR);
  EXPECT_EQ(read_to_the_end(), sent);
  EXPECT_TRUE(connection->has_ended());
  connection->write("done");
  connection->close();
  EXPECT_EQ(client_reads_all(), "done");
}

TEST_F(SocketTest, GivesAFloodALittleAtATime) {
  test::send_all(client, std::string(50'000, '\n'));
  EXPECT_EQ(connection->read(), "");
  ASSERT_TRUE(run_until([this] { return wakes > 0; }));
  EXPECT_LE(connection->read().size(), 1024);
  EXPECT_EQ(connection->read(), "") << "The rest comes after everyone else's turn.";
}

TEST_F(SocketTest, StallsWhileTheClientDoesNotReadAndLosesNothing) {
  const std::string written = write_until_stalled();
  EXPECT_LT(written.size(), 1'000'000) << "The kernel's share is bounded too.";
  EXPECT_FALSE(connection->has_ended());

  std::string got;
  ASSERT_TRUE(run_until([&] {
    if (got.size() < written.size()) got += read_some(client.get());
    return wakes > 0;
  }));
  EXPECT_FALSE(connection->is_stalled());
  connection->close();
  connection.reset();
  EXPECT_EQ(got + client_reads_all(), written);
}

TEST_F(SocketTest, HangsUpOnAClientThatIs256KiBBehind) {
  write_until_stalled();
  connection->write(std::string(std::size_t{190} * 1024, '.'));
  EXPECT_FALSE(connection->has_ended());
  connection->write(std::string(std::size_t{3} * 1024, '.'));
  EXPECT_TRUE(connection->has_ended());
  EXPECT_GT(wakes, 0);
}

TEST_F(SocketTest, IsBrokenByAResetEvenWithInputUnread) {
  test::send_all(client, std::string(50'000, 'x'));
  const linger reset{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(client.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  client = {};
  ASSERT_TRUE(run_until([this] {
    connection->write("answer\n");
    return connection->has_ended();
  }));
  EXPECT_TRUE(connection->is_stalled());
  EXPECT_EQ(read_to_the_end(), "");
}

TEST_F(SocketTest, ItsLastWordsArriveThoughTheClientIsStillSending) {
  test::send_all(client, std::string(20'000, 'x'));
  connection->write("goodbye");
  connection->close();
  const std::weak_ptr<Socket> closing = std::exchange(connection, nullptr);
  EXPECT_EQ(client_reads_all(), "goodbye");
  client = {};
  EXPECT_TRUE(run_until([&] { return closing.expired(); }));
  EXPECT_EQ(wakes, 0);
}

TEST_F(SocketTest, ATimeLimitBreaksItUnlessItIsLifted) {
  connection->set_time_limit(0s);
  connection->set_time_limit(std::nullopt);
  test::send_all(client, "x");
  ASSERT_TRUE(run_until([this] { return connection->read() == "x"; }));
  EXPECT_FALSE(connection->has_ended());

  connection->set_time_limit(0s);
  EXPECT_EQ(client_reads_all(), "");
  EXPECT_TRUE(connection->has_ended());
}

}  // namespace
}  // namespace ttt::server
