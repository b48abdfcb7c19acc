#include "client/arena/encoding.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

#include "common/text/unicode.hpp"

namespace ttt::client {

std::string as_utf8(std::string_view bytes, const char* otherwise) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t size = is_ascii(rest.front()) ? 1 : first_character_size(rest);
    if (size == 0) return recoded(bytes, otherwise);
    rest.remove_prefix(size);
  }
  return std::string(bytes);
}

std::string recoded(std::string_view text, const char* from, const char* to) {
  iconv_t converter = ::iconv_open((std::string(to) + "//IGNORE").c_str(), from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::system_error(errno, std::generic_category(), std::string("Cannot read ") + from);
  }
  std::string input(text);
  std::string output(4 * input.size(), '\0');
  char* in = input.data();
  char* out = output.data();
  std::size_t in_left = input.size();
  std::size_t out_left = output.size();
  ::iconv(converter, &in, &in_left, &out, &out_left);
  ::iconv_close(converter);
  output.resize(output.size() - out_left);
  return output;
}

}  // namespace ttt::client
