#include <gtest/gtest.h>

#include "common/text/sentences.hpp"

namespace ttt {
namespace {

TEST(NearestWord, ForgivesSlipsAndAbbreviationsButNotOtherWords) {
  const std::vector<std::string> words{"host", "history", "join", "standings"};
  EXPECT_EQ(nearest_word("hots", words), "host");
  EXPECT_EQ(nearest_word(" JOIN ", words), "join");
  EXPECT_EQ(nearest_word("jion", words), "join");
  EXPECT_EQ(nearest_word("histroyy", words), "history");
  EXPECT_EQ(nearest_word("stand", words), "standings");
  EXPECT_EQ(nearest_word("gg", words), std::nullopt);
  EXPECT_EQ(nearest_word("chess", words), std::nullopt);
  EXPECT_EQ(nearest_word("", words), std::nullopt);
}

}  // namespace
}  // namespace ttt
