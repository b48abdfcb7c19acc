#include "client/system/saved_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include "tests/support/temp_folder.hpp"

namespace ttt::client {
namespace {

TEST(SavedFile, NoOldLineIsLeftIfAWriteStopsBeforeItsTruncation) {
  const test::TempFolder folder;
  const Descriptor memory(::memfd_create("saved", MFD_ALLOW_SEALING));
  ASSERT_EQ(::fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK), 0);
  std::filesystem::create_symlink("/proc/self/fd/" + std::to_string(memory.get()), folder / "game");

  const SavedFile file = SavedFile::claim(folder / "game").value();
  file.write("moves", {"TL", "CC", "BR"});
  EXPECT_THROW(file.write("moves", {"TL"}), std::system_error);
  EXPECT_THAT(read_saved(folder / ".", "moves").at(0).lines, testing::ElementsAre("TL"));
}

}  // namespace
}  // namespace ttt::client
