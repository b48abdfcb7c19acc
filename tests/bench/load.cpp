#include "tests/bench/load.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <map>
#include <random>
#include <span>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "tests/support/websocket.hpp"

namespace ttt::bench {
namespace {

using Clock = std::chrono::steady_clock;

int checked(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return static_cast<int>(result);
}

}  // namespace

Peer::Peer(std::uint16_t port, Wire wire)
    : socket_(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")), wire_(wire) {
  const sockaddr_in server{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int on = 1;
  const timeval patience{.tv_sec = 30};
  ::setsockopt(descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  ::setsockopt(descriptor(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  checked(::connect(descriptor(), reinterpret_cast<const sockaddr*>(&server), sizeof server),
          "connect");
  if (wire == Wire::websocket) {
    write(test::websocket_request());
    if (!read().starts_with("HTTP/1.1 101")) throw std::runtime_error("no WebSocket");
  }
  say("{\"type\":\"hello\",\"name\":\"Ada\"}\n");
  await(1);
}

void Peer::say(std::string_view lines) const {
  if (wire_ == Wire::lines) {
    write(lines);
  } else {
    write(test::Frame{.payload = std::string(lines.substr(0, lines.size() - 1))}.masked());
  }
}

void Peer::join(const std::string& room) const {
  say(fmt::format("{{\"type\":\"join\",\"room\":\"{}\"}}\n", room));
}

void Peer::move(std::string_view square) const {
  say(fmt::format("{{\"type\":\"move\",\"square\":\"{}\"}}\n", square));
}

std::string Peer::hear() {
  if (wire_ == Wire::lines) return read();
  partial_frame_ += read();
  std::string lines;
  while (const auto frame = test::Frame::take(partial_frame_)) lines += frame->payload + '\n';
  return lines;
}

void Peer::write(std::string_view bytes) const {
  checked(::send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL), "send");
}

std::string Peer::read() const {
  std::string bytes = read_some(descriptor());
  if (bytes.empty() || bytes.find("\"error\"") != std::string::npos) {
    throw std::runtime_error("refused or closed: " + bytes);
  }
  return bytes;
}

std::string Peer::await(std::ptrdiff_t lines) {
  std::string heard;
  while (std::ranges::count(heard, '\n') < lines) heard += hear();
  return heard;
}

double percentile_us(RoundTrips times, std::size_t percent) {
  std::ranges::sort(times);
  return std::chrono::duration<double, std::micro>(times.at(times.size() * percent / 100)).count();
}

Load::Load(std::uint16_t port, std::size_t matches, Wire wire)
    : epoll_(checked(::epoll_create1(EPOLL_CLOEXEC), "epoll")) {
  raise_descriptor_limit();
  for (std::size_t match = 0; match < matches; ++match) {
    tables_.push_back({.players = {Peer(port, wire), Peer(port, wire)}});
    Table& table = tables_.back();
    for (std::size_t seat = 0; seat < 2; ++seat) {
      table.players[seat].join(std::to_string(match));
      table.players[seat].await(2);
      epoll_event event{.events = EPOLLIN, .data = {.u64 = 2 * match + seat}};
      checked(::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, table.players[seat].descriptor(), &event),
              "epoll_ctl");
    }
    table.players[0].await(1);
  }
}

RoundTrips Load::play_for(std::chrono::seconds duration, std::chrono::milliseconds pause) {
  for (Table& table : tables_) {
    if (table.lines_owed == 0) table.advance();
  }
  RoundTrips round_trips;
  for (const auto end = Clock::now() + duration; Clock::now() < end;) {
    for (Table* table : hear(std::chrono::milliseconds(100), round_trips)) {
      std::this_thread::sleep_for(pause);
      table->advance();
    }
  }
  return round_trips;
}

RoundTrips Load::play_at_pace(std::chrono::seconds duration, std::chrono::milliseconds thought) {
  std::mt19937 random(1);
  std::multimap<Clock::time_point, Table*> thinking;
  const auto think = [&](Table& table) {
    thinking.emplace(Clock::now() + Clock::duration(thought) * (500 + random() % 1000) / 1000,
                     &table);
  };
  std::ranges::for_each(tables_, think);
  RoundTrips round_trips;
  for (const auto end = Clock::now() + duration; Clock::now() < end;) {
    while (!thinking.empty() && thinking.begin()->first <= Clock::now()) {
      thinking.extract(thinking.begin()).mapped()->advance();
    }
    for (Table* table : hear(std::chrono::milliseconds(1), round_trips)) think(*table);
  }
  return round_trips;
}

std::vector<Load::Table*> Load::hear(std::chrono::milliseconds patience, RoundTrips& round_trips) {
  std::array<epoll_event, 256> events{};
  const int ready = checked(
      ::epoll_wait(epoll_.get(), events.data(), events.size(), static_cast<int>(patience.count())),
      "epoll_wait");
  std::vector<Table*> answered;
  for (const epoll_event& event : std::span(events).first(ready)) {
    Table& table = tables_[event.data.u64 / 2];
    table.lines_owed -= std::ranges::count(table.players[event.data.u64 % 2].hear(), '\n');
    if (table.lines_owed > 0) continue;
    if (table.step < drawn_game.size()) round_trips.push_back(Clock::now() - table.sent);
    answered.push_back(&table);
  }
  return answered;
}

void Load::ping_over(std::chrono::seconds period) {
  auto next = Clock::now();
  for (Table& table : tables_) {
    for (Peer& player : table.players) {
      player.say("{\"type\":\"ping\"}\n");
      player.await(1);
      next += Clock::duration(period) / (2 * tables_.size());
      std::this_thread::sleep_until(next);
    }
  }
}

void Load::Table::advance() {
  step = (step + 1) % (drawn_game.size() + 1);
  sent = Clock::now();
  if (step < drawn_game.size()) {
    players[step % 2].move(drawn_game[step]);
    lines_owed = 2;
  } else {
    for (const Peer& player : players) player.say("{\"type\":\"again\",\"answer\":true}\n");
    lines_owed = 4;
  }
}

}  // namespace ttt::bench
