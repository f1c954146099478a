#pragma once

#include "harness/intake/work_files.hpp"

namespace usbox {

// Whether the text of `user`, which is taken as `user_name`, names or imports the file or its folder. Only a
// Makefile could need a document.
bool names_file(const WorkFiles& work, const std::string& user_name, const WorkFile& user,
                const WorkFile& file);

} // namespace usbox
