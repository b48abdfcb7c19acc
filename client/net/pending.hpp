#pragma once

#include <memory>
#include <utility>

namespace ttt::client {

// Task is only declared here, to keep Asio out of the files that ask questions.
class Task;
bool is_done(const Task& task);
void finish(Task& task);

/// An answer that is on its way while the loop runs. Dropping this cancels the question.
template <typename Result>
class Pending {
 public:
  Pending(std::shared_ptr<Result> result, std::shared_ptr<Task> task)
      : result_(std::move(result)), task_(std::move(task)) {}

  bool is_ready() const { return is_done(*task_); }

  /// Runs the loop until the answer has come. Throws std::runtime_error, in a player's words, if
  /// there is none; or Interrupted.
  Result get() const {
    finish(*task_);
    return *result_;
  }

 private:
  std::shared_ptr<Result> result_;
  std::shared_ptr<Task> task_;
};

}  // namespace ttt::client
