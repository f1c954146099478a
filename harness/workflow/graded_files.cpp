#include "harness/workflow/graded_files.hpp"

#include "harness/digest/digest.hpp"
#include "harness/intake/tree.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/repair.hpp"
#include "harness/text/strings.hpp"
#include "harness/text/utf16.hpp"
#include "harness/workflow/requests.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

bool was_taken_so(const TakenFile& taken, const SubmittedFile& file) {
    if (taken.is_renamed) {
        return file.fate == SubmittedFile::Fate::renamed && file.name == visible_line(taken.name);
    }
    return file.fate == SubmittedFile::Fate::used;
}

// A file that cannot be read has failed its build already, and is nobody's copy.
std::string bare_text_of(const fs::path& file) {
    try {
        return bare_text(os::Contents::of(file).bytes());
    } catch (const std::system_error&) {
        return {};
    }
}

std::string digest_of(std::string_view text) {
    return Digest().add(text).finish();
}

std::vector<fs::path> files_at(const fs::path& path, const Suite& suite) {
    if (!fs::is_directory(path)) {
        return {path};
    }
    std::vector<fs::path> files;
    for (const Item& item : read_folder(path, suite.languages)) {
        if (item.kind == Item::Kind::file || item.kind == Item::Kind::link) {
            files.push_back(item.source);
        }
    }
    return files;
}

} // namespace

std::vector<const TakenFile*> files_of_all_readings(const Submission& submission) {
    std::vector<const TakenFile*> files;
    for (const Materials& materials : submission.programs) {
        for (const Reading& reading : materials.readings) {
            for (const TakenFile& taken : reading.files) {
                files.push_back(&taken);
            }
        }
    }
    return files;
}

std::vector<const TakenFile*> graded_files(const Submission& submission,
                                           std::span<const SubmittedFile> fates) {
    std::vector<const TakenFile*> files;
    std::set<std::size_t> seen;
    for (const TakenFile* taken : files_of_all_readings(submission)) {
        if (was_taken_so(*taken, fates[taken->index]) && seen.insert(taken->index).second) {
            files.push_back(taken);
        }
    }
    return files;
}

std::string cleaned_text(std::string_view bytes) {
    return repaired(utf16_order(bytes) ? Repair::encoding : Repair::bom, bytes);
}

std::string bare_text(std::string_view bytes) {
    std::string text = cleaned_text(bytes);
    std::erase_if(text, [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); });
    return text;
}

std::optional<fs::path> find_starter(const Suite& suite, const std::optional<std::string>& starter) {
    if (starter && !fs::exists(*starter)) {
        throw UsageError(fmt::format("--starter: there is no file or folder {}", quote(*starter)));
    }
    fs::path path = starter.value_or(suite.folder / "starter");
    if (!fs::exists(path)) {
        return std::nullopt;
    }
    return path;
}

std::set<std::string> starter_digests(const Suite& suite, const std::optional<std::string>& starter) {
    std::vector<fs::path> files;
    if (const std::optional<fs::path> path = find_starter(suite, starter)) {
        files = files_at(*path, suite);
    }
    for (const Program& program : suite.programs) {
        if (program.wanted.empty()) {
            continue;
        }
        for (const auto* placements : {&program.sources, &program.files}) {
            for (const Placement& file : *placements) {
                files.push_back(file.source);
            }
        }
    }
    std::set<std::string> digests;
    for (const fs::path& file : files) {
        if (fs::is_regular_file(file)) {
            digests.insert(digest_of(bare_text_of(file)));
        }
    }
    return digests;
}

void attach_bare_digests(std::span<const Submission> submissions, const std::set<std::string>& starter,
                         std::span<Evidence> evidence) {
    for (std::size_t index = 0; index < evidence.size(); ++index) {
        std::vector<SubmittedFile>& files = evidence[index].files;
        for (const TakenFile* taken : graded_files(submissions[index], files)) {
            const std::string text = bare_text_of(taken->source);
            std::string digest = digest_of(text);
            if (!text.empty() && !starter.contains(digest)) {
                files[taken->index].bare_digest = std::move(digest);
                files[taken->index].bare_size = text.size();
            }
        }
    }
}

} // namespace usbox
