#include "harness/package/names.hpp"

#include "harness/os/directory.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

namespace fs = std::filesystem;

bool may_be_in_a_name(char character) {
    const char lower = ascii_lower(character);
    const bool is_alphanumeric = (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9');
    return is_alphanumeric || character == '_' || character == '.' || character == '-';
}

struct Contents {
    std::vector<fs::path> files;
    std::vector<fs::path> ignored; // Without what is beneath them.
};

Contents contents_of(const fs::path& folder) {
    Contents contents;
    for (fs::recursive_directory_iterator entry(folder); entry != fs::recursive_directory_iterator();
         ++entry) {
        if (!is_package_name(entry->path().filename().native())) {
            entry.disable_recursion_pending();
            contents.ignored.push_back(entry->path());
        } else if (entry->is_regular_file()) {
            contents.files.push_back(entry->path());
        }
    }
    std::ranges::sort(contents.files);
    std::ranges::sort(contents.ignored);
    return contents;
}

} // namespace

bool is_package_name(std::string_view name) {
    // The format's own table of languages has this extension.
    constexpr std::string_view cpp_extension = ".c++";
    if (name.ends_with(cpp_extension)) {
        name.remove_suffix(cpp_extension.size());
    }
    const bool starts_well = !name.empty() && name.front() != '.' && name.front() != '-';
    return starts_well && std::ranges::all_of(name, may_be_in_a_name);
}

std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names = os::list_directory(folder);
    std::erase_if(names, [](const std::string& name) { return !is_package_name(name); });
    std::ranges::sort(names);
    return names;
}

std::vector<Placement> files_of(const fs::path& path) {
    if (!fs::is_directory(path)) {
        return {{.name = path.filename(), .source = path}};
    }
    const Contents contents = contents_of(path);
    std::vector<Placement> files;
    files.reserve(contents.files.size());
    for (const fs::path& file : contents.files) {
        files.push_back({.name = file.lexically_relative(path), .source = file});
    }
    return files;
}

std::vector<std::string> misnamed_in(const fs::path& package) {
    std::vector<std::string> paths;
    for (const char* folder : {"data", "include", "output_validator", "output_validators", "submissions"}) {
        if (!fs::is_directory(package / folder)) {
            continue;
        }
        const Contents contents = contents_of(package / folder);
        for (const fs::path& path : contents.ignored) {
            if (!path.filename().native().starts_with('.')) {
                paths.push_back(quote(path.lexically_relative(package).native()));
            }
        }
    }
    return paths;
}

} // namespace usbox
