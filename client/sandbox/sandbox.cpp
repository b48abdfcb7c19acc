// Only the options of bubblewrap 0.8 are used, which is Debian 12's first.
#include "client/sandbox/sandbox.hpp"

#include <fnmatch.h>
#include <seccomp.h>
#include <sys/socket.h>

#include <cerrno>
#include <csignal>
#include <stdexcept>

#include "client/sandbox/files.hpp"
#include "common/text/sentences.hpp"

namespace ttt::client {
namespace {

namespace fs = std::filesystem;

using SandboxWords = std::vector<std::string>;

void append(SandboxWords& words, const SandboxWords& more) {
  words.insert(words.end(), more.begin(), more.end());
}

SandboxWords system_words() {
  const auto bwrap = find_program("bwrap", environment("PATH").value_or("") + ":/usr/bin");
  if (!bwrap) throw std::runtime_error("bwrap is not installed");
  SandboxWords words = split_at(
      "--unshare-all --unshare-user --disable-userns --cap-drop ALL --uid 1000 --gid 1000 "
      "--hostname sandbox --new-session --die-with-parent --seccomp 3",
      ' ');
  words.insert(words.begin(), *bwrap);
  // All that can be written is one file system, and so has one limit. That rules out --dev.
  append(words, {"--size",       std::to_string(Limits::disk_mb << 20U),
                 "--tmpfs",      "/",
                 "--dir",        "/tmp",
                 "--dir",        "/dev/shm",
                 "--dir",        Workspace::home,
                 "--proc",       "/proc",
                 "--remount-ro", "/proc",
                 "--symlink",    "/proc/self/fd",
                 "/dev/fd",      "--symlink",
                 "urandom",      "/dev/random"});
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/urandom"}) {
    append(words, {"--dev-bind", device, device});
  }
  for (int number = 0; const char* stream : {"/dev/stdin", "/dev/stdout", "/dev/stderr"}) {
    append(words, {"--symlink", "fd/" + std::to_string(number++), stream});
  }
  // The rest of /etc holds secrets, which a bot that root starts could read.
  const char* const needed =
      "/@(usr|?(s)bin|lib?(32|64)|etc/"
      "@(alternatives|ld.so.cache|java*|crypto-policies|mono|php|R))";
  for (const char* folder : {"/", "/etc"}) {
    for (const fs::path& path : entries_of(folder)) {
      if (::fnmatch(needed, path.c_str(), FNM_EXTMATCH) != 0) continue;
      append(words, is_symlink(path) ? SandboxWords{"--symlink", read_symlink(path), path}
                                     : SandboxWords{"--ro-bind", path, path});
    }
  }
  return words;
}

std::string make_filter() {
  const std::unique_ptr<void, void (*)(void*)> filter(::seccomp_init(SCMP_ACT_ALLOW),
                                                      ::seccomp_release);
  const auto answer = [&](int error, const char* call, std::optional<scmp_arg_cmp> when = {}) {
    if (::seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(error),
                                 ::seccomp_syscall_resolve_name(call), when ? 1 : 0,
                                 when ? &*when : nullptr) != 0) {
      throw std::runtime_error(std::string("libseccomp cannot filter ") + call);
    }
  };
  // The user's keys, the sandbox's first process, memory that no process is charged for, and ways
  // round this filter.
  for (const char* call : {"add_key", "keyctl", "request_key", "ptrace", "process_vm_writev",
                           "shmget", "msgget", "semget", "io_uring_setup"}) {
    answer(ENOSYS, call);
  }
  answer(ENETUNREACH, "socket", {{.arg = 0, .op = SCMP_CMP_NE, .datum_a = AF_UNIX}});
  // A stopped bot stays stopped: it can neither send SIGCONT, nor have a timer send it.
  answer(ENOSYS, "timer_create");
  const std::map<std::string, unsigned> argument_of_signal{
      {"kill", 1},   {"tkill", 1},           {"pidfd_send_signal", 1},
      {"tgkill", 2}, {"rt_sigqueueinfo", 1}, {"rt_tgsigqueueinfo", 2}};
  for (const auto& [call, argument] : argument_of_signal) {
    answer(0, call.c_str(), {{argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, SIGCONT}});
  }
  const Pipe exported;
  if (::seccomp_export_bpf(filter.get(), exported.writer.get()) != 0) {
    throw std::runtime_error("libseccomp cannot make a filter");
  }
  return read_some(exported.reader.get());
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name, const std::string& folders) {
  for (const fs::path folder : split_at(folders, ':')) {
    // A folder such as "." may be a student's.
    if (folder.is_absolute() && is_executable(folder / name)) return folder / name;
  }
  return std::nullopt;
}

SandboxWords sandbox_words(const Workspace& files) {
  static const SandboxWords system = system_words();
  SandboxWords words = system;
  SandboxWords last;
  std::map<fs::path, fs::path> made;
  for (const auto& [name, source] : files.mounts) {
    const std::string target = Workspace::home / name;
    fs::path shown = is_system_path(target) ? target : "";  // What is there so far.
    for (const auto& [around, its_source] : made) {         // The innermost comes last.
      if (!is_within(target, around)) continue;
      shown = its_source.empty() ? "" : its_source.native() + target.substr(around.native().size());
    }
    if (shown == source) continue;
    if (source.empty() && is_a_folder(shown)) {
      append(words, {"--tmpfs", target});
      append(last, {"--remount-ro", target});
    } else {
      append(words, {"--ro-bind-try", source.empty() ? "/dev/null" : source, target});
    }
    made[target] = source;
  }
  append(words, last);
  words.emplace_back("--");
  return words;
}

const std::string& system_call_filter() {
  static const std::string filter = make_filter();
  return filter;
}

}  // namespace ttt::client
