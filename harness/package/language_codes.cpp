#include "harness/package/language_codes.hpp"

#include <map>

namespace usbox {

std::string language_for(const std::string& code) {
    static const std::map<std::string, std::string> ours{{"python3", "python"},
                                                         {"python3numpy", "python"},
                                                         {"cgmp", "c"},
                                                         {"cppgmp", "cpp"},
                                                         {"bash", "shell"}};
    return ours.contains(code) ? ours.at(code) : code;
}

} // namespace usbox
