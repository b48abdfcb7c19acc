// The help must be the same with every version of CLI11.
#include "common/system/command_line.hpp"

#include <gtest/gtest.h>

namespace ttt {
namespace {

class Help : public testing::Test {
 protected:
  /// What it prints once it has read these words.
  std::string help_for(const CommandLine::Words& words) {
    CommandLine line({"shop", "Sells things.", {"shop        open it", "shop buy    buy one"}}, 20,
                     words);
    line.add_command({"buy", "Buy things", {"shop buy Aldi tea"}}, words.front() == "buy");
    line.add_command({"sell", "Sell things", {}}, false);
    if (words.front() == "buy") declare_options(line);
    testing::internal::CaptureStdout();
    line.run([&line] {
      line.read();
      return exit_failed;
    });
    return testing::internal::GetCapturedStdout();
  }

  void declare_options(CommandLine& line) {
    line.text("SHOP", "", "Where", [](const std::string& /*shop*/) {});
    line.required();
    line.words("THING", "", "What", things_);
    line.flag("--fast", "Hurry", flag_);
    line.flag("--secret", "", flag_);
    line.hidden();
    line.words("--with", "NAME", "A friend", things_);
    line.number("--at-most-this-many", "N",
                "A text that is long enough for CLI11 to wrap it, if that were left to CLI11",
                most_, 1, 9);
  }

 private:
  CommandLine::Words things_;
  bool flag_ = false;
  int most_ = 0;
};

TEST_F(Help, OfAProgramHasItsUsageAndIndentedExamples) {
  EXPECT_EQ(help_for({"--help"}), R"(Sells things.
Usage: shop [OPTIONS] [COMMAND]

Options:
  -h,--help         Print this help message and exit
  --version         Print the version and exit

Commands:
  buy               Buy things
  sell              Sell things

Examples:
  shop        open it
  shop buy    buy one
)");
}

TEST_F(Help, OfACommandListsWhatIsNotHidden) {
  EXPECT_EQ(help_for({"buy", "--help"}), R"(Buy things
Usage: shop buy [OPTIONS] SHOP [THING...]

Arguments:
  SHOP              Where
  THING ...         What

Options:
  -h,--help         Print this help message and exit
  --fast            Hurry
  --with NAME ...   A friend
  --at-most-this-many N
                    A text that is long enough for CLI11 to wrap it, if that were left to CLI11

Examples:
  shop buy Aldi tea
)");
}

}  // namespace
}  // namespace ttt
