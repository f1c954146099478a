#include "harness/intake/repairing.hpp"

#include <algorithm>

namespace usbox {
namespace {

// Each script is looked for in each file.
constexpr std::size_t most_files_to_search = 50;

// Whether the suite, or another of the files, runs it as ./NAME.
bool is_executed(const WorkFiles& work, const ProgramNeeds& needs, const std::string& name,
                 std::string_view bytes, const NamedFiles& files) {
    if (needs.executes(name)) {
        return true;
    }
    if (!repaired(Repair::bom, bytes.substr(0, 8)).starts_with("#!") || files.size() > most_files_to_search) {
        return false;
    }
    const auto runs_it = [&](const auto& item) {
        return item.first != name && work.mentions(*item.second, "./" + name);
    };
    return std::ranges::any_of(files, runs_it) || std::ranges::any_of(needs.built_with(), runs_it);
}

} // namespace

std::set<Repair> repairs_for(const WorkFiles& work, const ProgramNeeds& needs, const std::string& name,
                             const NamedFiles& files, Repairs which) {
    const WorkFile& file = *files.at(name);
    const os::Contents& contents = work.contents(file);
    const Language* language = work.language_of(name);
    std::set<Repair> repairs = language != nullptr ? language->repairs : std::set<Repair>();
    if (which == Repairs::all && (language != nullptr || work.is_header(name))) {
        repairs.insert({Repair::encoding, Repair::bom});
    }
    const bool is_run = is_executed(work, needs, name, contents.bytes(), files);
    const bool is_text = contents.bytes().find('\0') == std::string_view::npos;
    if ((is_run && is_text) || (which == Repairs::all && is_makefile(name))) {
        repairs.insert({Repair::bom, Repair::crlf});
    }
    std::erase_if(repairs, [&](Repair repair) { return !would_change(repair, contents.bytes()); });
    if (repairs.contains(Repair::encoding) && language != nullptr) {
        // What else it needs shows only once it is text.
        repairs.insert(language->repairs.begin(), language->repairs.end());
    }
    if (is_run && !work.is_executable(file)) {
        repairs.insert(Repair::execute_bit);
    }
    return repairs;
}

} // namespace usbox
