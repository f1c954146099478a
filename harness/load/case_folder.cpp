#include "harness/load/case_folder.hpp"

#include "harness/load/case_roles.hpp"
#include "harness/os/directory.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

class FolderReader {
public:
    FolderReader(Reader& reader, Files& files, const Node& origin, fs::path folder)
        : reader_(reader), files_(files), origin_(origin), folder_(std::move(folder)) {
        for (const std::string& name : os::list_directory(folder_)) {
            if (gives_answer_away(role_in_case(name))) {
                files_.withhold(folder_ / name);
            }
            // What an editor or a file manager leaves, such as `._input.txt`, has no role.
            if (std::error_code gone; !name.starts_with('.') && !fs::is_directory(folder_ / name, gone)) {
                names_.push_back(name);
            }
        }
        std::ranges::sort(names_);
    }

    std::string input() {
        std::string file = only(CaseRole::input, "stdin");
        if (!file.empty()) {
            files_.require_input(origin_, file);
        }
        return file;
    }

    // `key` is that with which a test names the file itself.
    std::string expected(CaseRole role, std::string_view key) {
        std::string file = only(role, key);
        if (!file.empty()) {
            files_.require_answer(origin_, file);
        }
        return file;
    }

private:
    // Empty if no file has the role.
    std::string only(CaseRole role, std::string_view key) {
        const std::vector<std::string> found = names_with_role(names_, role);
        if (found.empty()) {
            return {};
        }
        if (found.size() > 1) {
            reader_.error(origin_,
                          fmt::format("both {} and {} could be the {} of the case {}; name one, as in "
                                      "{}: {{ file: \"${{case}}/{}\" }}",
                                      quote(found[0]), quote(found[1]), key,
                                      quote(folder_.lexically_proximate(reader_.folder()).native()), key,
                                      visible_line(found[0])));
        }
        return folder_ / found.front();
    }

    Reader& reader_;
    Files& files_;
    const Node& origin_;
    fs::path folder_;
    std::vector<std::string> names_; // Of its files.
};

} // namespace

Case read_case_folder(Reader& reader, Files& files, const Node& origin, const std::string& path,
                      ImpliedFiles implied) {
    FolderReader names(reader, files, origin, path);
    Case data;
    CaseFolder folder{.path = path};
    if (implied.input) {
        data.input = names.input();
    }
    if (implied.answer) {
        data.answer = names.expected(CaseRole::answer, "stdout");
    }
    if (implied.answer && data.answer.empty()) {
        data.answer = names.expected(CaseRole::output, "stdout");
    }
    if (implied.errors) {
        folder.errors = names.expected(CaseRole::errors, "stderr");
    }
    if (implied.exit_code) {
        folder.exit_code = names.expected(CaseRole::exit_code, "exit_code");
    }
    if (!folder.exit_code.empty()) {
        files.check_exit_code(origin, folder.exit_code);
    }
    data.folder = std::make_shared<const CaseFolder>(std::move(folder));
    return data;
}

} // namespace usbox
