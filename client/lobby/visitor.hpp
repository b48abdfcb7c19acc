// What the places outside a match need from the rest of the program.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/lobby/menu.hpp"
#include "client/system/loop.hpp"
#include "common/net/address.hpp"
#include "common/protocol/requests.hpp"
#include "common/protocol/responses.hpp"

namespace ttt::client::lobby {

/// The full screen, or plain lines. Each call throws Interrupted if a signal ends the program.
class Interface {
 public:
  virtual ~Interface() = default;

  /// Keeps the menu current until something is chosen, and gives its action: empty for going back.
  virtual std::function<void()> choose(const MenuSource& source, Visit& visit) = 0;

  /// Gives nothing if the person goes back.
  virtual std::optional<std::string> ask(const Question& question) = 0;

  /// Replays one of the games.
  virtual void replay(std::span<const protocol::GameRecord> games, std::size_t index) = 0;

  /// Lets go of the terminal, for a match to use. The next call takes it again.
  virtual void step_aside() {}
};

/// The ways into a match. Each returns when the match is over, with a line on how it went, and
/// throws std::runtime_error if it fails.
class Matches {
 public:
  struct Unfinished {
    std::string description;
    std::function<std::string()> resume;
  };

  virtual ~Matches() = default;

  virtual std::string host(const std::string& name, const protocol::Join& join) = 0;
  virtual std::string join(const net::Address& server, const std::string& name,
                           const protocol::Join& join) = 0;

  /// With no room, it follows one match after another.
  virtual std::string watch(const net::Address& server, const std::string& name,
                            const std::optional<std::string>& room) = 0;

  /// Against `join.computer`, or else between two people.
  virtual std::string play_here(const std::string& name, const protocol::Join& join) = 0;

  virtual std::vector<Unfinished> unfinished() = 0;

  /// A host's games are kept by a server that runs only while they host. `with_own_server` starts
  /// it for this machine alone, for as long as `use` takes.
  virtual bool has_hosted() = 0;
  virtual void with_own_server(const std::function<void(const net::Address&)>& use) = 0;
};

/// The person who goes from place to place.
struct Visitor {
  Loop& loop;
  Interface& interface;
  Matches& matches;
  std::string name;
  std::string news;  ///< How the last match went, for the next menu to say.

  /// Shows the menu and does what is chosen, until the person goes back.
  void stay(const MenuSource& source);

  /// The same, but only until one choice has worked. False if the person goes back instead.
  bool choose_once(const MenuSource& source);

  /// Gives the terminal to a match, and keeps what it says of itself as `news`.
  void play(const std::function<std::string()>& match);

 private:
  bool choose(const MenuSource& source, Visit& visit);
};

}  // namespace ttt::client::lobby
