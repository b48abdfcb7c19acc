#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/protocol/state.hpp"
#include "common/system/descriptor.hpp"

namespace ttt::client {

/// Who holds a seat, as far as one run of the client can tell the next.
struct SeatOwner {
  std::string server_id;
  std::string name;
  std::string command;   ///< "host" or "join"
  std::string terminal;  ///< Tells two people with one name and one home folder apart.
};

/// A seat's token on disk, so that a client started again can take the seat back.
/// The file is locked while a client sits there, so no other client takes it.
class SeatFile {
 public:
  /// Throws std::system_error if the file cannot be written.
  static SeatFile create(const std::filesystem::path& folder, const SeatOwner& owner,
                         const std::string& token, const protocol::State& state);

  /// The owner's likeliest unlocked seat in a match that `wanted` does not rule out.
  static std::optional<SeatFile> claim(const std::filesystem::path& folder, const SeatOwner& owner,
                                       const protocol::Join& wanted);

  const std::string& token() const { return token_; }

  /// For when the match is over. Otherwise the file stays for the next run.
  void remove() const;

 private:
  SeatFile(std::filesystem::path path, Descriptor lock, std::string token);

  std::filesystem::path path_;
  Descriptor lock_;
  std::string token_;
};

}  // namespace ttt::client
