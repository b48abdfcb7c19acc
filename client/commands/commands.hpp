// What each `ttt` command does. They throw std::runtime_error, in words for the user, on failure.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/arena/entrant.hpp"
#include "common/net/address.hpp"
#include "common/protocol/requests.hpp"
#include "common/text/render.hpp"

namespace ttt::client {

/// The command line, checked. Each command reads the options that it offers.
struct Options {
  std::optional<net::Address> server;
  std::optional<std::string> name;
  protocol::Join join;  ///< The room and the settings that were typed, and no others.
  Style style = Style::letters;
  bool plain = false;

  // host
  std::optional<std::string> bind;
  std::uint16_t port = protocol::default_port;
  std::optional<std::filesystem::path> database;

  // history and replay
  protocol::ListGames games_wanted;
  std::optional<std::filesystem::path> games_file;  ///< The arena writes it, and replay reads it.

  // The computer, and bots.
  std::vector<Entrant> bots;
  std::uint64_t seed = 0;
  std::optional<int> move_ms;
  std::optional<int> games;
  int pause_ms = 200;
  std::optional<unsigned> jobs;
  std::optional<std::filesystem::path> csv;

  const Variant& variant() const {
    return join.variant ? *find_variant(*join.variant) : default_variant();
  }
};

// playing.cpp
void host(const Options& options);
void join(const Options& options);
void local(const Options& options);
void watch(const Options& options);

// browsing.cpp
void rooms(const Options& options);
void history(const Options& options);
void replay(const Options& options);

// bot.cpp, arena.cpp and check.cpp
void bot(const Options& options);
void arena(const Options& options);
void check(const Options& options);

}  // namespace ttt::client
