#include "server/class/classroom.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

#include "common/text/unicode.hpp"
#include "server/core/names.hpp"
#include "server/log.hpp"

namespace ttt::server {
namespace {

namespace work = protocol::work;
using Because = UploadRefusal::Kind;

/// With fewer, one endless loop would keep the whole class waiting.
constexpr int least_checks_at_once = 2;

std::int64_t in_mebibytes(std::int64_t bytes) { return bytes / ClassLimits::mebibyte; }

}  // namespace

Classroom::Classroom(ClassStore& store, const work::Setup& setup, Surroundings around,
                     ClassLimits limits)
    : store_(store), around_(std::move(around)), limits_(limits), cores_(setup.cores) {
  SavedClass saved = store.load(setup);
  id_ = saved.id;
  is_open_ = saved.is_open;
  rules_ = saved.rules;
  ladder_ = Ladder(*find_variant(rules_.variant));
  for (const Student& student : saved.students) {
    students_[name_key(student.name)] = student;
    claim_name(student);  // The server's database may be a new one.
  }
  for (Upload& stored : saved.uploads) {
    const Upload& upload = add_upload(std::move(stored));
    if (upload.status == Upload::Status::waiting) {
      queue_.push_back(upload.file.id);
    } else if (!upload.fault) {
      hand_in(upload);
    }
  }
  ladder_.add(saved.results);
  assign_tasks();
}

// Students.

/// Another key may have the name by a hand-over. That it alone has it on the server proves nothing:
/// the server may have forgotten the name.
bool Classroom::may_use(const Uploader& who) const {
  const Student* student = find_student(who.name);
  if (!student) return around_.is_free_for(who.name, who.key_hash);
  return student->key_hash == who.key_hash || (around_.belongs_to(who.name, who.key_hash) &&
                                               around_.belongs_to(who.name, student->key_hash));
}

std::optional<UploadRefusal> Classroom::refusal_of(const Uploader& who, std::int64_t bytes) const {
  const Student* student = find_student(who.name);
  if (!may_use(who)) {
    return {{Because::name_taken,
             "Somebody else has that name. Choose another; or if it is yours, ask the teacher to "
             "hand it over."}};
  }
  if (!student && store_.folder().has_entry_for(who.name)) {
    return {{Because::name_taken,
             "The class's folder already holds something of that name. Choose another."}};
  }
  if (student && student->is_removed) {
    return {{Because::removed, "The teacher has removed that name from the class."}};
  }
  if (!is_open_) return {{Because::closed, "The teacher has closed hand-ins."}};
  if (bytes > limits_.bytes) {
    return {{Because::too_large,
             fmt::format("An upload may have {} MiB at most.", in_mebibytes(limits_.bytes))}};
  }
  if (bytes_ + bytes > limits_.class_bytes) {
    return {{Because::full, fmt::format("The class has used its {} MiB of disk. Tell the teacher.",
                                        in_mebibytes(limits_.class_bytes))}};
  }
  if (student) return refusal_for(*student, bytes);
  if (std::ranges::count(students_ | std::views::values, false, &Student::is_removed) >=
      limits_.students) {
    return {{Because::too_many,
             fmt::format("The class has {} names already. Ask the teacher to remove one.",
                         limits_.students)}};
  }
  return std::nullopt;
}

std::optional<UploadRefusal> Classroom::refusal_for(const Student& student,
                                                    std::int64_t bytes) const {
  const auto& uploads = student.uploads;
  if (uploads.back()->status != Upload::Status::done) {
    return {{Because::waiting, "Your last upload is not judged yet. Wait for its verdict."}};
  }
  for (const Upload* upload : uploads) bytes += upload->bytes + upload->verdict_bytes;
  if (std::ssize(uploads) >= limits_.uploads || bytes > limits_.student_bytes) {
    return {{Because::too_many,
             fmt::format("One name may have {} uploads, of {} MiB in all, and yours has no more "
                         "room. Its hand-in stays as it is.",
                         limits_.uploads, in_mebibytes(limits_.student_bytes))}};
  }
  if (std::ssize(uploads) < limits_.per_minute) return std::nullopt;
  constexpr std::int64_t minute = 60;
  const std::int64_t age = around_.now() - uploads.end()[-limits_.per_minute]->arrived;
  if (age < 0 || age >= minute) return std::nullopt;  // The clock may have been put back.
  return {{Because::too_fast,
           fmt::format("One name may upload {} times in a minute. Try again in {}.",
                       limits_.per_minute, count_of(minute - age, "second")),
           minute - age}};
}

/// It counts towards every limit at once, but is shown only when it is on the disk.
void Classroom::upload(const Uploader& who, std::string file, std::string bytes,
                       const TellOutcome& tell) {
  if (const auto refusal = refusal_of(who, std::ssize(bytes))) {
    tell(*refusal);
    return;
  }
  const Student& student =
      students_.try_emplace(name_key(who.name), Student{who.name, who.key_hash}).first->second;
  Upload& upload = add_upload({.file = {last_id_ + 1, student.name, std::move(file)},
                               .bytes = std::ssize(bytes),
                               .arrived = around_.now()});
  around_.off_the_loop([this, &upload, copy = upload, who, body = std::move(bytes), tell] {
    bool is_saved = true;
    try {
      store_.add_upload(copy, who.key_hash, body);
    } catch (const std::runtime_error& error) {
      log_warning("an upload cannot be saved: {}", error.what());
      is_saved = false;
    }
    return [this, &upload, is_saved, tell] {
      is_saved ? enqueue(upload, tell) : drop_upload(upload, tell);
    };
  });
}

void Classroom::enqueue(Upload& upload, const TellOutcome& tell) {
  claim_name(student_of(upload));
  upload.status = Upload::Status::waiting;
  queue_.push_back(upload.file.id);
  tell(upload.file.id);
  assign_tasks();
}

Student& Classroom::student_of(const Upload& upload) {
  return students_.at(name_key(upload.file.student));
}

Upload& Classroom::add_upload(Upload upload) {
  last_id_ = upload.file.id;
  bytes_ += upload.bytes + upload.verdict_bytes;
  Upload& added = uploads_[last_id_] = std::move(upload);
  Student& student = student_of(added);
  student.uploads.push_back(&added);
  added.version = static_cast<int>(student.uploads.size());
  return added;
}

void Classroom::drop_upload(const Upload& upload, const TellOutcome& tell) {
  bytes_ -= upload.bytes;
  std::vector<const Upload*>& others = student_of(upload).uploads;
  others.pop_back();
  if (others.empty()) students_.erase(name_key(upload.file.student));
  uploads_.erase(BotId{upload.file.id});
  tell(UploadRefusal{Because::full, "The host's disk cannot take the upload. Tell the teacher."});
}

void Classroom::claim_name(const Student& student) const {
  if (!student.is_removed && around_.is_free_for(student.name, student.key_hash)) {
    around_.take_name(student.name, student.key_hash);
  }
}

// The worker.

void Classroom::take(const work::Verdict& verdict) {
  Upload& upload = uploads_.at(verdict.bot);
  around_.off_the_loop([this, &upload, verdict, student = upload.file.student]() -> Afterwards {
    const std::int64_t bytes = store_.add_verdict(verdict, student);
    return [this, &upload, bytes, fault = verdict.fault] {
      upload.status = Upload::Status::done;
      upload.fault = fault;
      upload.verdict_bytes = bytes;
      bytes_ += bytes;
      if (!fault) hand_in(upload);
      --checks_running_;
      assign_tasks();
    };
  });
}

void Classroom::take(const work::Game& game) {
  const LadderResult result = ladder_.result_of(game.bots, game.winner);
  around_.off_the_loop([this, game, result]() -> Afterwards {
    store_.add_game(game, result);
    return [this, result] {
      ladder_.add({&result, 1});
      --games_running_;
      assign_tasks();
    };
  });
}

void Classroom::hand_in(const Upload& upload) {
  Student& student = student_of(upload);
  if (student.handed_in) ladder_.withdraw(*student.handed_in);
  student.handed_in = upload.file.id;
  ladder_.enter(upload.file.id, student.name);
  ladder_.set_hidden(upload.file.id, student.is_removed);
}

/// An upload never waits for a game, and no game starts while an upload is being judged.
void Classroom::assign_tasks() {
  for (; !queue_.empty() && checks_running_ < std::max(cores_, least_checks_at_once);
       queue_.pop_front()) {
    ++checks_running_;
    uploads_.at(queue_.front()).status = Upload::Status::running;
    around_.assign(work::Check{rules_, entry_for(queue_.front())});
  }
  while (checks_running_ == 0 && games_running_ < cores_) {
    const auto bots = ladder_.pair();
    if (!bots) return;
    ++games_running_;
    around_.assign(work::Play{rules_, {entry_for(bots->x), entry_for(bots->o)}});
  }
}

work::Entry Classroom::entry_for(BotId bot) const {
  const Upload* upload = find_upload(bot);
  return {bot, upload ? upload->file.folder().string() : ""};
}

// The teacher.

void Classroom::set_open(bool is_open, const Afterwards& then) {
  around_.off_the_loop([this, is_open, then]() -> Afterwards {
    store_.set_open(is_open);
    return [this, is_open, then] {
      is_open_ = is_open;
      then();
    };
  });
}

void Classroom::set_removed(std::string_view name, bool is_removed, const Afterwards& then) {
  const Student* named = find_student(name);
  around_.off_the_loop([this, spelt = named ? named->name : "", is_removed, then]() -> Afterwards {
    store_.set_removed(spelt, is_removed);
    return [this, spelt, is_removed, then] {
      if (const auto found = students_.find(name_key(spelt)); found != students_.end()) {
        Student& student = found->second;
        student.is_removed = is_removed;
        if (student.handed_in) ladder_.set_hidden(*student.handed_in, is_removed);
      }
      assign_tasks();
      then();
    };
  });
}

void Classroom::revoke(std::string_view name) {
  const auto found = students_.find(name_key(name));
  if (found == students_.end()) return;
  found->second.key_hash = revoked_key;
  around_.off_the_loop([this, spelt = found->second.name]() -> Afterwards {
    store_.set_key(spelt, revoked_key);
    return [] {};
  });
}

protocol::hosted::ClassList Classroom::class_list() const {
  protocol::hosted::ClassList list{.id = id_, .is_open = is_open_, .rules = rules_};
  const std::vector<Rung> rungs = ladder_.standings();
  for (const Student& student : students_ | std::views::values) {
    const Upload& latest = *student.uploads.back();
    auto& line = list.students.emplace_back(
        protocol::hosted::StudentLine{.name = student.name,
                                      .is_removed = student.is_removed,
                                      .uploads = latest.version,
                                      .last_upload = latest.arrived,
                                      .is_being_judged = latest.status != Upload::Status::done});
    if (student.handed_in) line.handed_in = uploads_.at(*student.handed_in).version;
    for (const Upload* upload : student.uploads | std::views::drop(line.handed_in.value_or(0))) {
      if (!upload->fault) continue;
      ++line.failures;
      line.fault = *upload->fault;
    }
    const auto rung = std::ranges::find(rungs, student.handed_in.value_or(0), &Rung::bot);
    if (rung != rungs.end()) line.rating = rung->rating;
  }
  return list;
}

// What there is to see.

const Student* Classroom::find_student(std::string_view name) const {
  const auto found = students_.find(name_key(name));
  return found == students_.end() ? nullptr : &found->second;
}

const Upload* Classroom::find_upload(BotId id) const {
  const auto found = uploads_.find(id);
  const bool is_saved = found != uploads_.end() && found->second.status != Upload::Status::saving;
  return is_saved ? &found->second : nullptr;
}

std::int64_t Classroom::place_in_queue(const Upload& upload) const {
  return std::ranges::find(queue_, upload.file.id) - queue_.begin() + 1;
}

}  // namespace ttt::server
