#include "client/screen/terminal.hpp"

#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "common/text/render.hpp"

// term.h declares these too, but with hundreds of macros named like `lines`, `tab` and `columns`.
extern "C" {
int setupterm(const char* name, int descriptor, int* error);
char* tigetstr(const char* capability);
int tigetnum(const char* capability);
char* tiparm(const char* sequence, ...);
}

namespace ttt::client::screen {
namespace {

/// The terminal's sequence for a capability, or nothing if it has none.
std::string capability(const char* name, int first = 0, int second = 0) {
  const char* pattern = tigetstr(name);
  const char* filled = pattern ? tiparm(pattern, first, second) : nullptr;
  std::string bytes = filled ? filled : "";
  // "$<5>" asks for a delay that only hardware terminals needed.
  for (auto at = bytes.find("$<"); at != std::string::npos; at = bytes.find("$<")) {
    bytes.erase(at, bytes.find('>', at) - at + 1);
  }
  return bytes;
}

/// One colour, as terminals with 8, 256 and 16 million colours number it.
struct Shade {
  int of_8;
  int of_256;
  int rgb;

  int number() const {
    const int colours = tigetnum("colors");
    if (colours > 256) return rgb;
    return colours == 256 ? of_256 : of_8;
  }
};

/// The marks are mid-tones, which read on light and dark backgrounds alike.
Shade shade_of(Colour colour) {
  if (colour == Colour::x) return {6, 32, 0x0087D7};
  if (colour == Colour::o) return {5, 166, 0xD75F00};
  return {1, 197, 0xFF005F};
}

bool load_terminfo(const std::string& name) {
  int error = 0;
  return setupterm(name.c_str(), STDOUT_FILENO, &error) == 0;
}

constexpr std::chrono::milliseconds double_click_time(400);

/// Terminfo is loaded once, and stays.
const std::optional<Painter>& find_painter() {
  static const auto painter =
      Painter::for_terminal(environment("TERM").value_or("dumb"), !environment("NO_COLOR"));
  return painter;
}

/// Opens the terminal again: making standard input non-blocking would do the same to the shell's.
Descriptor open_device() {
  constexpr int flags = O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  const char* name = ::ttyname(STDIN_FILENO);
  Descriptor device(name ? ::open(name, flags) : -1);
  // After `su`, the device belongs to someone else.
  return device.is_open() ? std::move(device) : Descriptor(::open("/dev/tty", flags));
}

}  // namespace

std::optional<Painter> Painter::for_terminal(const std::string& name, bool wants_colour) {
  const bool is_known = load_terminfo(name) || load_terminfo("xterm-256color");
  if (!is_known || capability("cup").empty()) return std::nullopt;
  return Painter(wants_colour);
}

// Mode 1000 reports clicks. Mode 1006 numbers them in decimal, without which they end at column
// 223.
std::string Painter::enter() {
  const bool has_mouse = tigetstr("kmous") != nullptr;
  return capability("smcup") + capability("rmam") + (has_mouse ? "\033[?1000h\033[?1006h" : "");
}

std::string Painter::leave() {
  const bool has_mouse = tigetstr("kmous") != nullptr;
  return (has_mouse ? "\033[?1006l\033[?1000l" : "") + capability("sgr0") + capability("smam") +
         capability("cnorm") + capability(tigetstr("rmcup") ? "rmcup" : "clear");
}

std::string Painter::paint(const Canvas& canvas) {
  std::string bytes;
  if (std::ssize(rows_) != canvas.size().height) {
    rows_.assign(static_cast<std::size_t>(canvas.size().height), "");
    bytes = capability("sgr0") + capability("cup") + capability("ed");
  }
  for (int y = 0; y < canvas.size().height; ++y) {
    std::string row = row_of(canvas, y);
    if (row == rows_[y]) continue;
    bytes += capability("cup", y) + row;
    rows_[y] = std::move(row);
  }
  const std::string caret =
      canvas.caret ? capability("cup", canvas.caret->y, canvas.caret->x) + capability("cnorm") : "";
  if (std::exchange(caret_, caret) == caret && bytes.empty()) return "";
  return capability("civis") + bytes + caret;
}

std::string Painter::sequence_for(const Look& look) const {
  std::string bytes = capability("sgr0");
  if (look.bold) bytes += capability("bold");
  if (look.dim) bytes += capability("dim");
  if (look.reverse) bytes += capability("rev");
  if (look.colour == Colour::black_on_white) {  // A camera needs it, whatever NO_COLOR says.
    if (tigetstr("setaf")) bytes += black_on_white();
  } else if (look.colour != Colour::none && wants_colour_) {
    bytes += capability("setaf", shade_of(look.colour).number());
  }
  return bytes;
}

std::string Painter::row_of(const Canvas& canvas, int y) const {
  const auto is_blank = [](const Canvas::Tile& tile) {
    return tile.text == " " && tile.look == Look();
  };
  int end = canvas.size().width;
  while (end > 0 && is_blank(canvas.at({end - 1, y}))) --end;

  std::string bytes;
  Look look;
  for (int x = 0; x < end; ++x) {
    const Canvas::Tile& tile = canvas.at({x, y});
    if (std::exchange(look, tile.look) != tile.look) bytes += sequence_for(look);
    bytes += tile.text;
  }
  if (look != Look()) bytes += sequence_for({});
  return end < canvas.size().width ? bytes + capability("el") : bytes;
}

bool Terminal::is_available() {
  return ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1 && find_painter() &&
         open_device().is_open();
}

Terminal::Terminal() : painter_(find_painter().value()), device_(open_device()) {
  if (!device_.is_open()) {
    throw std::runtime_error("Cannot use this terminal for a full screen; try --plain.");
  }
  static_cast<void>(std::setlocale(LC_CTYPE, ""));
  unicode_ = std::string_view(nl_langinfo(CODESET)) == "UTF-8";
  take_over();
}

Terminal::~Terminal() { give_back(); }

// The size is the kernel's. LINES and COLUMNS are often left over from another window.
Canvas Terminal::blank() const {
  winsize window{};
  const bool is_known =
      ::ioctl(descriptor(), TIOCGWINSZ, &window) == 0 && window.ws_row > 0 && window.ws_col > 0;
  return {is_known ? Size{window.ws_col, window.ws_row} : Size{80, 24}, unicode_};
}

void Terminal::show(Canvas canvas) {
  waiting_ = std::move(canvas);
  flush();
}

void Terminal::flush() {
  write_unsent();
  if (is_behind() || !waiting_) return;
  painted_ = std::exchange(waiting_, std::nullopt);
  unsent_ = painter_.paint(*painted_);
  write_unsent();
}

void Terminal::turn_page() {
  waiting_.reset();
  painted_.reset();
  shown_ = {{}, false};
}

std::vector<Key> Terminal::read_keys(Time now) {
  std::vector<Key> keys;
  for (Key& key : reader_.read(read_some(descriptor()), now)) {
    if (key.kind == Key::Kind::repaint) {
      repaint();
    } else if (key.kind != Key::Kind::click || aim(key, now)) {
      keys.push_back(std::move(key));
    }
  }
  return keys;
}

bool Terminal::has_vanished() const {
  pollfd hang_up{.fd = descriptor()};
  return ::poll(&hang_up, 1, 0) > 0;
}

void Terminal::suspend() {
  give_back();
  struct sigaction stop{};
  struct sigaction handler{};
  stop.sa_handler = SIG_DFL;
  ::sigaction(SIGTSTP, &stop, &handler);
  static_cast<void>(std::raise(SIGTSTP));
  ::sigaction(SIGTSTP, &handler, nullptr);
  take_over();
}

void Terminal::take_over() {
  ::tcgetattr(descriptor(), &modes_before_);
  termios modes = modes_before_;
  modes.c_lflag &= ~tcflag_t{ICANON | ECHO | IEXTEN};
  modes.c_iflag &= ~tcflag_t{ICRNL | IXON};  // A slip onto Ctrl-S must not freeze a game.
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  ::tcsetattr(descriptor(), TCSANOW, &modes);
  unsent_ += Painter::enter();
  repaint();
  write_unsent();
}

void Terminal::give_back() {
  constexpr int patience_ms = 2000;
  unsent_ += Painter::leave();
  pollfd room{.fd = descriptor(), .events = POLLOUT};
  while (is_behind() && ::poll(&room, 1, patience_ms) > 0 && room.revents == POLLOUT) {
    write_unsent();
  }
  ::tcflush(descriptor(), TCIFLUSH);  // What was typed for the game must not reach the shell.
  ::tcsetattr(descriptor(), TCSANOW, &modes_before_);
}

void Terminal::write_unsent() {
  const auto written = is_behind() ? ::write(descriptor(), unsent_.data(), unsent_.size()) : 0;
  if (written >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(written));
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();
  }
  if (painted_ && !is_behind()) shown_ = *std::exchange(painted_, std::nullopt);
}

/// Fills in what was clicked. False if that is nothing, or if this is the second half of a double
/// click whose first half has put something else under the pointer.
bool Terminal::aim(Key& click, Time now) const {
  // These outlast the object, since the first half may have started a match.
  static Key last_click;
  static Time last_click_time;

  click.clicked = shown_.target_at(click.at);
  const bool is_double = click.at == last_click.at && now - last_click_time < double_click_time;
  if (is_double && click.clicked != last_click.clicked) return false;
  last_click = click;
  last_click_time = now;
  return click.clicked != Target();
}

}  // namespace ttt::client::screen
