// How long a class waits for its verdicts, and what that costs a person's game. The figures are the
// counters.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <future>
#include <memory>
#include <regex>
#include <stdexcept>
#include <thread>

#include "common/text/sentences.hpp"
#include "tests/bench/load.hpp"
#include "tests/support/loopback.hpp"
#include "tests/support/temp_folder.hpp"

namespace ttt::bench {
namespace {

using namespace std::chrono_literals;

/// The real `ttt class` on 127.0.0.1, with the system's Python.
class ClassProcess {
 public:
  explicit ClassProcess(std::string_view variant) : output_(start(variant), &::pclose) {
    const std::regex link(R"(127\.0\.0\.1:(\d+)(/c/\S+)\n)");
    std::string said;
    std::smatch parts;
    while (!std::regex_search(said, parts, link)) {
      const std::string more = read_some(::fileno(output_.get()));
      if (more.empty()) throw std::runtime_error("the class did not start");
      said += more;
    }
    pid_ = std::stoi(said);
    port_ = static_cast<std::uint16_t>(std::stoi(parts[1]));
    path_ = parts[2];
  }
  ~ClassProcess() { ::kill(pid_, SIGTERM); }
  ClassProcess(const ClassProcess&) = delete;
  ClassProcess& operator=(const ClassProcess&) = delete;

  std::uint16_t port() const { return port_; }

  /// Uploads a bot, and asks for its verdict as the page does. Gives whether it kept the rules.
  bool run(const std::string& name, const std::string& source) const {
    const std::string answer = ask("POST", "/bots?file=bot.py&name=" + name, source);
    const int id = std::stoi(answer.substr(answer.rfind(':') + 1));
    for (;; std::this_thread::sleep_for(250ms)) {
      const std::string verdict = ask("GET", fmt::format("/bots/{}", id));
      if (contains(verdict, R"("status":"done")")) return contains(verdict, R"("ok":true)");
    }
  }

 private:
  std::FILE* start(std::string_view variant) const {
    const std::string command = fmt::format(
        "echo $$; PATH=/usr/bin:/bin exec {} class {} --variant {} --bind 127.0.0.1 --port 0 "
        "</dev/null 2>&1",
        shell_word(TTT_BIN_DIR "/ttt"), shell_word(folder_.path().string()), variant);
    // NOLINTNEXTLINE(cert-env33-c, *-command-processor): it is quoted.
    std::FILE* output = ::popen(command.c_str(), "re");
    if (!output) throw std::runtime_error("cannot start a shell");
    return output;
  }

  std::string ask(std::string_view method, const std::string& path,
                  const std::string& body = "") const {
    const Descriptor socket = test::connect_to(port_);
    test::send_all(socket, fmt::format("{} {}{} HTTP/1.0\r\nAuthorization: Bearer {:032}\r\n"
                                       "Content-Length: {}\r\n\r\n{}",
                                       method, path_, path, 0, body.size(), body));
    std::string answer;
    for (std::string more; !(more = read_some(socket.get())).empty();) answer += more;
    if (!answer.starts_with("HTTP/1.1 20")) throw std::runtime_error("refused: " + answer);
    return answer;
  }

  test::TempFolder folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_;  ///< Closing it waits for the class.
  pid_t pid_ = 0;
  std::uint16_t port_ = 0;
  std::string path_;
};

std::string python_starter() { return test::read_file(TTT_SOURCE_DIR "/docs/examples/starter.py"); }

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// One student alone, and then thirty at once. The first of those sends an endless loop.
void class_verdicts(benchmark::State& state, std::string_view variant) {
  constexpr int students = 30;
  const ClassProcess lesson(variant);
  Load match(lesson.port(), 1);
  for ([[maybe_unused]] auto _ : state) {
    state.counters["move_p50_alone_us"] = percentile_us(match.play_for(1s, 10ms), 50);
    auto start = std::chrono::steady_clock::now();
    if (!lesson.run("Early", python_starter())) state.SkipWithError("the starter failed");
    state.counters["one_verdict_s"] = seconds_since(start);

    start = std::chrono::steady_clock::now();
    auto all_judged = std::async(std::launch::async, [&] {
      std::vector<std::future<bool>> runs;
      runs.reserve(students);
      for (int student = 0; student < students; ++student) {
        runs.push_back(std::async(std::launch::async, &ClassProcess::run, &lesson,
                                  std::to_string(student),
                                  student == 0 ? "while True: pass" : python_starter()));
      }
      const auto passed = std::ranges::count_if(runs, [](auto& run) { return run.get(); });
      return std::pair(seconds_since(start), passed);
    });
    RoundTrips moves;
    while (all_judged.wait_for(0s) != std::future_status::ready) {
      std::ranges::copy(match.play_for(1s, 10ms), std::back_inserter(moves));
    }
    const auto [seconds, passed] = all_judged.get();
    state.counters["thirty_verdicts_s"] = seconds;
    state.counters["passed"] = static_cast<double>(passed);
    state.counters["move_p50_us"] = percentile_us(moves, 50);
    state.counters["move_p99_us"] = percentile_us(moves, 99);
    state.counters["move_p50_beside_ladder_us"] = percentile_us(match.play_for(3s, 10ms), 50);
  }
}
BENCHMARK_CAPTURE(class_verdicts, classic, "classic")->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(class_verdicts, ultimate, "ultimate")->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ttt::bench
