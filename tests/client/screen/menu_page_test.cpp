#include "client/screen/menu_page.hpp"

#include <gmock/gmock.h>

#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using testing::HasSubstr;
using testing::Not;

class MenuPageTest : public testing::Test {
 protected:
  Item item(const std::string& name, char key = 0) {
    return {.id = name, .cells = {name}, .key = key, .action = [this, name] { chosen = name; }};
  }

  Canvas canvas(Size size = {80, 24}) {
    page.update({});
    Canvas drawn(size, true);
    page.draw(drawn);
    return drawn;
  }

  void press(const Key& key) {
    canvas();
    page.press(key);
    if (page.action()) page.action()();
  }

  void type(std::string_view bytes) {
    for (const Key& key : KeyReader().read(bytes, {})) press(key);
  }

  /// Clicks where the text is drawn.
  void click(const std::string& text) {
    const Canvas drawn = canvas();
    const std::string picture = drawn.to_string();
    const std::string before = picture.substr(0, picture.find(text));
    const Point at{display_width(before.substr(before.rfind('\n') + 1)),
                   static_cast<int>(std::ranges::count(before, '\n'))};
    press({.kind = Key::Kind::click, .clicked = drawn.target_at(at)});
  }

  std::string chosen;
  Menu menu{.title = "Lobby",
            .sections = {{.heading = "Waiting", .items = {item("Ada"), item("Lin")}}},
            .buttons = {item("New table", 'n')}};
  Visit visit;
  MenuPage page{[this] { return menu; }, visit};
};

TEST_F(MenuPageTest, ArrowsAndEnterChoose) {
  type("\033[B\r");
  EXPECT_EQ(chosen, "Lin");
}

TEST_F(MenuPageTest, ALetterChoosesInEitherCase) {
  type("N");
  EXPECT_EQ(chosen, "New table");
}

TEST_F(MenuPageTest, AClickChooses) {
  click("Lin");
  EXPECT_EQ(chosen, "Lin");
}

TEST_F(MenuPageTest, TheSelectionFollowsItsLineWhenTheListChanges) {
  type("\033[B");
  menu.sections[0].items = {item("Eve"), item("Sam"), item("Lin")};
  type("\r");
  EXPECT_EQ(chosen, "Lin");
}

TEST_F(MenuPageTest, EnterNeverChoosesWhatTookTheSelectionsPlace) {
  canvas();
  menu.sections[0].items = {item("Eve")};
  type("\r");
  EXPECT_FALSE(page.is_done());
}

TEST_F(MenuPageTest, EscGoesBackButNeverOutOfHome) {
  menu.is_home = true;
  press({Key::Kind::escape});
  EXPECT_FALSE(page.is_done());
  menu.is_home = false;
  press({Key::Kind::escape});
  EXPECT_TRUE(page.is_done());
  EXPECT_FALSE(page.action());
}

TEST_F(MenuPageTest, AFormIsFilledInByKeysOrMouseAndEnterStartsIt) {
  Setting level{"Level", {{"random"}, {"casual"}, {"best"}}};
  menu = {.sections = {{.items = {{.id = "level", .setting = &level}}}},
          .buttons = {item("Start")},
          .on_enter = "Start"};
  type("\033[D");
  EXPECT_EQ(level.chosen, 2U);
  click("casual");
  click("casual");
  EXPECT_EQ(level.chosen, 1U);
  type("\r");
  EXPECT_EQ(chosen, "Start");
}

TEST_F(MenuPageTest, ALongListScrollsToTheSelection) {
  for (int i = 0; i < 100; ++i) {
    menu.sections[0].items.push_back(item("table " + std::to_string(i)));
  }
  EXPECT_THAT(canvas().to_string(),
              testing::AllOf(HasSubstr("↓ more"), Not(HasSubstr("table 48"))));
  type("\033[6~\033[6~\033[6~\033[6~\033[6~");
  EXPECT_THAT(canvas().to_string(), testing::AllOf(HasSubstr("▸ table 48"), HasSubstr("↑ more")));
  type("\033[H");
  EXPECT_THAT(canvas().to_string(), HasSubstr("Waiting"));
}

TEST_F(MenuPageTest, OtherPeoplesNamesStayTextAtAnySize) {
  menu.sections[0].items.push_back(item("\033[2J林小姐林小姐林小姐林小姐林小姐"));
  for (const Size size :
       std::initializer_list<Size>{{1, 1}, {2, 30}, {7, 7}, {90, 1}, {20, 12}, {480, 154}}) {
    EXPECT_THAT(canvas(size).to_string(), Not(HasSubstr("\033")));
  }
  EXPECT_THAT(canvas({20, 12}).to_string(), HasSubstr("?[2J林小姐林小…"));
}

TEST(PromptPage, AsksAgainUntilTheAnswerWillDo) {
  PromptPage page({.suggestion = "Ad", .fault_of = [](const std::string& answer) {
                     return answer == "Ada" ? std::nullopt
                                            : std::optional<std::string>("Not quite.");
                   }});
  page.press({Key::Kind::enter});
  Canvas canvas({80, 24}, true);
  page.draw(canvas);
  EXPECT_THAT(canvas.to_string(), HasSubstr("Not quite."));
  for (const Key& key : KeyReader().read("a \r", {})) page.press(key);
  EXPECT_EQ(page.answer(), "Ada");
}

}  // namespace
}  // namespace ttt::client::screen
