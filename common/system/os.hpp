// What the programs take from the operating system: descriptors, folders and chance.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ttt {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int descriptor) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) ::close(descriptor_);
  }

  int get() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }

 private:
  int descriptor_ = -1;
};

/// Both ends are closed in any program that this one starts.
struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

void make_non_blocking(const Descriptor& descriptor);

/// What one read gives: nothing at the end of input, on an error, or if it would have to wait.
std::string read_some(int descriptor);

/// Waits as long as it takes. False if a write fails; errno then says why.
bool write_whole(int descriptor, std::string_view text);

/// Waits until what was written is on the disk, so that a power cut cannot lose it. False if that
/// fails; errno then says why. What has no disk, such as a pipe or a terminal, is no failure.
[[nodiscard]] bool sync_file(const Descriptor& file);

/// The same for the name of a file that has been made, renamed or removed, which is part of its
/// folder. Throws std::filesystem::filesystem_error.
void sync_folder_of(const std::filesystem::path& path);

/// Claims a file until this descriptor closes, however its process ends. False if it is claimed.
/// The claim covers the first byte alone, so it leaves SQLite's own locks free.
bool try_lock(const Descriptor& file);

/// Puts /dev/null in place of any that is closed, or the next file opened would be taken for it.
void open_standard_streams();

/// Raises the soft limit on open descriptors as far as it goes, and returns it.
std::size_t raise_descriptor_limit();

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// $XDG_STATE_HOME/ttt, by default ~/.local/state/ttt. It may not exist yet.
std::filesystem::path state_folder();

/// Makes the folder and its parents, on the disk. Throws std::filesystem::filesystem_error.
void make_folder(const std::filesystem::path& folder);

/// The same, and those that are new are for the owner alone.
void make_private_folder(const std::filesystem::path& folder);

/// How this user starts the client: "ttt", or "./run" in a checkout.
std::string client_command();

/// 128 bits from the system's generator, as 32 hexadecimal digits.
std::string random_token();

}  // namespace ttt
