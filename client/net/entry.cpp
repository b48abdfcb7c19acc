#include "client/net/entry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/system/os.hpp"

namespace ttt::client {
namespace {

/// A game in play if there is one, or else two players between games.
std::optional<std::string> liveliest(const std::vector<protocol::RoomSummary>& rooms,
                                     const std::optional<std::string>& passed_over) {
  std::optional<std::string> between_games;
  for (const protocol::RoomSummary& room : rooms) {
    if (room.away) continue;
    if (room.status == Status::playing) return room.room;
    if (room.status == Status::over && room.room != passed_over) between_games = room.room;
  }
  return between_games;
}

/// Sends the join, and makes up for what the servers of releases 1 and 2 do not know.
asio::awaitable<protocol::Joined> ask_for_seat(Connection& connection, protocol::Join join) {
  protocol::Request request = join;
  std::optional<protocol::Joined> joined;
  try {
    joined = co_await connection.ask<protocol::Joined>(request);
  } catch (const RefusalError& refusal) {
    if (refusal.code != code::bad_message || join.clock != 0) throw;
  }
  if (!joined) {  // "No clock" cannot be stated, so only a table of one's own is sure to have none.
    join.clock.reset();
    if (join.is_quick()) join.room = "table-" + random_token().substr(0, 6);
    request = join;
    joined = co_await connection.ask<protocol::Joined>(request);
  }
  if (!join.existing || joined->mark != Mark::X) co_return *joined;

  // The room was made after all, and is closed again.
  co_await connection.await<protocol::State>();
  request = protocol::Leave{};
  co_await connection.ask<protocol::State>(request);
  const Refusal gone(code::no_such_room, "");
  throw RefusalError(gone);
}

/// A server words its refusal for someone who typed the join. These are for a link, and for a line
/// of a list, which states every setting.
Refusal reworded(Refusal refusal, const protocol::Join& join) {
  const bool was_listed = join.existing && join.variant && join.first && join.clock;
  if (join.existing && refusal.code == code::no_such_room) {
    refusal.text = was_listed ? "That table has gone."
                              : "There is no such table. It has closed, or its link was cut short.";
  } else if (was_listed && refusal.code == code::room_mismatch) {
    refusal.text = "That table's rules have changed, so you were not seated.";
  } else if (was_listed && refusal.code == code::room_full) {
    refusal.text = "Somebody else has just sat down at that table.";
  }
  return refusal;
}

}  // namespace

asio::awaitable<std::optional<protocol::Joined>> Entry::enter(Connection& connection,
                                                              std::string server_id) {
  if (std::exchange(options_.owner.server_id, server_id) != server_id && has_match_to_lose()) {
    throw std::runtime_error(
        fmt::format("The server at {} has another database now, without your match. Start it with "
                    "the old one, and run this command again.",
                    options_.server.with_port()));
  }
  if (options_.watch) co_return co_await watch(connection);
  while (token_ || claim_saved_seat()) {
    auto joined = co_await resume(connection);
    if (joined) co_return joined;
  }
  co_return co_await join(connection);
}

asio::awaitable<std::optional<protocol::Joined>> Entry::watch(Connection& connection) {
  if (!watched_) watched_ = options_.join.room;
  if (!watched_) {
    auto answer = connection.ask_all(protocol::ListRooms{});
    const protocol::RoomList list = co_await std::move(answer);
    watched_ = liveliest(list.rooms, passed_over_);
  }
  try {
    if (watched_) {
      auto answer = connection.ask<protocol::Joined>(protocol::Watch{*watched_});
      co_return co_await std::move(answer);
    }
  } catch (const RefusalError& refusal) {
    if (refusal.code != code::no_such_room || !follows_matches()) throw;
    watched_.reset();
  }
  co_return std::nullopt;
}

/// Gives nothing if the seat has lapsed with no match lost.
asio::awaitable<std::optional<protocol::Joined>> Entry::resume(Connection& connection) {
  try {
    auto answer = connection.ask<protocol::Joined>(protocol::Resume{*token_});
    co_return co_await std::move(answer);
  } catch (const RefusalError& refusal) {
    if (refusal.code != code::bad_token) throw;
  }
  const bool lost = has_match_to_lose() || options_.party_seat;
  auto room = waiting_room_;
  forget();
  waiting_room_ = std::move(room);
  if (lost) {
    throw std::runtime_error(
        "The match is over, and the server no longer has it. Join again for a new one.");
  }
  co_return std::nullopt;
}

asio::awaitable<protocol::Joined> Entry::join(Connection& connection) {
  protocol::Join request = waiting_room_.value_or(options_.join);
  // A server too old to know `computer` would otherwise pair this player with a stranger.
  if (request.computer) request.is_private = true;

  // The token is saved first, so the seat can be resumed even if the answer is lost.
  looks_on_disk_ = false;
  token_ = random_token();
  save(request);
  request.token = token_;
  try {
    protocol::Joined joined = co_await ask_for_seat(connection, request);
    if (!joined.mark || !joined.token) throw connection.broken("gave a seat with no mark or token");
    token_ = joined.token;  // A server of release 1 chooses its own.
    co_return joined;
  } catch (const RefusalError& refusal) {
    forget();
    throw RefusalError(reworded({refusal.code, refusal.what()}, request));
  }
}

bool Entry::claim_saved_seat() {
  if (!looks_on_disk_ || !options_.seat_folder) return false;
  file_ = SeatFile::claim(*options_.seat_folder, options_.owner, options_.join);
  if (!file_) return false;
  token_ = file_->seat().token;
  from_an_earlier_run_ = true;
  return true;
}

void Entry::remember(const protocol::State& state) {
  if (!token_) return;
  if (options_.join.computer && state.status == Status::waiting) {
    forget();
    throw std::runtime_error(
        fmt::format("The server at {} is too old to have a computer. Try \"{} local --vs LEVEL\".",
                    options_.server.with_port(), client_command()));
  }
  protocol::Join match = state.settings.as_join(state.room);
  has_begun_ = state.status != Status::waiting && !state.held;
  looks_on_disk_ = false;
  // A quick match is asked for anew. Any other room keeps the name that a friend was told.
  const bool is_named = options_.join.room || state.settings.is_private;
  waiting_room_ = is_named && !state.players.o ? std::optional(match) : std::nullopt;

  const protocol::Join& asked = file_ ? file_->seat().join : options_.join;
  match.computer = asked.computer;
  match.mark = asked.mark;
  save(match);
}

void Entry::forget() {
  if (file_) file_->remove();
  file_.reset();
  token_.reset();
  waiting_room_.reset();
  watched_.reset();
  has_begun_ = false;
  from_an_earlier_run_ = false;
}

void Entry::save(const protocol::Join& match) try {
  if (!options_.seat_folder) return;
  SavedSeat seat{.owner = options_.owner,
                 .token = *token_,
                 .join = match,
                 .address = options_.server.with_port(),
                 .server_options = options_.server_options};
  seat.join.token.reset();
  if (file_) {
    file_->update(seat);
  } else {
    file_.emplace(*options_.seat_folder, seat);
  }
} catch (const std::system_error& error) {
  tell_({Message::Kind::warning,
         fmt::format("Cannot save your seat in {} ({}); if this program ends, it is lost.",
                     options_.seat_folder->string(), error.code().message())});
  options_.seat_folder.reset();
}

}  // namespace ttt::client
