#pragma once

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "common/net/connection.hpp"
#include "server/core/hub.hpp"
#include "server/store/store.hpp"

namespace ttt::server {

/// Feeds the hub with what arrives, and carries out its effects.
///
/// It keeps the promise that nobody is sent a state that could be lost: lines are only queued
/// during a turn of the event loop, and at its end one commit comes before any of them is sent.
/// A failed write throws out of the loop, with those lines still unsent.
class Switchboard {
 public:
  Switchboard(asio::io_context& io, Hub& hub, Store& store);

  void attach(net::Connection::Socket socket, const asio::ip::address& peer);

  /// Commits, and then sends. It runs by itself after each turn of the loop in which anything
  /// happened; call it once more when the loop has stopped.
  void end_turn();

 private:
  void commit();
  void carry_out(Effects effects);
  void carry_out(const Send& send);
  void carry_out(const SendHistory& request);
  void carry_out(const Close& close);
  void carry_out(Change&& change);
  void queue(ConnectionId to, std::string_view line);
  void set_timer();

  asio::io_context& io_;
  Hub& hub_;
  Store& store_;
  ConnectionId last_id_ = 0;
  std::unordered_map<ConnectionId, std::shared_ptr<net::Connection>> connections_;
  std::vector<Change> to_store_;
  std::vector<std::shared_ptr<net::Connection>> to_flush_;
  bool end_of_turn_posted_ = false;
  asio::steady_timer timer_;
  std::optional<Time> timer_set_for_;
};

}  // namespace ttt::server
