#pragma once

#include "harness/model/result.hpp"

namespace usbox {

// One <testsuite> for each sheet. Long texts are cut so that the file stays under GitLab's 30 MB.
std::string junit_xml(std::span<const Report> reports);

} // namespace usbox
