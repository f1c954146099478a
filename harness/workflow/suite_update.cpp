#include "harness/workflow/suite_update.hpp"

#include "harness/load/rewrite.hpp"
#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"
#include "harness/text/utf16.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

namespace usbox {
namespace {

using Refusals = std::map<Mark, std::string>;

std::set<Mark> texts_expected_by(const Entry& entry) {
    std::set<Mark> marks;
    const auto add = [&](const std::optional<TextExpectation>& expected) {
        if (expected && expected->written_at && std::holds_alternative<Template>(expected->whole.value())) {
            marks.insert(*expected->written_at);
        }
    };
    for (const Step& step : entry.steps) {
        add(step.expect.output);
        add(step.expect.errors);
        for (const auto& [name, expected] : step.expect.files) {
            add(expected);
        }
    }
    return marks;
}

// Of the whole suite, whatever is selected.
std::map<Mark, std::size_t> tests_by_text(const Suite& suite) {
    std::map<Mark, std::size_t> counts;
    for (const Entry& entry : suite.entries) {
        for (const Mark mark : texts_expected_by(entry)) {
            counts[mark] += entry.test_count;
        }
    }
    return counts;
}

// Returns why each change that was not made could not be.
Refusals write_changes(const Suite& suite, const std::map<Mark, TextChange>& changes,
                       const EventSink& events) {
    // Through any link, so that the link stays one.
    const std::filesystem::path file = std::filesystem::canonical(suite.file);
    const os::Contents old = os::Contents::of(file);
    if (utf16_order(old.bytes())) {
        throw std::runtime_error("the suite is saved as UTF-16; save it as UTF-8");
    }
    RewrittenSuite rewritten = rewrite_expected_texts(old.bytes(), changes);
    if (rewritten.refusals.size() < changes.size()) {
        os::replace_file(file, rewritten.bytes);
        events(ExpectedUpdated{.file = file.native(), .created = false});
    }
    return std::move(rewritten.refusals);
}

Refusals make_edits(const Suite& suite, const SuiteEdits& edits, const EventSink& events) {
    std::map<Mark, std::size_t> sharers = tests_by_text(suite);
    Refusals refusals;
    std::map<Mark, TextChange> changes;
    for (const auto& [mark, edit] : edits.all()) {
        if (edit.asked_for_by.empty()) {
            continue;
        }
        if (edit.is_disputed) {
            refusals.emplace(mark, "the tests that share it do not print the same");
        } else if (edit.heard_from.size() < sharers[mark]) {
            refusals.emplace(mark, "another test shares it, and did not run or did not pass");
        } else {
            changes.emplace(mark, TextChange{.old_text = edit.old_text, .new_text = edit.new_text});
        }
    }
    if (changes.empty()) {
        return refusals;
    }
    try {
        refusals.merge(write_changes(suite, changes, events));
    } catch (const std::runtime_error& error) {
        for (const auto& [mark, change] : changes) {
            refusals.emplace(mark, headline(error.what()));
        }
    }
    return refusals;
}

} // namespace

void update_suite_file(const Suite& suite, const SuiteEdits& edits, Evidence& evidence,
                       const EventSink& events) {
    std::map<std::size_t, std::string> failures; // By the test's place.
    for (const auto& [mark, reason] : make_edits(suite, edits, events)) {
        for (const std::size_t place : edits.all().at(mark).asked_for_by) {
            failures.emplace(place,
                             fmt::format("does not match the text on line {}, which was not updated: {}",
                                         mark.line + 1, reason));
        }
    }
    for (TestEvidence& result : evidence.tests) {
        if (const auto failure = failures.find(result.test);
            failure != failures.end() && result.status == Status::passed) {
            result.status = Status::failed;
            result.verdict = Verdict::wrong_answer;
            result.message = failure->second;
        }
    }
}

} // namespace usbox
