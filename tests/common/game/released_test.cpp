// Somebody's own variant, written against release 1's headers. It must go on compiling unchanged.
#include <gtest/gtest.h>

#include "common/game/classic.hpp"
#include "common/game/match.hpp"
#include "common/game/position.hpp"

namespace ttt {
namespace {

/// Whoever takes the centre wins.
class KingOfTheHill final : public Game {
 public:
  std::variant<Cell, Refusal> read(std::string_view typed) const override {
    return board_->read(typed);
  }
  Refused play(Mark mark, Cell cell) override { return board_->play(mark, cell); }
  std::vector<Cell> legal() const override { return board_->legal(); }
  std::string cells() const override { return board_->cells(); }
  std::optional<Result> result() const override {
    if (cells()[4] == no_mark) return std::nullopt;
    return Result::of(static_cast<Mark>(cells()[4]), "hill");
  }

 private:
  std::unique_ptr<Game> board_ = classic::start();
};

std::unique_ptr<Game> start_hill() { return std::make_unique<KingOfTheHill>(); }

TEST(Release1, AVariantOfOnesOwnPlaysAMatchAndHasAPosition) {
  const Variant hill{"hill", 3, start_hill, classic::name_of, "Take the centre.", "No draws."};
  Match match(hill, First::x);
  EXPECT_FALSE(match.play(Mark::X, "TL"));
  EXPECT_EQ(Position(match).legal().size(), 8);
  EXPECT_FALSE(match.play(Mark::O, Cell{1, 1}));
  EXPECT_EQ(match.score().wins.o, 1);
  EXPECT_EQ(Position(match).game().result(), Result::of(Mark::O, "hill"));
}

}  // namespace
}  // namespace ttt
