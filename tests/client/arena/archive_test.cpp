#include "client/arena/archive.hpp"

#include <gmock/gmock.h>

#include <random>

#include "client/sandbox/files.hpp"
#include "tests/support/archives.hpp"
#include "tests/support/class_folder.hpp"

namespace ttt::client {
namespace {

using test::archive_of;
using test::zip_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Unpacking : public testing::Test, protected test::ClassFolder {
 protected:
  /// Why it was refused, or nothing.
  std::string unpack(const std::string& bytes) try {
    remove_all(path() / "in");
    add("archive", bytes);
    unpacker.unpack(path() / "archive", path() / "in/side");
    return "";
  } catch (const ArchiveError& error) {
    return error.what();
  }

  /// All but folders, wherever they ended up.
  std::vector<std::string> written() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
      if (is_directory(entry.symlink_status()) || entry.path() == path() / "archive") continue;
      names.push_back(entry.path().lexically_relative(path() / "in/side"));
    }
    return names;
  }

  Unpacker unpacker;
};

TEST_F(Unpacking, TakesEachFormatAndKeepsWhatMayBeRun) {
  for (const char* ending : {".zip", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz"}) {
    EXPECT_TRUE(is_an_archive(std::string("Ada") + ending));
    EXPECT_EQ(name_without_ending(std::string("ada.v2") + ending), "ada.v2");
    EXPECT_EQ(unpack(archive_of({{"./a/bot.py", "text", AE_IFREG}, {"run", "", AE_IFREG | 04777}},
                                ending)),
              "");
    EXPECT_EQ(test::read_file(path() / "in/side/a/bot.py"), "text");
    EXPECT_FALSE(is_executable(path() / "in/side/a/bot.py"));
    EXPECT_TRUE(is_executable(path() / "in/side/run"));
    EXPECT_EQ(status(path() / "in/side/run").permissions() & std::filesystem::perms::set_uid,
              std::filesystem::perms::none);
  }
}

TEST_F(Unpacking, NoEntryLeadsOutside) {
  for (const char* ending : {".zip", ".tar"}) {
    unpacker = Unpacker();
    EXPECT_EQ(unpack(archive_of({{"../up", ""},
                                 {"a/../../around", ""},
                                 {"..\\windows", ""},
                                 {path() / "absolute", ""},
                                 {"link", "..", AE_IFLNK | 0777},
                                 {"link/through", ""}},
                                ending)),
              "");
    EXPECT_THAT(written(), ElementsAre("link/through"));
    EXPECT_EQ(unpacker.left_out().size(), 5U);
  }
}

TEST_F(Unpacking, NamesFromWindowsBecomeUtf8AndFitTheDisk) {
  EXPECT_EQ(
      unpack(zip_of({{"Zo\x89\\bot.py", ""}, {"Zoë.py", ""}, {std::string(300, 'a') + ".py", ""}})),
      "");
  EXPECT_THAT(written(),
              UnorderedElementsAre("Zoë/bot.py", "Zoë.py", std::string(252, 'a') + ".py"));
}

TEST_F(Unpacking, EachLimitIsNamedAndHoldsForAllArchivesTogether) {
  const std::string mebibyte = zip_of({{"a", std::string(1U << 20U, '0')}});
  unpacker = Unpacker({.mebibytes = 1});
  EXPECT_EQ(unpack(mebibyte), "");
  EXPECT_EQ(unpack(zip_of({{"a", "0"}})), "unpacks to more than 1 MiB");
  unpacker = Unpacker({.entries = 3});
  EXPECT_EQ(unpack(zip_of({{"a/b/c", ""}})), "");
  EXPECT_EQ(unpack(zip_of({{"a", ""}})), "holds more than 3 files and folders");
  unpacker = Unpacker({.depth = 2});
  EXPECT_EQ(unpack(zip_of({{"a/b/c", ""}})), "");
  EXPECT_EQ(unpack(zip_of({{"a/b/c/d", ""}})), "has folders more than 2 deep");
}

TEST_F(Unpacking, ALockedOrDamagedArchiveSaysSo) {
  EXPECT_EQ(unpack(archive_of({{"a", "text"}}, ".zip", "zip:encryption=traditional")),
            "is locked with a password");
  EXPECT_THAT(unpack("print(0, 0)"), HasSubstr("is no zip or tar archive"));
  EXPECT_THAT(unpack(zip_of({{"a", std::string(9999, 'a')}}).substr(0, 70)), HasSubstr("damaged"));
}

TEST_F(Unpacking, AnyDamageIsRefusedOrStaysInside) {
  std::mt19937 random(1);
  for (const char* ending : {".zip", ".tar.gz"}) {
    const std::string whole = archive_of({{"x./bot.py", "print(0, 0)"}, {"b", "text"}}, ending);
    for (int trial = 0; trial < 100; ++trial) {
      std::string bytes = whole;
      bytes[random() % bytes.size()] = trial % 2 == 0 ? '.' : static_cast<char>(random());
      unpacker = Unpacker({.mebibytes = 1});
      unpack(bytes);
      EXPECT_THAT(written(), testing::Each(testing::Not(testing::StartsWith("../"))));
    }
  }
}

}  // namespace
}  // namespace ttt::client
