#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "client/lobby/menu.hpp"
#include "client/net/queries.hpp"

namespace ttt::client::lobby {

/// An answer from the network that is asked for again and again, without holding up the screen.
template <typename Answer>
class Live {
 public:
  Live(std::function<Pending<Answer>()> ask, std::chrono::seconds period)
      : ask_(std::move(ask)), period_(period) {}

  /// Takes in an answer that has come, asks again if it is time, and tells the menu how things
  /// stand.
  void update(Time now, Menu& menu) {
    if (pending_ && pending_->is_ready()) take_answer(now);
    if (!pending_ && now >= due_) pending_.emplace(ask_());
    if (!pending_) menu.refresh_at = std::min(due_, menu.refresh_at.value_or(due_));
    if (is_loading()) menu.is_loading = true;
    if (!failure_.empty()) menu.trouble = failure_;
  }

  /// Drops the answer, since the question has changed or the answer is known to be old.
  void forget() {
    pending_.reset();
    answer_.reset();
    failure_.clear();
    due_ = {};
  }

  /// Nothing before the first answer, and after a failure.
  const std::optional<Answer>& answer() const { return answer_; }
  bool is_loading() const { return !answer_ && failure_.empty(); }

  /// What a list with nothing in it should say.
  std::string if_empty(const std::string& when_known) const {
    if (answer_) return when_known;
    return is_loading() ? "Asking..." : "Not known.";
  }

 private:
  void take_answer(Time now) {
    try {
      answer_ = pending_->get();
      failure_.clear();
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error& error) {
      answer_.reset();
      failure_ = error.what();
    }
    pending_.reset();
    due_ = now + period_;
  }

  std::function<Pending<Answer>()> ask_;
  std::chrono::seconds period_;
  std::optional<Pending<Answer>> pending_;
  std::optional<Answer> answer_;
  std::string failure_;
  Time due_;
};

}  // namespace ttt::client::lobby
