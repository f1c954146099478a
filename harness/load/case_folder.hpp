#pragma once

#include "harness/load/files.hpp"

namespace usbox {

// Which of a case's files a test leaves it to the folder to name.
struct ImpliedFiles {
    bool input = false;
    bool answer = false;
    bool errors = false;
    bool exit_code = false;
};

// The case that the folder at `path` holds. Every expected file in it is kept from the programs, whether or
// not it is compared.
Case read_case_folder(Reader& reader, Files& files, const Node& origin, const std::string& path,
                      ImpliedFiles implied);

} // namespace usbox
