#include "client/arena/entrant.hpp"

namespace ttt::client {
namespace {

/// Forfeits as soon as it is asked for a move.
class Uncompiled final : public engine::Strategy {
 public:
  explicit Uncompiled(CompileError error) : error_(std::move(error)) {}

  Cell choose(const Position& /*position*/, const std::stop_token& /*stop*/) override {
    throw Forfeit::for_compiler(error_.words);
  }

 private:
  CompileError error_;
};

}  // namespace

std::unique_ptr<engine::Strategy> Entrant::start(std::uint64_t seed, const Terms& terms,
                                                 Diagnosis* diagnosis) const {
  if (const auto* level = std::get_if<engine::Level>(&brain)) {
    return engine::make_computer(*level, seed, terms.move_time);
  }
  if (const auto* command = std::get_if<std::string>(&brain)) {
    return std::make_unique<BotProgram>(*command, terms, seed, diagnosis);
  }
  return std::make_unique<Uncompiled>(std::get<CompileError>(brain));
}

}  // namespace ttt::client
