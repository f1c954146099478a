#include "harness/build/precompiler.hpp"

#include "harness/os/directory.hpp"

#include <algorithm>

#include <unistd.h>

namespace usbox {

void Precompiler::expect(std::span<const Recipe> recipes) {
    std::map<const Program*, std::vector<HeaderSet>> builds;
    for (const Recipe& recipe : recipes) {
        if (HeaderSet headers = leading_headers(recipe); !headers.empty()) {
            builds[recipe.program].push_back(std::move(headers));
        }
    }
    for (const auto& [program, sets] : builds) {
        for (HeaderSet& headers : worth_precompiling(sets)) {
            // A session may be run again on some of the same submissions.
            if (std::ranges::any_of(sets_, [&](const Set& set) {
                    return set.program == program && set.headers == headers;
                })) {
                continue;
            }
            if (!shared_folder_) {
                shared_folder_.emplace(host_.make_shared_folder());
            }
            sets_.push_back({.program = program,
                             .headers = std::move(headers),
                             .file = shared_folder_->path() / fmt::format("{}.h", sets_.size())});
        }
    }
}

std::optional<std::filesystem::path> Precompiler::shared_folder() const {
    return shared_folder_ ? std::optional(shared_folder_->path()) : std::nullopt;
}

std::optional<std::string> Precompiler::header_for(const Recipe& recipe, const Stage& stage, Worker& worker,
                                                   EventLog& log, const std::function<void()>& restore) {
    const HeaderSet own = sets_.empty() ? HeaderSet() : leading_headers(recipe);
    std::vector<Set*> usable;
    for (Set& set : sets_) {
        if (set.program == recipe.program && std::ranges::includes(own, set.headers)) {
            usable.push_back(&set);
        }
    }
    std::ranges::sort(usable, std::greater(), [](const Set* set) { return weight_of(set->headers); });
    std::unique_lock lock(mutex_);
    // A regrade of one submission is quicker without. Nobody waits for a set that another is making.
    if (Set* best = usable.empty() ? nullptr : usable.front();
        best != nullptr && best->state == State::unwanted) {
        best->state = State::wanted_once;
    } else if (best != nullptr && best->state == State::wanted_once) {
        best->state = State::claimed;
        lock.unlock();
        const bool made = make(*best, recipe, stage, worker, log);
        restore();
        lock.lock();
        best->state = made ? State::ready : State::claimed;
    }
    const auto ready = std::ranges::find(usable, State::ready, &Set::state);
    return ready != usable.end() ? std::optional((*ready)->file.native()) : std::nullopt;
}

// With the build's own command, and so its flags. The compiler looks for FILE.gch beside FILE.
bool Precompiler::make(const Set& set, const Recipe& recipe, const Stage& stage, Worker& worker,
                       EventLog& log) {
    std::string text;
    std::ranges::for_each(set.headers, [&](const std::string& name) { text += "#include <" + name + ">\n"; });
    try {
        os::copy_file(os::sealed_copy(text), AT_FDCWD, set.file);
        worker.prepare(stage, {}, build_limits);
        const Command command = worker.command(stage, *recipe.build, {}, {},
                                               {{Slot::sources, {"-c", "-x", "c++-header", set.file}}}, {});
        Execution execution(worker.host());
        EventLog own_log = log.labelled("standard headers");
        worker.execute(command, build_limits, {}, execution, own_log);
        const os::Fd product = os::open_regular_beneath(worker.box().scratch().work(), "main");
        if (!product || execution.outcome.cause || execution.outcome.exit != Exit(Exited{0})) {
            return false;
        }
        os::copy_file(product, AT_FDCWD, set.file.native() + ".gch");
        return true;
    } catch (const std::runtime_error&) {
        // They may be what filled the disk.
        ::unlink((set.file.native() + ".gch").c_str());
        return false;
    }
}

} // namespace usbox
