// The program is in the library, where a unity build has already read Asio's and spdlog's headers.
#include "server/program.hpp"

int main(int argc, char** argv) { return ttt::server::run_program({argv + 1, argv + argc}); }
