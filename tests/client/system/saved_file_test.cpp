#include "client/system/saved_file.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/temp_folder.hpp"

namespace ttt::client {
namespace {

using testing::ElementsAre;

class ASavedFile : public testing::Test {
 protected:
  ASavedFile() { file->write("moves", {"TL", "CC", "BR"}); }

  std::vector<SavedText> saved() const { return read_saved(folder, "moves"); }

  test::TempFolder home;
  std::filesystem::path folder = home / "state/games";
  std::optional<SavedFile> file{std::in_place, folder};
};

TEST_F(ASavedFile, IsNeverChangedInPlaceSoNobodySeesHalfOfARewrite) {
  std::ifstream opened_before(saved().at(0).path);
  file->write("moves", {"TL"});
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(opened_before), {}), "moves\nTL\nCC\nBR\n");
  EXPECT_THAT(saved().at(0).lines, ElementsAre("TL"));
}

TEST_F(ASavedFile, StaysLockedWhenItIsRewritten) {
  file->write("moves", {"TL"});
  EXPECT_FALSE(SavedFile::claim(saved().at(0).path));
  file.reset();
  EXPECT_TRUE(SavedFile::claim(saved().at(0).path));
}

TEST_F(ASavedFile, KeepsItsTextAndItsLockIfARewriteFails) {
  std::filesystem::create_directory(saved().at(0).path.string() + ".new");
  EXPECT_THROW(file->write("moves", {"TL"}), std::system_error);
  EXPECT_THAT(saved().at(0).lines, ElementsAre("TL", "CC", "BR"));
  EXPECT_FALSE(SavedFile::claim(saved().at(0).path));
}

TEST_F(ASavedFile, IsNotDoubledByARewriteThatWasCutShortAndLeavesNothingBehind) {
  test::write_file(saved().at(0).path.string() + ".new", "moves\nTL\nC");
  EXPECT_THAT(saved(), testing::SizeIs(1));
  file->remove();
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

}  // namespace
}  // namespace ttt::client
