#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "common/protocol/hosted.hpp"
#include "server/class/class_store.hpp"
#include "server/class/limits.hpp"

namespace ttt::server {

/// What is left to do, on the event loop, once the disk has been waited for.
using Afterwards = std::function<void()>;

/// All that a class needs of the server around it.
struct Surroundings {
  /// Does the work on one other thread, in the order given, so that it holds up nobody's game.
  /// What follows it runs between the switchboard's turns.
  std::function<void(std::function<Afterwards()> work)> off_the_loop;

  /// Gives `ttt class` a task.
  std::function<void(const protocol::work::Message& task)> assign;

  /// Seconds since 1970.
  std::function<std::int64_t()> now;

  // The server's names: see server/core/names.hpp.
  std::function<bool(std::string_view name, const std::string& key_hash)> is_free_for;
  std::function<bool(std::string_view name, const std::string& key_hash)> belongs_to;
  std::function<void(std::string_view name, const std::string& key_hash)> take_name;
};

/// Why an upload is not taken.
struct UploadRefusal {
  enum class Kind : std::uint8_t {
    name_taken,
    removed,
    closed,
    too_large,
    waiting,
    too_fast,
    too_many,
    full
  };

  Kind kind;
  std::string message;
  std::int64_t seconds_to_wait = 0;
};

/// Who sends an upload.
struct Uploader {
  std::string name;
  std::string key_hash;
};

/// A class's students, its queue of uploads, and its ladder. They are in memory, and change only
/// once the store has the change, so nothing that was shown can be lost.
class Classroom {
 public:
  using TellOutcome = std::function<void(const std::variant<BotId, UploadRefusal>& id_or_refusal)>;

  /// Carries on from what the store holds, and hands out the first tasks.
  Classroom(ClassStore& store, const protocol::work::Setup& setup, Surroundings around,
            ClassLimits limits = {});

  // Students.

  /// Whether the key may use the name here, and so see its uploads.
  bool may_use(const Uploader& who) const;

  /// Why an upload of this size would be refused just now.
  std::optional<UploadRefusal> refusal_of(const Uploader& who, std::int64_t bytes) const;
  void upload(const Uploader& who, std::string file, std::string bytes, const TellOutcome& tell);

  // `ttt class`, as the worker.
  void take(const protocol::work::Verdict& verdict);
  void take(const protocol::work::Game& game);

  // The teacher.
  void set_open(bool is_open, const Afterwards& then);
  void set_removed(std::string_view name, bool is_removed, const Afterwards& then);

  /// The key that first uploaded under the name has it no longer.
  void revoke(std::string_view name);
  protocol::hosted::ClassList class_list() const;

  // What there is to see.

  const std::string& id() const { return id_; }
  bool is_open() const { return is_open_; }
  const protocol::work::Rules& rules() const { return rules_; }
  const ClassLimits& limits() const { return limits_; }
  const Ladder& ladder() const { return ladder_; }
  const Student* find_student(std::string_view name) const;
  const Upload* find_upload(BotId id) const;

  /// From 1, for an upload that is waiting.
  std::int64_t place_in_queue(const Upload& upload) const;
  std::int64_t unjudged_count() const { return std::ssize(queue_) + checks_running_; }

 private:
  std::optional<UploadRefusal> refusal_for(const Student& student, std::int64_t bytes) const;
  Student& student_of(const Upload& upload);
  Upload& add_upload(Upload upload);
  void enqueue(Upload& upload, const TellOutcome& tell);
  void drop_upload(const Upload& upload, const TellOutcome& tell);
  void claim_name(const Student& student) const;
  void hand_in(const Upload& upload);
  void assign_tasks();
  protocol::work::Entry entry_for(BotId bot) const;

  ClassStore& store_;
  Surroundings around_;
  ClassLimits limits_;
  int cores_;

  std::string id_;
  bool is_open_ = true;
  protocol::work::Rules rules_;
  std::map<std::string, Student> students_;  ///< By their names' keys.
  std::map<BotId, Upload> uploads_;
  BotId last_id_ = 0;
  std::int64_t bytes_ = 0;  ///< Of all uploads and verdicts.
  std::deque<BotId> queue_;
  Ladder ladder_{default_variant()};
  int checks_running_ = 0;
  int games_running_ = 0;
};

}  // namespace ttt::server
