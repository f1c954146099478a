#include "reports/html/failure_data.hpp"

#include "harness/text/strings.hpp"
#include "reports/failure_cause.hpp"
#include "reports/html/parts.hpp"
#include "reports/review_items.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

constexpr std::size_t stream_size = 2000;

class FailureWriter {
public:
    FailureWriter(Pool& pool, Budget& budget) : pool_(pool), budget_(budget) {}

    // [message, hint, mistake, question, diff, details, judge's message, output, errors]
    // The diff is markup.
    Pool::Number failure(const Sheet& sheet, const TestResult& result) {
        const Explanation& why = result.why();
        const std::array parts{stream(result.message),
                               text(why.hint),
                               mistake(sheet, result),
                               question(why.question),
                               text(why.diff ? side_by_side(*why.diff) : ""),
                               text(shortened(result.details, 2 * stream_size)),
                               stream(result.staff_message),
                               stream(result.output),
                               stream(result.errors)};
        return record(fmt::format("[{}]", fmt::join(parts, ",")));
    }

private:
    // [text, file's name, file's place in Sheet::files or null, line]
    Pool::Number mistake(const Sheet& sheet, const TestResult& result) {
        const Mistake* found = mistake_of(sheet, result);
        if (found == nullptr) {
            return Pool::nothing;
        }
        const SourceLine place = found->place.value_or(SourceLine{});
        const std::optional<std::size_t> file = file_graded_as(sheet.files, place.file);
        return record(fmt::format("[{},{},{},{}]", text(found->text), text(place.file),
                                  file ? std::to_string(*file) : "null", place.line));
    }

    // [command, input, expected]
    Pool::Number question(const std::optional<Question>& asked) {
        if (!asked) {
            return Pool::nothing;
        }
        return record(fmt::format("[{},{},{}]", text(asked->command),
                                  pool_.add_optional(asked->input, budget_),
                                  pool_.add_optional(asked->expected, budget_)));
    }

    Pool::Number stream(std::string_view printed) { return text(shortened(printed, stream_size)); }
    Pool::Number text(std::string_view words) { return pool_.add_text(words, budget_); }
    Pool::Number record(std::string json) { return pool_.add_record(std::move(json), budget_); }

    Pool& pool_;
    Budget& budget_;
};

struct Turn {
    std::size_t round = 0;
    const Sheet* sheet = nullptr;
    const TestResult* result = nullptr;
};

std::vector<Turn> turns_of(const Report& report) {
    std::vector<Turn> turns;
    for (const Sheet& sheet : report.sheets) {
        std::size_t round = 0;
        for (const TestResult& result : sheet.tests) {
            // A package's example passes a case by failing it as promised.
            const bool is_caught = sheet.promise && result.verdict && result.verdict != Verdict::ok;
            if ((result.went_wrong() || is_caught) && !sheet.shared_from) {
                turns.push_back({.round = round++, .sheet = &sheet, .result = &result});
            }
        }
    }
    std::ranges::sort(turns, {}, [](const Turn& turn) { return std::pair(turn.round, turn.sheet); });
    return turns;
}

} // namespace

FailureRecords add_failures(const Report& report, std::span<const Cluster> clusters, Pool& pool,
                            Budget& budget) {
    FailureWriter writer(pool, budget);
    FailureRecords records;
    for (const Cluster& cluster : clusters) {
        records[cluster.example] = writer.failure(report.sheets[cluster.example_sheet], *cluster.example);
    }
    for (const Turn& turn : turns_of(report)) {
        if (!records.contains(turn.result)) {
            records[turn.result] = writer.failure(*turn.sheet, *turn.result);
        }
    }
    return records;
}

} // namespace usbox::html
