#include "client/play/replay.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "client/plain/plain.hpp"
#include "client/screen/replay_page.hpp"
#include "common/protocol/codec.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::client::screen {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

protocol::GameRecord short_win(std::int64_t id) {
  Match match;
  for (const std::string move : {"TL", "CL", "TC", "CC", "TR"}) match.play(match.turn(), move);
  protocol::GameRecord game = protocol::record_of(match, {.x = "Ada", .o = "Lin"});
  game.id = id;
  return game;
}

protocol::GameRecord random_ultimate() {
  std::mt19937 random(3);
  Match match(*find_variant("ultimate"));
  while (!match.result()) {
    const std::vector<Cell> legal = match.game().legal();
    match.play(match.turn(), legal[random() % legal.size()]);
  }
  return protocol::record_of(match, {.x = "Ada", .o = "Lin"});
}

class ReplayPageTest : public testing::Test {
 protected:
  void open(std::vector<protocol::GameRecord> some, ReplayOptions options = {}) {
    games = std::move(some);
    page.emplace(loop, games, options);
  }

  std::string picture(std::chrono::milliseconds at = 0ms, Size size = {80, 24}) {
    page->update(Time(at));
    Canvas canvas(size, true);
    page->draw(canvas);
    return canvas.to_string();
  }

  void type(std::string_view bytes) {
    for (const Key& key : KeyReader().read(bytes, {})) page->press(key);
  }

  Loop loop;
  std::vector<protocol::GameRecord> games;
  std::optional<ReplayPage> page;
};

TEST_F(ReplayPageTest, StepsByHandAndFindsTheMistakes) {
  open({short_win(1), short_win(2)});
  type("\033[D\033[C\033[C\033[C\033[D");
  EXPECT_THAT(picture(), AllOf(HasSubstr("Move 2 of 5."), Not(HasSubstr("chances"))));
  type("\033[F");
  EXPECT_THAT(picture(), HasSubstr("Ada (X) wins!"));
  type("\033[Bm");
  EXPECT_THAT(picture(), AllOf(HasSubstr("Game 2:"),
                               HasSubstr("Mistake: that threw away a draw. CC was better.")));
}

TEST_F(ReplayPageTest, PlaysItselfGameAfterGameAndRestsOnEachResult) {
  open({short_win(1), short_win(2)}, {.plays_itself = true, .step_time = 100ms});
  EXPECT_EQ(page->update(Time()), Time(100ms));
  EXPECT_THAT(picture(99ms), HasSubstr("Move 0 of 5."));
  for (const auto at : {100ms, 200ms, 300ms, 400ms, 500ms}) picture(at);
  EXPECT_THAT(picture(799ms), AllOf(HasSubstr("Game 1:"), HasSubstr("wins!")));
  EXPECT_THAT(picture(800ms), AllOf(HasSubstr("Game 2:"), HasSubstr("Move 0 of 5.")));
  type("p");
  EXPECT_EQ(page->update(Time(5s)), std::nullopt);
}

TEST_F(ReplayPageTest, SaysWhyABotForfeited) {
  open({{.variant = "classic",
         .players = {.x = "ada", .o = "lin"},
         .result = Result::of(Mark::O, reason::forfeit),
         .fault = "crashed (exit status 1)"}});
  EXPECT_THAT(picture(), HasSubstr("ada crashed (exit status 1)."));
}

TEST_F(ReplayPageTest, TheReviewGoesOnBehindTheKeysAndFindsTheWorstMistake) {
  open({random_ultimate()});
  type("\033[C");
  while (picture().find("Reviewing...") != std::string::npos) loop.wait({});
  EXPECT_THAT(picture(), HasSubstr("Estimated chances: X "));
  type("w");
  EXPECT_THAT(picture(0ms, {200, 40}),
              AllOf(HasSubstr(" better. Best play then: "), HasSubstr("worst mistake.")));
  for (const Size size : std::initializer_list<Size>{{1, 1}, {2, 30}, {90, 1}, {45, 30}}) {
    picture(0ms, size);
  }
}

protocol::GameRecord resigned_after(std::vector<std::string> moves, Mark first = Mark::X) {
  return {.variant = "classic",
          .players = {.x = "Ada", .o = "Lin"},
          .first = first,
          .moves = std::move(moves),
          .result = Result::of(Mark::X, reason::resign)};
}

TEST(Replay, MarksEachMoveThatThrewAwayADrawOrAWin) {
  // Only the centre holds against a corner; later X has three in a row on offer, and looks away.
  const Replay replay(resigned_after({"TL", "CL", "TC", "CC", "BR"}), Style::letters);
  std::vector<std::string> mistakes;
  for (const Replay::Step& step : replay.steps()) mistakes.push_back(step.mistake);
  EXPECT_THAT(
      mistakes,
      ElementsAre(
          "", "",
          testing::MatchesRegex(
              "Mistake: that threw away a draw. CC was better. Best play then: X .*, a win for X."),
          "", "",
          "Mistake: that threw away a win. TR was better. Best play then: O CR, a win for O."));
}

TEST(Replay, SaysWhatWasPlayedWellAndWhatWinWasPassedOver) {
  const Replay replay(resigned_after({"TL", "TC", "CC", "CR", "BL"}), Style::letters);
  EXPECT_EQ(replay.steps()[3].move, "3. Ada (X) played CC. Well played: it punished the mistake.");
  EXPECT_EQ(replay.steps()[5].move,
            "5. Ada (X) played BL. Easy to miss: BR would have won at once.");
  EXPECT_EQ(replay.steps()[5].mistake, "");
}

TEST(Replay, RoughEstimatesBlameNobody) {
  const Replay replay(random_ultimate(), Style::letters);
  for (const Replay::Step& step : replay.steps()) {
    EXPECT_THAT(step.mistake, Not(HasSubstr("about")));
  }
}

TEST(Replay, FollowsWhoOpenedAndEndsWithTheRecordedResult) {
  Loop loop;
  testing::internal::CaptureStdout();
  LineInput input;
  const std::array games{resigned_after({"CC"}, Mark::O)};
  plain::LineInterface(loop, input).replay(games, 0, {.style = Style::grid});
  EXPECT_THAT(testing::internal::GetCapturedStdout(),
              AllOf(HasSubstr("1. Lin (O) played 1 1.\n"),
                    testing::EndsWith("Lin (O) resigned.\nX wins!\n")));
}

TEST(Replay, RefusesAGameThatItCannotFollow) {
  EXPECT_THROW(Replay(resigned_after({"CC", "CC"}), Style::letters), std::runtime_error);
  protocol::GameRecord newer = resigned_after({});
  newer.variant = "cubic";
  EXPECT_THROW(Replay(newer, Style::letters), std::runtime_error);
}

TEST(Replay, SaysForcedOnlyOfWhatIsProved) {
  Replay replay(random_ultimate(), Style::letters);
  const auto comment = [&](const engine::Assessment& before, const engine::Assessment& after) {
    replay.annotate({.assessments = std::vector<engine::Assessment>(replay.steps().size()),
                     .mistakes = {{.before = before, .after = after}}});
    return replay.steps()[1].mistake;
  };
  const engine::Assessment likely{.chances = {99, 1}};
  const engine::Assessment won{.chances = {100, 0}, .proved = true};
  EXPECT_EQ(comment(likely, {}),
            "Deciding move: X went from about 99% to about 50%. TL TL looks better.");
  EXPECT_THAT(comment(won, {}), HasSubstr("from a forced win to about 50%"));
  EXPECT_EQ(chances_text(likely, replay.steps()[0].state), "Estimated chances: X 99%, O 1%.");
  EXPECT_EQ(chances_text(won, replay.steps()[0].state), "Ada (X) has a forced win.");
}

class GameFileTest : public testing::Test {
 protected:
  static std::string line(std::int64_t id, const std::string& from = "",
                          const std::string& to = "") {
    std::string text = protocol::encode_game(short_win(id));
    text.pop_back();
    return text.replace(text.find(from), from.size(), to);
  }

  std::vector<std::int64_t> ids_in(const std::string& contents) {
    std::ofstream(folder / "games") << contents;
    GameFile file(folder / "games");
    std::vector<std::int64_t> ids;
    while (const auto game = file.next()) ids.push_back(game->id);
    faults = file.faults();
    return ids;
  }

  test::TempFolder folder;
  std::vector<std::string> faults;
};

TEST_F(GameFileTest, ReadsWhatEditorsSave) {
  EXPECT_THAT(ids_in("\xEF\xBB\xBF" + line(1) + "\r" + line(2, "classic", "CLASSIC") + " \r\n\r\n" +
                     line(3)),
              ElementsAre(1, 2, 3));
  EXPECT_THAT(faults, testing::IsEmpty());
}

TEST_F(GameFileTest, ABadLineIsNamedAndHidesNoOther) {
  EXPECT_THAT(ids_in(line(1, "\"first\"", "\"last\"") + "\r\n" + std::string(5'000'000, '[') +
                     "\r\n" + line(3) + "\r\n" + line(4, "classic", "hexagonal") + "\r\n" +
                     line(5, "\"CL\"", "\"TL\"") + "\r\n" + line(6).substr(0, 40)),
              ElementsAre(3));
  EXPECT_THAT(faults, ElementsAre(AllOf(HasSubstr("Line 1 "), HasSubstr("first")),
                                  AllOf(HasSubstr("Line 2 "), HasSubstr("too long")),
                                  AllOf(HasSubstr("Line 4 "), HasSubstr("hexagonal")),
                                  AllOf(HasSubstr("Line 5 "), HasSubstr("past move 1")),
                                  AllOf(HasSubstr("Line 6 "), HasSubstr("cut short"))));
}

TEST_F(GameFileTest, AFileOfSomethingElseGetsAFewLines) {
  ids_in("a\nb\nc\nd\ne\nf\ng\nh\n");
  ASSERT_EQ(faults.size(), 6U);
  EXPECT_THAT(faults.back(), HasSubstr("3 more lines"));
}

TEST_F(GameFileTest, WhatCannotBeReadSaysWhy) {
  const auto says = [](const char* why) {
    return testing::ThrowsMessage<std::runtime_error>(HasSubstr(why));
  };
  EXPECT_THAT([&] { GameFile(folder / "missing").next(); }, says("No such file"));
  EXPECT_THAT([&] { GameFile(folder / "").next(); }, says("Is a directory"));
  EXPECT_THAT([&] { ids_in(std::string("\xFF\xFE{\0", 4)); }, says("UTF-16"));
}

}  // namespace
}  // namespace ttt::client::screen
