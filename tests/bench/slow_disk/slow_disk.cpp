// Loaded into the server with LD_PRELOAD, this makes each sync take 10 ms longer, as on a hard
// disk.
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <thread>

namespace {

int sync_slowly(long call, int descriptor) {
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return static_cast<int>(::syscall(call, descriptor));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) { return sync_slowly(SYS_fsync, descriptor); }
extern "C" int fdatasync(int descriptor) { return sync_slowly(SYS_fdatasync, descriptor); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
