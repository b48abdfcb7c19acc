// Text that Windows programs saved in something other than UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace ttt::client {

/// The bytes as they are if they are UTF-8, and otherwise recoded from that encoding.
std::string as_utf8(std::string_view bytes, const char* otherwise);

/// The text in another encoding. Both are named as iconv names them. What is invalid in the one, or
/// missing from the other, is left out.
std::string recoded(std::string_view text, const char* from, const char* to = "UTF-8");

}  // namespace ttt::client
