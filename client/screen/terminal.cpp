#include "client/screen/terminal.hpp"

#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "common/system/os.hpp"

namespace ttt::client::screen {
namespace {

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
  shown_ = *std::exchange(waiting_, std::nullopt);
  unsent_ = painter_.paint(shown_);
  write_unsent();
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
  if (unsent_.empty()) return;
  const auto written = ::write(descriptor(), unsent_.data(), unsent_.size());
  if (written >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(written));
  } else if (errno != EAGAIN && errno != EINTR) {
    unsent_.clear();
  }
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
