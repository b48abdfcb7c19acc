#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/system/saved_file.hpp"
#include "common/protocol/requests.hpp"

namespace ttt::client {

/// Who holds a seat, as far as one run of the client can tell the next.
struct SeatOwner {
  std::string server;  ///< Its `server_identity`.
  std::string name;
  std::string command;   ///< "host" or "join"
  std::string terminal;  ///< Tells two people with one name and one home folder apart.
};

struct SavedSeat {
  SeatOwner owner;
  std::string token;
  protocol::Join join;  ///< The room and its settings, or what was asked for until those are known.
  std::string address;  ///< Empty in the files of release 1.
  std::vector<std::string> server_options;  ///< How a host had started its server.
  std::string new_name;  ///< One that its owner has chosen since. Either name finds the seat.

  /// The seconds that its owner has to return, if their absence would start a countdown.
  std::optional<int> grace;
  std::filesystem::file_time_type last_held;  ///< The file's own time, as `list` found it.

  /// What is left of that countdown, while it runs.
  std::optional<std::chrono::milliseconds> time_left() const;

  /// Whether nobody chose the room. The files of releases 1 and 2 tell it only by the room's name.
  bool is_quick() const {
    return !join.room || join.room->starts_with(protocol::quick_room_prefix);
  }
};

inline std::filesystem::path seat_folder() { return state_folder() / "seats"; }

/// A seat on disk, so that a client started again can take it back. No other client can claim it
/// while this object lives.
class SeatFile {
 public:
  /// Throws std::system_error if the file cannot be written.
  SeatFile(const std::filesystem::path& folder, const SavedSeat& seat);

  /// The owner's likeliest free seat in a match that `wanted` does not rule out. Its token, if it
  /// has one, picks the seat.
  static std::optional<SeatFile> claim(const std::filesystem::path& folder, const SeatOwner& owner,
                                       const protocol::Join& wanted);

  /// Every seat that no running client holds, newest first.
  static std::vector<SavedSeat> list(const std::filesystem::path& folder);

  const SavedSeat& seat() const { return seat_; }

  /// Throws std::system_error.
  void update(const SavedSeat& seat);

  /// Notes that the seat is still held, so that the next run knows when its countdown began.
  void touch() const { file_.touch(); }

  /// For when the match is over. Otherwise the file stays for the next run.
  void remove() const { file_.remove(); }

 private:
  SeatFile(SavedFile file, SavedSeat seat) : file_(std::move(file)), seat_(std::move(seat)) {}

  SavedFile file_;
  SavedSeat seat_;
};

}  // namespace ttt::client
