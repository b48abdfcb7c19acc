#include "client/arena/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "client/arena/standings.hpp"
#include "common/protocol/codec.hpp"

namespace ttt::client {

Outputs::Outputs(const Paths& paths) {
  if (paths.report) {
    make_output_folder(*paths.report);
    report_.emplace(*paths.report / "index.html");
  }
  if (paths.csv) csv_.emplace(*paths.csv);
  if (paths.record) record_.emplace(*paths.record);
}

std::vector<std::filesystem::path> Outputs::replaced() const {
  std::vector<std::filesystem::path> paths;
  if (report_ && report_->holds_something()) paths.push_back(report_->path());
  if (csv_ && csv_->holds_something()) paths.push_back(csv_->path());
  if (record_ && record_->holds_something()) paths.push_back(record_->path());
  return paths;
}

void Outputs::add(const Bout& bout) {
  if (report_) games_.push_back(bout);
  if (record_ && !attempt([&] { record_->write(protocol::encode_game(bout.record)); })) {
    record_.reset();
  }
}

void Outputs::finish(const Results& results) {
  if (record_) attempt([&] { record_->write(""); });  // Empties it if no game was finished.
  if (csv_) attempt([&] { csv_->write(standings_csv(results)); });
  if (report_)
    attempt([&] { write_report(report_->path().parent_path(), results, std::move(games_)); });
  if (!failures_.empty()) throw std::runtime_error(fmt::to_string(fmt::join(failures_, " ")));
}

bool Outputs::attempt(const std::function<void()>& write) try {
  write();
  return true;
} catch (const std::runtime_error& failure) {
  failures_.emplace_back(failure.what());
  return false;
}

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code unknown;
  const auto full = weakly_canonical(absolute(one), unknown);
  return equivalent(one, other, unknown) ||
         (!full.empty() && full == weakly_canonical(absolute(other), unknown));
}

}  // namespace ttt::client
