#include "harness/intake/mentions.hpp"

#include "harness/intake/program_needs.hpp"

namespace usbox {
namespace {

// Whether `user` names the folder that lies beside it and holds the file.
bool names_folder(const WorkFiles& work, const WorkFile& user, const WorkFile& file) {
    const std::string_view beside = folder_of(user.path);
    if (!file.path.starts_with(beside) || folder_of(file.path) == beside) {
        return false;
    }
    const std::string inner = file.path.substr(beside.size());
    const std::string folder = inner.substr(0, inner.find('/'));
    if (is_makefile(bare_name(user.path))) {
        return work.mentions_name(user, folder) || work.mentions_name(user, "-I" + folder);
    }
    return work.mentions_name(user, '"' + folder) || work.mentions_name(user, '\'' + folder);
}

} // namespace

bool names_file(const WorkFiles& work, const std::string& user_name, const WorkFile& user,
                const WorkFile& file) {
    const std::string name = bare_name(file.path);
    if (is_makefile(user_name)) {
        return work.mentions_name(user, name) || names_folder(work, user, file);
    }
    if (is_document(name)) {
        return false;
    }
    if (names_folder(work, user, file)) {
        return true;
    }
    const std::string stem(stem_of(name));
    // An import may be written in a way that the language's pattern does not find.
    const bool is_module = work.is_importable(name) && work.language_of(name) == work.language_of(user_name);
    const bool is_used_as_module = work.mentions(user, stem + ".") || work.mentions(user, stem + '"');
    if (is_module && folder_of(file.path) == folder_of(user.path) && is_used_as_module) {
        return work.mentions_name(user, stem);
    }
    return work.mentions_name(user, "./" + stem) || (name != stem && work.mentions_name(user, name));
}

} // namespace usbox
