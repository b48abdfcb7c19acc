#pragma once

#include <string_view>
#include <vector>

#include "client/sandbox/files.hpp"
#include "common/protocol/class_work.hpp"

namespace ttt::client {

/// The places in a student's own files that a compiler's words or a crash's traceback name, with
/// the likeliest cause first. `files` are their names within the hand-in.
std::vector<protocol::work::ErrorPlace> error_places(std::string_view errors,
                                                     const FilePaths& files);

}  // namespace ttt::client
