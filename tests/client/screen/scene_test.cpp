#include <gmock/gmock.h>

#include <set>

#include "client/screen/match_page.hpp"
#include "common/text/unicode.hpp"

namespace ttt::client::screen {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Scene scene_after(const std::vector<std::string>& moves, std::string_view variant = "classic") {
  Match match(*find_variant(variant));
  for (const std::string& move : moves) EXPECT_FALSE(match.play(match.turn(), move)) << move;
  Scene scene{.view = {.state = protocol::state_of(match, {.x = "Ada", .o = "林小姐"}),
                       .mine = {.x = true}}};
  scene.view.state->room = "den";
  return scene;
}

Canvas draw(const Scene& scene, Size size, bool unicode) {
  Canvas canvas(size, unicode);
  draw_scene(canvas, scene);
  return canvas;
}

std::string picture(const Scene& scene, Size size = {80, 24}, bool unicode = true) {
  return '\n' + draw(scene, size, unicode).to_string();
}

TEST(Scene, ShowsAGameInPlay) {
  Scene scene = scene_after({"CC", "TL"});
  scene.view.state->clock_ms = 30'000;
  scene.view.state->players.o->online = false;
  scene.view.state->players.o->forfeit_ms = 120'000;
  scene.age = 1500ms;
  scene.cursor = Cell{.row = 2, .col = 0};
  scene.typed = LineEditor("say hel");
  scene.log = {{Message::Kind::chat, "<O 林小姐> good luck, you will need every bit of it"}};
  EXPECT_EQ(picture(scene), R"screen(
 ttt  classic · game 1 · room den
        L           C           R
              │           │              ▸ X Ada (you)                        0
     ▄█▀▀▀█▄  │           │                  clock 0:29
 T   ██   ██  │    TC     │    TR          O 林小姐                           0
     ▀█▄▄▄█▀  │           │                  away 1:59
      last    │           │                Last: TL                     Draws 0
   ───────────┼───────────┼───────────   ──────────────────────────────────────
              │           │              <O 林小姐> good luck, you will need
              │  ▀█▄ ▄█▀  │                every bit of it
 C     CL     │    ███    │    CR
              │  ▄█▀ ▀█▄  │
              │           │
   ───────────┼───────────┼───────────
   ╔═════════╗│           │
   ║         ║│           │
 B ║   BL    ║│    BC     │    BR
   ║         ║│           │
   ╚═════════╝│           │

 Your move, Ada (X).

 > say hel
 [help] [say] [mute] [resign] [quit]
)screen");
}

TEST(Scene, ShowsTheWinningLineInAsciiWithoutColour) {
  EXPECT_EQ(picture(scene_after({"CC", "TL", "BL", "TC", "TR"}), {80, 24}, false), R"screen(
 ttt  classic . game 1 . room den
        L           C           R
              |           |                X Ada (you)                        1
     .O'''O.  |  .O'''O.  |  'X. .X'
 T   OO   OO  |  OO   OO  |    XXX         O ??????                           0
     'O...O'  |  'O...O'  |  .X' 'X.
              |           |    win         Last: TR                     Draws 0
   -----------+-----------+-----------   --------------------------------------
              |           |
              |  'X. .X'  |
 C     CL     |    XXX    |    CR
              |  .X' 'X.  |
              |    win    |
   -----------+-----------+-----------
              |           |
     'X. .X'  |           |
 B     XXX    |    BC     |    BR
     .X' 'X.  |           |
       win    |           |

 Ada (X) wins! Would you like to play again? (Y/N)

 >
 [y] Play again  [n] Stop  [help] [review] [say] [mute] [quit]
)screen");
}

TEST(Scene, ShowsWhichUltimateBoardIsPlayableAndWhichAreWon) {
  const Scene scene =
      scene_after({"CC TL", "CC", "TC", "CC", "TR", "CC", "BL BR", "TL"}, "ultimate");
  EXPECT_EQ(picture(scene), R"screen(
 ttt  ultimate · game 1 · room den

      L  C  R      L  C  R      L  C  R      ▸ X Ada (you)                    0
   ╔ TL ═══════╗┌ TC ───────┐┌ TR ───────┐
 T ║  ·  ·  ·  ║│  ·  ·  ·  ││  ·  ·  ·  │     O 林小姐                       0
 C ║  ·  O  ·  ║│  ·  O  ·  ││  ·  O  ·  │
 B ║  ·  ·  ·  ║│  ·  ·  ·  ││  ·  ·  ·  │     Last: BR TL              Draws 0
   ╚═══════════╝└───────────┘└───────────┘   ──────────────────────────────────
   ┌ CL ───────┐┌ CC ───────┐┌ CR ───────┐
 T │  ·  ·  ·  ││  ▀█▄ ▄█▀  ││  ·  ·  ·  │
 C │  ·  ·  ·  ││    ███    ││  ·  ·  ·  │
 B │  ·  ·  ·  ││  ▄█▀ ▀█▄  ││  ·  ·  ·  │
   └───────────┘└───────────┘└───────────┘
   ┌ BL ───────┐┌ BC ───────┐┌ BR ───────┐
 T │  ·  ·  ·  ││  ·  ·  ·  ││ (O) ·  ·  │
 C │  ·  ·  ·  ││  ·  ·  ·  ││  ·  ·  ·  │
 B │  ·  ·  X  ││  ·  ·  ·  ││  ·  ·  ·  │
   └───────────┘└───────────┘└───────────┘


 Your move, Ada (X), in board TL.

 >  Type a move (TL TL), click a square, or use the arrows and Enter
 [help] [say] [mute] [resign] [quit]
)screen");
}

TEST(Scene, PutsThePlayersAboveTheBoardInANarrowWindow) {
  Scene scene = scene_after({"CC", "TL"});
  scene.view.style = Style::grid;
  scene.view.row = "2";
  scene.alert = "That square is taken.";
  EXPECT_EQ(picture(scene, {34, 14}), R"screen(
 ttt  classic · game 1 · room den
 ▸ X Ada (you)                  0
   O 林小姐                     0
             0   1   2
          0 (O)│   │
            ───┼───┼───
          1    │ X │
            ───┼───┼───
          2    │   │

 Your move, Ada (X).
 ! That square is taken.
 Row 2, column>
 [help] [say] [mute] [quit]
)screen");
}

TEST(Scene, KeepsTheWholeJoinLineInViewWhileWaiting) {
  Scene scene = scene_after({});
  protocol::State& state = *scene.view.state;
  state.status = Status::waiting;
  state.turn.reset();
  state.players.o.reset();
  scene.view.invitation = {"./run join 192.168.100.200:17753 --room private-0123456789abcdef"};
  scene.alert = "It is not your turn: the game has not begun.";
  EXPECT_THAT(picture(scene), HasSubstr(scene.view.invitation.front()));
  EXPECT_THAT(picture(scene), HasSubstr(scene.alert));
}

TEST(Scene, HelpFitsTheSmallestSupportedScreen) {
  Scene scene = scene_after({}, "ultimate-majority");
  scene.showing_help = true;
  EXPECT_THAT(picture(scene), HasSubstr("Nine small boards"));
  EXPECT_THAT(picture(scene), HasSubstr("or with a click."));
}

TEST(Scene, UsesTheServersRenderingForAVariantThatItDoesNotKnow) {
  Scene scene = scene_after({});
  scene.view.state->settings.variant = "hexagonal";
  scene.view.state->position.reset();
  scene.view.state->rendering = " /\\\n \\/\n";
  EXPECT_THAT(picture(scene), HasSubstr("/\\"));
  EXPECT_THAT(picture(scene), HasSubstr("Ada"));
}

TEST(Scene, EveryCellCanBeClicked) {
  for (const Variant& variant : all_variants()) {
    for (const Size size : {Size{80, 24}, Size{200, 60}}) {
      const Canvas canvas = draw(scene_after({}, variant.name), size, true);
      std::set<std::size_t> targets;
      for (int i = 0; i < size.width * size.height; ++i) {
        const Target target = canvas.target_at({i % size.width, i / size.width});
        if (const auto* cell = std::get_if<Cell>(&target)) targets.insert(cell->index());
      }
      EXPECT_EQ(targets.size(), variant.cell_count()) << variant.name;
    }
  }
}

TEST(Scene, TheBoardFillsALargeWindow) {
  for (const Variant& variant : all_variants()) {
    const Canvas canvas = draw(scene_after({}, variant.name), {300, 100}, true);
    std::set<int> rows;
    for (int i = 0; i < 300 * 100; ++i) {
      if (std::holds_alternative<Cell>(canvas.target_at({i % 300, i / 300}))) rows.insert(i / 300);
    }
    EXPECT_GE(rows.size(), 80U) << variant.name;
  }
}

TEST(Scene, AHostSeesTheWayInThroughoutTheMatch) {
  Scene scene = scene_after({"CC"});
  scene.view.invitation = {"ttt join 192.168.1.5"};
  scene.view.link = "http://192.168.1.5:7753/r/den";
  EXPECT_THAT(picture(scene), HasSubstr(scene.view.invitation.front()));
  EXPECT_THAT(picture(scene), HasSubstr(scene.view.link));
}

TEST(Scene, NoRowIsWiderOrNarrowerThanTheScreenAtAnySize) {
  for (Scene scene : {scene_after({"CC", "TL"}), scene_after({"CC TL"}, "ultimate")}) {
    scene.alert = "林小姐林小姐林小姐 said something long";
    scene.typed = LineEditor(scene.alert);
    for (const Size size : std::initializer_list<Size>{
             {1, 1}, {2, 30}, {7, 7}, {90, 1}, {31, 9}, {45, 17}, {71, 23}, {480, 154}}) {
      const Canvas canvas = draw(scene, size, true);
      for (int y = 0; y < size.height; ++y) {
        std::string row;
        for (int x = 0; x < size.width; ++x) row += canvas.at({x, y}).text;
        ASSERT_EQ(display_width(row), size.width)
            << size.width << 'x' << size.height << " row " << y;
      }
    }
  }
}

TEST(Scene, AClockThatHasNotBegunDoesNotCountDown) {
  Scene scene = scene_after({"CC"});
  scene.view.state->clock_ms = 30'000;
  scene.view.state->starting = true;
  scene.age = 1500ms;
  EXPECT_THAT(picture(scene), testing::HasSubstr("clock not begun"));
  EXPECT_EQ(time_to_next_change(scene), std::nullopt);
}

TEST(Scene, IsRedrawnOnlyWhenACountdownTicks) {
  Scene scene = scene_after({});
  EXPECT_EQ(time_to_next_change(scene), std::nullopt);
  scene.view.state->clock_ms = 5000;
  scene.age = 1300ms;
  EXPECT_EQ(time_to_next_change(scene), 700ms);
  scene.age = 5000ms;
  EXPECT_EQ(time_to_next_change(scene), std::nullopt);
}

TEST(Canvas, WrapsAtSpacesAndByColumns) {
  EXPECT_THAT(wrap("one two three", 7), testing::ElementsAre("one two", "three"));
  EXPECT_THAT(wrap("林小姐", 5), testing::ElementsAre("林小", "姐"));
  EXPECT_EQ(shorten("林小姐", 4), "林…");
}

}  // namespace
}  // namespace ttt::client::screen
