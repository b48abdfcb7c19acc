#include "server/net/searchers.hpp"

#include <asio/post.hpp>
#include <sys/resource.h>

#include <algorithm>
#include <future>
#include <thread>

#include "common/engine/strategy.hpp"

namespace ttt::server {
namespace {

constexpr std::chrono::milliseconds longest_thought{250};
constexpr int niceness = 15;

/// One core is left to the event loop.
std::size_t count_searchers() {
  return std::clamp(std::thread::hardware_concurrency(), 2U, 5U) - 1;
}

}  // namespace

Searchers::Searchers(asio::io_context& io, std::function<void(ComputerMove)> on_move)
    : io_(io), on_move_(std::move(on_move)), threads_(count_searchers()) {}

void Searchers::think(const ComputerTurn& turn) {
  // When many matches wait, the computer thinks less about each rather than keep people waiting.
  const auto time = longest_thought / static_cast<int>(1 + turn.others_waiting / threads_);
  std::packaged_task<ComputerMove()> search([turn, time, seed = seeds_(),
                                             stop = stop_.get_token()] {
    const Cell cell = engine::make_computer(turn.level, seed, time)->choose(turn.position, stop);
    return ComputerMove{.room = turn.room,
                        .play = {.move = cell, .game = turn.game, .ply = turn.ply}};
  });

  if (!pool_) pool_.emplace(threads_);
  ++busy_;
  asio::post(*pool_, [this, task = std::move(search)]() mutable {
    ::setpriority(PRIO_PROCESS, 0, niceness);  // On Linux, of this thread alone.
    task();
    asio::post(io_, [this, move = task.get_future()]() mutable {
      --busy_;
      on_move_(move.get());  // What the search threw is thrown here, out of the loop.
    });
  });
}

}  // namespace ttt::server
