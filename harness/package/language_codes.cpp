#include "harness/package/language_codes.hpp"

#include <algorithm>

namespace usbox {

std::string language_for(std::span<const Language> languages, const std::string& code) {
    for (const Language& language : languages) {
        if (std::ranges::count(language.package_codes, code) > 0) {
            return language.name;
        }
    }
    return code;
}

} // namespace usbox
