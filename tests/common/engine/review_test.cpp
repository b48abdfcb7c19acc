#include "common/engine/review.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

#include "common/engine/strategy.hpp"
#include "tests/common/engine/contradictions.hpp"
#include "tests/common/engine/grids.hpp"

namespace ttt::engine {
namespace {

constexpr ByMark<int> even{.x = 50, .o = 50};

Cell classic_cell(std::string_view name) { return Cell::at(Square::named(name)->index()); }

std::vector<Position> positions_of(const Variant& variant, const std::vector<Cell>& moves,
                                   Mark first = Mark::X) {
  return positions_in(variant, first, {moves.begin(), moves.end()});
}

Review review_classic(std::initializer_list<std::string_view> names, Mark first = Mark::X) {
  std::vector<Cell> moves;
  for (const std::string_view name : names) moves.push_back(classic_cell(name));
  return review(positions_of(default_variant(), moves, first)).value();
}

Match game_between(Level x, Level o, std::string_view variant, std::uint64_t seed) {
  const ByMark<std::unique_ptr<Strategy>> players{make_computer(x, seed, {}),
                                                  make_computer(o, seed + 1, {})};
  Match match(*find_variant(variant));
  while (match.status() == Status::playing) {
    match.play(match.turn(), players[match.turn()]->choose(Position(match), {}));
  }
  return match;
}

TEST(Assess, IsExactInClassic) {
  const Assessment start = assess(Position(Match()));
  EXPECT_TRUE(start.proved);
  EXPECT_EQ(start.chances, even);
  EXPECT_FALSE(start.forced_winner());

  const Assessment won = assess(x_to_move("classic", "XX.OO"));
  EXPECT_EQ(won.forced_winner(), Mark::X);
  EXPECT_EQ(won.best, classic_cell("TR"));
  EXPECT_EQ(assess(x_to_move("classic", "OO.O.X.X")).forced_winner(), Mark::O);
}

TEST(Assess, EstimatesUltimateUntilItHasAProof) {
  // X is far ahead, but the end is too far off to see.
  const std::string two_boards = "XXX......XXX......";
  const Assessment ahead =
      assess(x_to_move("ultimate", two_boards + "........." + two_boards), quick);
  EXPECT_FALSE(ahead.proved);
  EXPECT_FALSE(ahead.forced_winner());
  EXPECT_GT(ahead.chances.x, 90);
  EXPECT_LT(ahead.chances.x, 100);

  const Assessment won = assess(x_to_move("ultimate", two_boards + "X.X"), quick);
  EXPECT_EQ(won, (Assessment{.chances = {.x = 100, .o = 0}, .proved = true, .best = Cell::at(19)}));
}

TEST(Assess, HasNoMoveWhenItIsNobodysTurn) {
  EXPECT_EQ(assess(Position(Match()).halted()), Assessment{});
}

TEST(Assess, GivesOnlyALegalMoveInAVariantThatItDoesNotKnow) {
  Variant other = default_variant();
  other.name = "other";
  EXPECT_FALSE(can_assess(other));
  for (const Variant& variant : all_variants()) {
    if (variant.name.starts_with("ultimate") || variant.is_classic()) {
      EXPECT_TRUE(can_assess(variant));
    }
  }
  const Position position(other, "XX.OO....", std::nullopt, Mark::X);
  EXPECT_EQ(assess(position), Assessment{.best = position.legal().front()});

  const Match match = game_between(Level::random, Level::random, "classic", 1);
  EXPECT_TRUE(review(positions_of(other, match.moves()))->mistakes.empty());
}

TEST(Review, FindsEachDrawAndWinThrownAwayInClassic) {
  const Review found = review_classic({"TL", "TC", "TR"}, Mark::O);
  ASSERT_EQ(found.assessments.size(), 4);
  ASSERT_EQ(found.mistakes.size(), 2);

  const Mistake& lost_draw = found.mistakes[0];
  EXPECT_EQ(lost_draw.move, 1);
  EXPECT_EQ(lost_draw.mover, Mark::X);
  EXPECT_EQ(lost_draw.played, classic_cell("TC"));
  EXPECT_EQ(lost_draw.better, classic_cell("CC"));
  EXPECT_EQ(lost_draw.cells, "O........");
  EXPECT_EQ(lost_draw.before.chances, even);
  EXPECT_EQ(lost_draw.after.forced_winner(), Mark::O);
  EXPECT_EQ(lost_draw.thrown_away(), "draw");

  const Mistake& lost_win = found.mistakes[1];
  EXPECT_EQ(lost_win.before.forced_winner(), Mark::O);
  EXPECT_EQ(lost_win.cost(), 50);
  EXPECT_EQ(lost_win.thrown_away(), "win");
}

TEST(Review, ASlowerWinOrAQuickerLossIsNoMistake) {
  // Only O's first move is one: its second fails to block, and X then puts off the win.
  const Review found = review_classic({"TL", "TC", "CC", "CR", "BL"});
  ASSERT_EQ(found.mistakes.size(), 1);
  EXPECT_EQ(found.mistakes[0].move, 1);
}

/// X's chances under perfect play, by plain minimax, which shares nothing with the solver.
int solved_chances(const Position& position) {
  static std::map<std::pair<std::string, std::optional<Mark>>, int> known;
  if (const auto result = position.game().result()) {
    return result->winner ? 100 * static_cast<int>(result->winner == Mark::X) : 50;
  }
  const std::pair key(position.game().cells(), position.turn());
  if (known.contains(key)) return known[key];
  std::set<int> options;
  for (const Cell move : position.legal()) options.insert(solved_chances(position.after(move)));
  return known[key] = position.turn() == Mark::X ? *options.rbegin() : *options.begin();
}

/// Reviews each move from here on, once for each position: no verdict depends on earlier moves.
void check_reviews_from(const Position& position, std::set<std::string>& seen) {
  if (!seen.insert(position.game().cells()).second) return;
  const int chances = solved_chances(position);
  std::vector<Cell> good = position.legal();
  std::erase_if(good, [&](Cell move) { return solved_chances(position.after(move)) != chances; });
  for (const Cell move : position.legal()) {
    const Position next = position.after(move);
    const Review found = review({position, next}, brisk).value();
    ASSERT_EQ(found.assessments[0].chances.x, chances);
    ASSERT_EQ(found.assessments[1].chances.x, solved_chances(next));
    ASSERT_EQ(found.mistakes.size(), 1 - std::ranges::count(good, move));
    ASSERT_EQ(survey({position, next})->mistakes.size(), found.mistakes.size());
    for (const Mistake& mistake : found.mistakes) {
      ASSERT_TRUE(mistake.is_proved());
      ASSERT_EQ(std::ranges::count(good, mistake.better), 1);
      ASSERT_EQ(mistake.good, good);
    }
    check_reviews_from(next, seen);
  }
}

TEST(Review, OfEveryClassicMoveAgreesWithTheSolvedGame) {
  for (const Mark first : both_marks) {
    std::set<std::string> seen;
    check_reviews_from(positions_of(default_variant(), {}, first).front(), seen);
    EXPECT_EQ(seen.size(), 5478);
  }
}

TEST(Review, InUltimateTheGoodMovesHaveTheBetterAndNeverThePlayed) {
  const Match match = game_between(Level::casual, Level::random, "ultimate", 1);
  const std::vector<Position> positions = positions_of(match.variant(), match.moves());
  const Review found = review(positions, quick).value();
  ASSERT_FALSE(found.mistakes.empty());
  for (const Mistake& mistake : found.mistakes) {
    const Position& faced = positions[mistake.move];
    EXPECT_EQ(faced.after(mistake.played), positions[mistake.move + 1]);
    EXPECT_EQ(std::ranges::count(mistake.good, mistake.better), 1);
    EXPECT_EQ(std::ranges::count(mistake.good, mistake.played), 0);
  }
}

TEST(Review, MentionsAWinInOneThatWasPassedOverButCountsNoMistake) {
  // X could finish the diagonal, forks instead, and wins later.
  const Review found = review_classic({"TL", "TC", "CC", "CR", "BL", "BR", "TR"});
  ASSERT_EQ(found.missed_wins.size(), 1);
  EXPECT_EQ(found.missed_wins[0].move, 4);
  EXPECT_EQ(found.missed_wins[0].winning, classic_cell("BR"));
  EXPECT_EQ(found.mistakes.size(), 1);
  EXPECT_THAT(found.sound_moves, testing::ElementsAre(0, 2, 6));
}

TEST(Review, PlaysOutTheReplyAndMarksEachSidesWorstMistake) {
  const Review found = review_classic({"TL", "TC", "TR", "CL", "BL", "BC"});
  std::vector<std::pair<std::size_t, bool>> worst;
  worst.reserve(found.mistakes.size());
  for (const Mistake& mistake : found.mistakes) worst.emplace_back(mistake.move, mistake.is_worst);
  EXPECT_THAT(worst, testing::Contains(std::pair(1, false)));
  EXPECT_EQ(std::ranges::count(found.mistakes, true, &Mistake::is_worst), 2);
  EXPECT_TRUE(found.mistakes.back().is_worst);
  EXPECT_EQ(found.mistakes.back().reply, std::vector{classic_cell("CC")});
  EXPECT_EQ(found.mistakes.front().reply.size(), 5);
}

TEST(Review, PraisesAnOnlyMoveAndAPunishedMistake) {
  const Review found = review_classic({"TL", "CC", "BR", "TR", "BL"});
  ASSERT_EQ(found.highlights.size(), 2);
  EXPECT_EQ(found.highlights[0].move, 1);
  EXPECT_EQ(found.highlights[0].kind, Highlight::Kind::only_move);
  EXPECT_EQ(found.highlights[1].move, 4);

  const Review punished = review_classic({"CC", "TC", "TL"});
  ASSERT_EQ(punished.highlights.size(), 1);
  EXPECT_EQ(punished.highlights[0].move, 2);
  EXPECT_EQ(punished.highlights[0].kind, Highlight::Kind::punished);
}

void expect_no_contradiction(const Audit& audit) {
  EXPECT_THAT(audit.contradictions, testing::Each(testing::Pair(testing::_, 0)));
  EXPECT_GT(audit.checked.at("praised"), 0);
}

TEST(Review, NeverContradictsItselfEvenWhenItsSearchIsPoor) {
  Audit audit(quick);
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Match match = game_between(Level::casual, Level::careful, "ultimate", seed);
    const std::vector<Position> positions = positions_of(match.variant(), match.moves());
    audit.check({.positions = positions}, protocol::review_of(positions, quick));
  }
  expect_no_contradiction(audit);
}

TEST(Review, NeverBlamesAHint) {
  // X's 37th move was a hint, which an earlier review called a mistake.
  constexpr std::string_view digits =
      "555113388118844442233778877666622119977779933339911773355226677554433663314664499559966999"
      "74";
  std::vector<Cell> moves;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    moves.push_back(Cell::of(Square(digits[at] - '1'), Square(digits[at + 1] - '1')));
  }
  PractisedGame game{.positions = positions_of(*find_variant("ultimate"), moves)};
  for (std::size_t move = 30; move < moves.size(); ++move) {
    const Assessment hint = assess(game.positions[move], brisk);
    if (hint.best == moves[move]) game.hinted.insert(move);
  }
  Audit audit(brisk);
  audit.check(game, protocol::review_of(game.positions, brisk));
  expect_no_contradiction(audit);
  EXPECT_GT(audit.checked.at("hints"), 0);
}

TEST(Assess, HintsOnlyAtAMoveThatAReviewCallsGood) {
  const Match match = game_between(Level::casual, Level::casual, "ultimate", 2);
  const std::vector<Position> positions = positions_of(match.variant(), match.moves());
  for (std::size_t move = 0; move < match.moves().size(); move += 5) {
    // The search that chooses is as poor as can be.
    const Cell hint = assess(positions[move], {.depth = 1}).best.value();
    EXPECT_THAT(Judge(brisk).good_moves(positions[move]), testing::Contains(hint));
  }
}

TEST(Review, TakesAGameWithNoMoves) { EXPECT_EQ(review_classic({}).assessments.size(), 1); }

TEST(Review, RefusesAnIllegalMove) {
  EXPECT_THROW(review_classic({"CC", "CC"}), std::invalid_argument);
}

void expect_a_sound_mistake(const Match& match, const Review& found, const Mistake& mistake) {
  EXPECT_EQ(mistake.played, match.moves().at(mistake.move));
  EXPECT_EQ(mistake.before, found.assessments.at(mistake.move));
  EXPECT_EQ(mistake.after, found.assessments.at(mistake.move + 1));
  EXPECT_NE(mistake.better, mistake.played);
  EXPECT_GT(mistake.cost(), 0);
  Match again(match.variant());
  for (std::size_t move = 0; move < mistake.move; ++move) {
    again.play(again.turn(), match.moves()[move]);
  }
  EXPECT_FALSE(again.play(mistake.mover, mistake.better));
}

TEST(Review, BlamesTheWeakerSideInUltimate) {
  ByMark<int> blame;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Match match = game_between(Level::careful, Level::random, "ultimate-majority", seed);
    const Review found = review(positions_of(match.variant(), match.moves()), quick).value();
    ASSERT_EQ(found.assessments.size(), match.moves().size() + 1);
    EXPECT_FALSE(found.assessments.front().proved);
    EXPECT_EQ(found.assessments.back().forced_winner(), match.result()->winner);
    EXPECT_LE(found.mistakes.size(), 7);
    EXPECT_TRUE(std::ranges::is_sorted(found.mistakes, {}, &Mistake::move));
    for (const Mistake& mistake : found.mistakes) {
      expect_a_sound_mistake(match, found, mistake);
      blame[mistake.mover] += mistake.cost();
    }
  }
  EXPECT_GT(blame.o, 2 * blame.x);
}

TEST(Survey, ASecondLookWeighsItsMistakesAgain) {
  const Match match = game_between(Level::casual, Level::casual, "ultimate", 1);
  const std::vector<Position> positions = positions_of(match.variant(), match.moves());
  const Effort twice{.positions = quick.positions, .second_look = 20'000};
  const Review first = survey(positions, quick).value();
  const Review second = survey(positions, twice).value();
  EXPECT_NE(second.assessments, first.assessments);
  EXPECT_EQ(second.assessments, survey(positions, twice)->assessments);
  ASSERT_EQ(first.mistakes.size(), 4);
  for (std::size_t later = first.mistakes.back().move + 2; later < positions.size(); ++later) {
    EXPECT_EQ(second.assessments[later], first.assessments[later]);
  }
  ASSERT_FALSE(second.mistakes.empty());
  for (const Mistake& mistake : second.mistakes) expect_a_sound_mistake(match, second, mistake);
}

TEST(Review, IsTheSameEachTimeWithAQuickEffort) {
  const Match match = game_between(Level::casual, Level::casual, "ultimate", 1);
  EXPECT_EQ(review(positions_of(match.variant(), match.moves()), quick)->assessments,
            review(positions_of(match.variant(), match.moves()), quick)->assessments);
}

TEST(Review, GivesNothingOnceItIsStopped) {
  const Match match = game_between(Level::casual, Level::casual, "ultimate", 1);
  const std::vector<Position> positions = positions_of(match.variant(), match.moves());
  std::stop_source stopper;  // NOLINT(misc-const-correctness): only libstdc++ allows const.
  EXPECT_TRUE(review(positions, quick, stopper.get_token()));
  stopper.request_stop();
  EXPECT_FALSE(review(positions, quick, stopper.get_token()));
}

}  // namespace
}  // namespace ttt::engine
