#include "harness/judge/fixed_files.hpp"

#include "harness/os/error.hpp"
#include "harness/text/clean_text.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace usbox {
namespace {

namespace fs = std::filesystem;

os::Fd open_original(const std::string& file) {
    return os::try_open(AT_FDCWD, file, O_RDONLY | O_NONBLOCK);
}

[[noreturn]] void throw_missing(const std::string& file) {
    throw std::system_error(ENOENT, std::generic_category(), "cannot read " + file);
}

// Calls `visit` with each list of the program's own files.
void for_each_list(auto& program, auto visit) {
    visit(program.sources);
    visit(program.files);
    for (auto& [language, files] : program.included) {
        visit(files);
    }
}

} // namespace

void FixedFiles::add(const Suite& suite) {
    for (const Program& program : suite.programs) {
        for_each_list(program, [&](std::span<const Placement> files) { copy_placed(files, InputForm::raw); });
    }
    for (const Entry& entry : suite.entries) {
        copy_placed(entry.files, entry.input_form);
    }
    for (const Test& test : suite.tests) {
        for (const std::string& file : data_files_of(suite, test)) {
            pack_file(file);
        }
        const Entry& entry = suite.entries[test.entry];
        for (const Source* prose : {&entry.description, &entry.hint}) {
            if (!std::holds_alternative<Template>(*prose)) {
                pack_file(file_of(*prose, test.data, bindings_for(suite.folder, test.data)));
            }
        }
        if (test.data) {
            copy_placed(test.data->files, entry.input_form);
        }
    }
    map_pack();
    // Most suites have no file to clean, and one look at the pack shows that.
    const bool wants_clean_forms =
        std::ranges::count(suite.entries, InputForm::clean, &Entry::input_form) > 0;
    if (wants_clean_forms && may_need_cleaning(packed_.bytes())) {
        for (const Test& test : suite.tests) {
            pack_clean_forms(suite, test);
        }
        map_pack();
    }
}

std::string_view FixedFiles::bytes_of(const std::string& file, InputForm form) const {
    const WideHash name = wide_hash(file);
    const Extents& extents = form == InputForm::clean && clean_.contains(name) ? clean_ : raw_;
    const auto found = extents.find(name);
    if (found == extents.end()) {
        throw_missing(file);
    }
    return packed_.bytes().substr(found->second.offset, found->second.size);
}

std::vector<Placement> FixedFiles::copies_of(std::vector<Placement> files, InputForm form) const {
    for (Placement& file : files) {
        if (file.kind != Placement::Kind::copy) {
            continue;
        }
        const auto copy = copies_.find({file.source, form});
        if (copy == copies_.end()) {
            throw_missing(file.source);
        }
        file.source = copy->second;
    }
    return files;
}

Program FixedFiles::copy_of(Program program) const {
    for_each_list(program, [&](std::vector<Placement>& files) { files = copies_of(files, InputForm::raw); });
    return program;
}

void FixedFiles::pack_file(const std::string& file) {
    const WideHash name = wide_hash(file);
    if (raw_.contains(name)) {
        return;
    }
    const os::Fd original = open_original(file);
    if (!original) {
        return;
    }
    constexpr std::size_t small = std::size_t{8} << 10;
    if (const std::string start = os::read_all(original, small); start.size() < small) {
        raw_[name] = pack_text(start);
        return;
    }
    write_pending();
    const std::uint64_t size = os::append_file(original, pack_, pack_name_);
    raw_[name] = {.offset = pack_size_, .size = size};
    pack_size_ += size;
}

FixedFiles::Extent FixedFiles::pack_text(std::string_view text) {
    constexpr std::size_t most_pending = std::size_t{256} << 10;
    const Extent extent{.offset = pack_size_, .size = text.size()};
    pending_ += text;
    pack_size_ += text.size();
    if (pending_.size() > most_pending) {
        write_pending();
    }
    return extent;
}

void FixedFiles::write_pending() {
    if (!pack_) {
        pack_name_ = folder() / "inputs";
        pack_ = os::open(pack_name_, O_RDWR | O_CREAT | O_EXCL, 0600);
    }
    os::write_all(pack_.get(), std::exchange(pending_, {}));
}

void FixedFiles::pack_clean_forms(const Suite& suite, const Test& test) {
    const Entry& entry = suite.entries[test.entry];
    if (entry.input_form == InputForm::raw) {
        return;
    }
    for (const std::string& file : data_files_of(suite, test)) {
        const WideHash name = wide_hash(file);
        if (clean_.contains(name) || !raw_.contains(name)) {
            continue;
        }
        if (const auto clean = clean_text(bytes_of(file, InputForm::raw))) {
            clean_[name] = pack_text(*clean);
        }
    }
    const Bindings bindings = bindings_for(suite.folder, test.data);
    for (const Step& step : entry.steps) {
        if (std::string input = file_of(step.input, test.data, bindings); clean_.contains(wide_hash(input))) {
            cleaned_.insert(std::move(input));
        }
    }
}

void FixedFiles::copy_placed(std::span<const Placement> files, InputForm form) {
    for (const Placement& file : files) {
        if (file.kind != Placement::Kind::copy || copies_.contains({file.source, form})) {
            continue;
        }
        const os::Fd original = open_original(file.source);
        if (!original) {
            continue;
        }
        const fs::path copy = folder() / std::to_string(copies_.size());
        os::copy_file(original, AT_FDCWD, copy);
        if (form == InputForm::clean) {
            if (const auto clean = clean_text(os::Contents::of(copy).bytes())) {
                os::replace_file(copy, *clean);
                cleaned_.insert(file.source);
            }
        }
        copies_[{file.source, form}] = copy;
    }
}

void FixedFiles::map_pack() {
    if (packed_.bytes().size() != pack_size_) {
        write_pending();
        packed_ = os::Contents(pack_);
    }
}

const fs::path& FixedFiles::folder() {
    if (folder_.empty()) {
        std::string name = parent_ / "fixed-XXXXXX";
        if (::mkdtemp(name.data()) == nullptr) {
            os::throw_errno("cannot copy the suite's files into", parent_.native());
        }
        folder_ = name;
    }
    return folder_;
}

SourceText::SourceText(const Source& source, const std::optional<Case>& data, const Bindings& bindings,
                       const FixedFiles& files, InputForm form) {
    if (const auto* text = std::get_if<Template>(&source)) {
        written_ = text->fill(bindings);
    } else if (data && data->texts && std::holds_alternative<CaseInput>(source)) {
        file_ = data->texts->input;
    } else if (data && data->texts && std::holds_alternative<CaseAnswer>(source)) {
        file_ = data->texts->answer;
    } else if (const std::string file = file_of(source, data, bindings); !file.empty()) {
        file_ = files.bytes_of(file, form);
    }
}

} // namespace usbox
