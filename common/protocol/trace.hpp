#pragma once

#include <string>
#include <string_view>

namespace ttt::protocol {

/// A line of the protocol, fit for a trace or an error message: with *** for each token, key and
/// hand-over code, and with no control characters. The line need not be valid JSON.
std::string redact(std::string_view line);

}  // namespace ttt::protocol
