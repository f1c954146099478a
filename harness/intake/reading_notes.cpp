#include "harness/intake/reading_notes.hpp"

#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

std::string_view note_on(Repair repair) {
    switch (repair) {
    case Repair::encoding:
        return "converted {} to UTF-8";
    case Repair::bom:
        return "removed the byte order mark of {}";
    case Repair::crlf:
        return "gave {} Unix line ends";
    default:
        return "made {} executable";
    }
}

void take_files(const ReadingDraft& draft, Reading& reading) {
    std::set<const WorkFile*> asked;
    for (const auto& [name, file] : draft.match->files) {
        asked.insert(file);
    }
    for (const auto& [name, file] : draft.files) {
        const std::string& path = file->handed_in_as;
        TakenFile& taken =
            reading.files.emplace_back(TakenFile{.name = name,
                                                 .source = file->source,
                                                 .index = file->index,
                                                 .is_renamed = !("/" + path).ends_with("/" + name)});
        if (taken.is_renamed || (path != name && path != draft.match->root + name && asked.contains(file))) {
            add_note(reading, fmt::format("took {} as {}", path, name));
        } else if (!asked.contains(file)) {
            add_note(reading, fmt::format("also took {}", path));
        } else if (path != name) {
            add_note(reading, fmt::format("unwrapped the folder {}", draft.match->root));
        }
        if (const auto repairs = draft.repairs.find(file); repairs != draft.repairs.end()) {
            taken.repairs = repairs->second;
        }
        for (const Repair repair : taken.repairs) {
            add_note(reading, fmt::format(fmt::runtime(note_on(repair)), path));
        }
    }
}

} // namespace

Reading reading_from(const ReadingDraft& draft) {
    Reading reading{.entry_points = draft.entry_points.names,
                    .rivals = draft.entry_points.rivals,
                    .only_included = draft.only_included};
    take_files(draft, reading);
    for (const WorkFile* file : draft.match->replaced) {
        add_note(reading, fmt::format("used the instructor's file in place of {}", file->path));
    }
    for (const WorkFile* file : draft.match->prebuilt) {
        add_note(reading, fmt::format("ignored {}, which is already built", file->path));
    }
    return reading;
}

void add_note(Reading& reading, const std::string& text) {
    constexpr std::size_t most_notes = 20;
    const bool has_room = reading.findings.all().size() < most_notes;
    reading.findings.tell(Finding::Kind::files, has_room ? visible_line(text) : "and more");
}

} // namespace usbox
