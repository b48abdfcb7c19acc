#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/class/folder.hpp"
#include "server/class/ladder.hpp"
#include "server/store/database.hpp"

namespace ttt::server {

/// The SQL of format.sql, which the build compiles in.
EmbeddedFiles class_format();

struct Upload {
  enum class Status : std::uint8_t { saving, waiting, running, done };

  UploadFile file;
  std::int64_t bytes = 0;
  std::int64_t arrived = 0;  ///< Seconds since 1970.
  Status status = Status::saving;
  std::optional<std::string> fault;
  std::int64_t verdict_bytes = 0;
  int version = 0;  ///< Among its student's, from 1.
};

struct Student {
  std::string name;
  std::string key_hash;  ///< Of the key that first uploaded under the name.
  bool is_removed = false;
  std::vector<const Upload*> uploads;  ///< The oldest first.
  std::optional<BotId> handed_in;
};

/// All that a class carries on from. Its students have no uploads yet.
struct SavedClass {
  std::string id;
  bool is_open = true;
  protocol::work::Rules rules;
  std::vector<Student> students;
  std::vector<Upload> uploads;  ///< The oldest first.
  std::vector<LadderResult> results;
};

struct NumberedGame {
  std::int64_t id = 0;
  protocol::work::Game game;
};

/// A class on the disk: its database and its folder, which it keeps in step. Every change is on the
/// disk when its method returns, so they are slow. They throw std::runtime_error.
class ClassStore {
 public:
  /// Makes the class if there is none, and keeps every other server out of it.
  explicit ClassStore(const std::filesystem::path& folder);

  const ClassFolder& folder() const { return folder_; }

  /// Changes the rules that the setup gives, and finishes whatever a crash cut short.
  SavedClass load(const protocol::work::Setup& setup);

  void add_upload(const Upload& upload, const std::string& key_hash, std::string_view bytes);

  /// Hands the upload in, if it keeps the rules. Gives the bytes that the verdict takes.
  std::int64_t add_verdict(const protocol::work::Verdict& verdict, const std::string& student);
  void add_game(const protocol::work::Game& game, const LadderResult& result);
  void set_open(bool is_open);
  void set_removed(const std::string& student, bool is_removed);
  void set_key(const std::string& student, const std::string& key_hash);

  protocol::work::Verdict verdict_on(BotId upload);

  /// The latest games, newest first: of one bot, or else of all who are not removed.
  std::vector<NumberedGame> latest_games(std::optional<BotId> bot);

 private:
  /// Brings DIR/NAME/ up to date.
  void place_hand_in(const std::string& student);
  std::optional<UploadFile> file_of(std::int64_t upload);

  ClassFolder folder_;
  SQLite::Database database_;
};

}  // namespace ttt::server
