// What is kept of a bot's standard error: in a turn, and on its page.
#include <gmock/gmock.h>

#include "client/arena/error_output.hpp"
#include "client/arena/report.hpp"

namespace ttt::client {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::StartsWith;

std::string with_calls(std::string start, const std::string& call, int count, const char* end) {
  while (count-- > 0) start += call;
  return start + end;
}

TEST(ErrorOutput, ATracebackIsKeptWholeAfterAnyChatter) {
  for (const std::string& traceback : {with_calls("Traceback (most recent call last):\n",
                                                  "  File \"bot.py\", line 9\n", 200, "KeyError\n"),
                                       with_calls("java.lang.IllegalStateException\n",
                                                  "\tat Bot.search(Bot.java:9)\n", 200, "")}) {
    ErrorOutput output;
    output.add(std::string(500'000, '.') + '\n');
    output.add(traceback);
    EXPECT_EQ(output.last_words(), traceback);
    EXPECT_EQ(output.notes(false).text,
              std::string(note_bytes_to_keep, '.') + "\n[...]\n" + traceback);
    output.begin_turn();
    EXPECT_EQ(output.notes(true).text, "");
  }
}

TEST(ErrorOutput, EndlessRecursionKeepsItsFirstLineAndItsLast) {
  ErrorOutput output;
  output.add(
      with_calls("StackOverflowError\n", "\tat Bot.search(Bot.java:9)\n", 1024, "\tat main"));
  EXPECT_THAT(output.last_words(), AllOf(StartsWith("StackOverflowError\n"), EndsWith("at main")));
  EXPECT_LT(output.last_words().size(), traceback_bytes_to_keep + 10);
}

TEST(ErrorOutput, TheTurnOfAForfeitKeepsItsEnd) {
  ErrorOutput output;
  output.add(std::string(5000, '.') + "assertion failed");
  EXPECT_TRUE(output.notes(false).is_cut);
  EXPECT_THAT(output.notes(true).text, EndsWith("assertion failed"));
}

TEST(ReportedGames, NotesFromLossesAreKeptBeforeThoseFromDrawsAndWins) {
  ReportedGames reported;
  const auto kept_after = [&](std::optional<Mark> winner) {
    PlayedGame game{.bots = {.x = 0, .o = 1}};
    game.record.result.winner = winner;
    game.turns.x = {{.notes = std::string(note_bytes_on_a_page / 2, '.')}};
    reported.add(game);
    std::string kept;
    for (const PlayedGame& added : reported.games) kept += added.turns.x[0].is_cut ? '-' : 'k';
    return kept;
  };
  kept_after(Mark::X);
  EXPECT_EQ(kept_after(Mark::X), "kk");
  EXPECT_EQ(kept_after(std::nullopt), "k-k");
  EXPECT_EQ(kept_after(Mark::O), "--kk");
  EXPECT_EQ(kept_after(Mark::O), "---kk");
  EXPECT_EQ(kept_after(Mark::O), "---kk-");
}

}  // namespace
}  // namespace ttt::client
