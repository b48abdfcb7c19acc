// The numbers that docs/protocol.md promises.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace ttt::protocol {

inline constexpr int version = 1;
inline constexpr std::uint16_t default_port = 7753;

inline constexpr std::size_t max_request_bytes = 4096;
inline constexpr int max_nesting = 16;
inline constexpr std::size_t max_name_characters = 32;
inline constexpr std::size_t max_chat_characters = 200;
inline constexpr std::size_t token_digits = 32;
inline constexpr int max_heartbeat_seconds = 3600;
inline constexpr int max_clock_seconds = 86'400;

inline constexpr std::size_t rooms_per_page = 100;
inline constexpr std::size_t games_per_page = 50;
inline constexpr std::size_t standings_per_page = 100;
inline constexpr std::size_t lines_per_recap = 10;

inline constexpr std::chrono::minutes time_to_redeem{10};
inline constexpr std::size_t max_codes = 10'000;
inline constexpr std::size_t max_codes_per_address = 100;

inline constexpr int max_party_clock_seconds = 600;
inline constexpr int min_party_seconds = 5;
inline constexpr int max_party_seconds = 14'400;
inline constexpr std::size_t max_party_players = 200;
inline constexpr std::size_t max_open_parties = 100;
inline constexpr std::size_t max_open_parties_per_address = 4;
inline constexpr std::size_t max_finished_parties = 1000;
inline constexpr std::size_t finished_parties_per_list = 50;
inline constexpr std::size_t max_round_robin_players = 12;
inline constexpr std::chrono::seconds time_between_rounds{15};
inline constexpr std::size_t boards_per_party = 24;
inline constexpr std::chrono::milliseconds party_news_interval{500};
inline constexpr std::chrono::days time_to_keep_gathering{1};
inline constexpr std::chrono::days time_to_keep_finished{30};

inline constexpr std::size_t max_waiting_reviews = 64;

inline constexpr std::chrono::seconds time_to_say_hello{60};
inline constexpr int missed_heartbeats = 3;
inline constexpr std::chrono::seconds time_for_late_heartbeat{5};  ///< After it, nobody is paired.
inline constexpr int max_refusals_in_a_row = 200;
inline constexpr std::size_t max_connections_per_address = 256;
inline constexpr std::size_t chat_lines_per_window = 10;
inline constexpr std::chrono::seconds chat_window{10};

/// With this much unsent, a connection's requests wait; with the second, it is closed.
inline constexpr std::size_t unsent_bytes_to_pause = std::size_t{64} * 1024;
inline constexpr std::size_t unsent_bytes_to_close = std::size_t{256} * 1024;

}  // namespace ttt::protocol
