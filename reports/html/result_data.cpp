#include "reports/html/result_data.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/parts.hpp"
#include "reports/wording.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

// With some 40 bytes for each result, these keep 1,000 students on 50 tests under 10 MB.
constexpr std::size_t card_budget = 3'500'000;
constexpr std::size_t sheet_budget = 1'000'000;
constexpr std::size_t message_budget = 1'500'000;
constexpr std::size_t stream_size = 2000;

// Markup that the script finds by number. 0 is none.
class Pool {
public:
    // For what is known to occur once.
    std::size_t append(std::string_view markup) {
        text_.append(markup);
        return ++count_;
    }
    // 0 if it is new, and the pool has already grown to `budget`.
    std::size_t add(const std::string& markup, std::size_t budget = SIZE_MAX) {
        if (const auto known = numbers_.find(markup); known != numbers_.end()) {
            return known->second;
        }
        return text_.size() < budget ? numbers_[markup] = append(markup) : 0;
    }
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t count_ = 0;
    std::unordered_map<std::string, std::size_t> numbers_;
};

std::int64_t microseconds(Duration time) {
    return std::chrono::round<std::chrono::microseconds>(time).count();
}

class Writer {
public:
    Writer(const Report& report, std::span<const PassRate> rates) : report_(report), rates_(rates) {
        const std::size_t failures = report.count(Status::failed) + report.count(Status::error);
        message_size_ = std::max<std::size_t>(message_budget / std::max<std::size_t>(failures, 1), 24);
    }

    std::string write() {
        // Before any result's, so that a sheet is not left without its notes.
        std::vector<std::size_t> prefaces(report_.sheets.size());
        std::ranges::transform(report_.sheets, prefaces.begin(),
                               [&](const Sheet& sheet) { return preface_of(sheet); });
        std::vector<std::string> columns(rates_.size());
        std::ranges::transform(rates_, columns.begin(), [&](const PassRate& rate) {
            return fmt::format("[{},{}]", text(visible_line(rate.test)), rate.is_suspect());
        });
        std::string sheets;
        for (std::size_t index = 0; index < prefaces.size(); ++index) {
            add_sheet(index, prefaces[index], sheets);
        }
        const std::size_t replay = text(report_.replay);
        return fmt::format(R"(<template id=texts>{}</template>
<template id=cards>{}</template>
<script id=data type="application/json">{{"statuses":["{}"],"verdicts":["","{}"],"replay":{},"columns":[{}],
"allowances":[null{}],"sheets":[{}]}}</script>
)",
                           texts_.text(), cards_.text(), fmt::join(names<Status>, "\",\""),
                           fmt::join(names<Verdict>, "\",\""), replay, fmt::join(columns, ","),
                           allowances_.text(), sheets);
    }

private:
    // The texts are lines of one element, so the script gets nothing but numbers in its own syntax.
    std::size_t text(std::string_view line) { return line.empty() ? 0 : texts_.add("\n" + escaped(line)); }

    std::size_t pooled_card(const std::string& markup, std::size_t budget) {
        return markup.empty() ? 0 : cards_.add("<div>" + markup + "</div>", budget);
    }

    std::size_t preface_of(const Sheet& sheet) {
        std::string markup;
        for (const std::string& finding : sheet.findings.texts()) {
            markup += element("p", "class=hint", finding);
        }
        for (const BuildResult& build : report_.work_of(sheet).builds) {
            if (const std::string log = build.log.empty() ? build.message : excerpt(build.log, stream_size);
                !log.empty()) {
                markup += fmt::format("<details><summary>build of {}: {}</summary>{}</details>",
                                      escaped(visible_line(build.program)), name_of(build.verdict),
                                      element("pre", "", log));
            }
        }
        return pooled_card(markup, sheet_budget);
    }

    std::size_t message_of(const TestResult& result) {
        std::string line = result.status == Status::passed && !result.credit ? "" : result.summary();
        line += remarks_on(result);
        for (std::size_t size = message_size_; escaped(line).size() > message_size_; size = size * 3 / 4) {
            line = line.substr(0, character_start(line, size)) + "...";
        }
        return text(trim(line));
    }

    // Neighbours mostly have the same, and finding one in a pool costs more than the rest of a row.
    void add_row(const TestResult& result, std::string& rows) {
        const Allowance& allowed = result.allowance;
        if (last_ == nullptr || last_->allowance != allowed) {
            allowance_ = allowances_.add(fmt::format(",[{},{},{}]", microseconds(allowed.wall),
                                                     microseconds(allowed.cpu), allowed.memory.count >> 10));
        }
        if (last_ == nullptr || last_->points != result.points || last_->max_points != result.max_points ||
            last_->status != result.status) {
            points_ = text(points_of(result));
        }
        last_ = &result;
        const std::string name = visible_line(result.name);
        fmt::format_to(std::back_inserter(rows), FMT_COMPILE("[{},{},{},{},{},{},{},{},{}"),
                       rates_.empty() ? texts_.append("\n" + escaped(name)) : text(name),
                       static_cast<int>(result.status),
                       result.verdict ? static_cast<int>(*result.verdict) + 1 : 0,
                       microseconds(result.usage.wall), microseconds(result.usage.cpu),
                       result.usage.memory.count >> 10, allowance_, points_, message_of(result));
        if (result.went_wrong()) {
            rows += fmt::format(",{},{}", pooled_card(card(result, stream_size), sheet_budget + card_budget),
                                text(test_option(result)));
        }
        rows += "]";
    }

    void add_sheet(std::size_t index, std::size_t preface, std::string& sheets) {
        const Sheet& sheet = report_.sheets[index];
        sheets +=
            fmt::format(R"({}{{"label":{},"only":{},"score":{},"most":{},"preface":{},"work":{},"rows":[)",
                        index > 0 ? ",\n" : "", text(sheet.label()), text(submission_option(sheet)),
                        sheet.grade.score ? fmt::format("{}", *sheet.grade.score) : "null",
                        sheet.grade.max_score, preface, sheet.shared_from.value_or(index));
        for (const TestResult& result : sheet.tests) {
            sheets += sheets.back() == '[' ? "" : ",";
            add_row(result, sheets);
        }
        sheets += "]}";
    }

    const Report& report_;
    std::span<const PassRate> rates_;
    std::size_t message_size_ = 0;
    Pool texts_;
    Pool cards_;
    Pool allowances_;
    const TestResult* last_ = nullptr;
    std::size_t allowance_ = 0;
    std::size_t points_ = 0;
};

} // namespace

std::string result_data(const Report& report, std::span<const PassRate> rates) {
    return Writer(report, rates).write();
}

} // namespace usbox::html
