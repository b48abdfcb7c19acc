#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/system/saved_file.hpp"

namespace ttt::client {

inline std::filesystem::path party_folder() { return state_folder() / "parties"; }

/// The token that says who a player is at a party. It is kept on disk, so the next run is the same
/// player. No other client can claim it while this object lives.
class PartyToken {
 public:
  struct Owner {
    std::string server;  ///< Its `server_identity`.
    std::string party;
    std::string name;
  };

  /// A new one. If it cannot be saved, it still serves this run.
  explicit PartyToken(const Owner& owner);

  /// The one that an earlier run left, if no running client has it.
  static std::optional<PartyToken> claim(const Owner& owner);

  const std::string& value() const;
  bool is_saved() const { return file_.has_value(); }

  /// Lets the next run find it under this name too.
  void add_name(const std::string& name);

  /// For a token that stands for nobody.
  void discard() const;

 private:
  PartyToken(SavedFile file, std::vector<std::string> lines)
      : file_(std::move(file)), lines_(std::move(lines)) {}

  void save();

  std::optional<SavedFile> file_;
  std::vector<std::string> lines_;
};

}  // namespace ttt::client
