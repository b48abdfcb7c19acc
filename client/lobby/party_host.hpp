#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/lobby/matches.hpp"
#include "client/net/entrant.hpp"

namespace ttt::client {

/// What a party's host sees and can do, beyond what a guest does.
class PartyHost {
 public:
  struct Options {
    Invitation invitation;
    HostedServer* own_server = nullptr;
    std::optional<protocol::Format> format;  ///< Without one, a person is asked at the start.
  };

  /// Goes back to the party that this user left unfinished on that server, or else opens one.
  PartyHost(Console& console, Connection& connection, const protocol::OpenParty& rules,
            Options options);

  const std::string& party() const { return opened_.party; }
  NameClaims* claims() { return claims_.get(); }

  /// The host may be playing too. A question then gives way to their game.
  void play_as(const Entrant& entrant) { entrant_ = &entrant; }

  /// Throws std::runtime_error if the host's own server has stopped.
  void check_server() const;

  /// Takes the party's latest state. A result is saved, unasked.
  void note(const protocol::PartyState& party);

  /// Adds the ways in, and the host's buttons around those that the menu has.
  void add_to(Menu& menu);

  /// Asks first if leaving would stop the host's own server.
  bool may_leave();

  /// Where the last result was saved, or why it was not. Empty before any party is over.
  const std::string& result_note() const { return result_note_; }

 private:
  using Choice = std::function<void(const std::string& name)>;

  std::optional<protocol::PartyOpened> earlier_party();
  void save_key();
  void save_result();
  void invite(Menu& menu) const;

  void show(const Menu& question);
  void confirm(const std::string& question, const std::function<void()>& action);
  protocol::Steer steering(protocol::Action action, const std::string& name = "") const;
  void steer(const protocol::Steer& request);
  Section names(const Choice& choose) const;

  void start();
  void choose_format();
  void end();
  void open_next();
  void show_key();
  void show_players();
  void show_player(const std::string& name);
  void hand_over(const std::string& name);
  void rename(const std::string& name);
  void remove(const std::string& name);

  Console& console_;
  Connection& connection_;
  Options options_;
  std::unique_ptr<NameClaims> claims_;
  protocol::PartyOpened opened_;
  const Entrant* entrant_ = nullptr;
  protocol::PartyState state_;
  std::filesystem::path result_file_;
  std::string result_;  ///< What that file holds.
  std::string result_note_;
};

}  // namespace ttt::client
