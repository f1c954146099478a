#include "reports/html/result_data.hpp"

#include "harness/text/strings.hpp"
#include "reports/html/failure_data.hpp"
#include "reports/html/sheet_data.hpp"
#include "reports/html/table_data.hpp"
#include "reports/review_items.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

constexpr std::size_t most_clusters = 30;
constexpr std::size_t most_tests_of_a_cluster = 20;
constexpr std::size_t least_summary_size = 24;
// The last result of a package's example sums up its promise, and is no case.
constexpr std::string_view promise_result = "promise";

std::string number_or_null(std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "null";
}

bool is_late(const Sheet& sheet) {
    return std::ranges::count(sheet.findings.all(), Finding::Kind::lateness, &Finding::kind) > 0;
}

// A relative path, which may hold any bytes, as a link.
std::string url_for(std::string_view path) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789/._-";
    std::string url;
    for (const char byte : path) {
        if (plain.find(ascii_lower(byte)) != std::string_view::npos) {
            url += byte;
        } else {
            url += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
        }
    }
    return url;
}

class Writer {
public:
    Writer(const Report& report, std::span<const std::string> feedback_pages)
        : report_(report), feedback_pages_(feedback_pages) {
        std::size_t summaries = 1;
        for (const Sheet& sheet : report.sheets) {
            summaries += static_cast<std::size_t>(std::ranges::count_if(sheet.tests, has_summary));
        }
        summary_size_ = std::max(budgets_.summaries / summaries, least_summary_size);
    }

    std::string write(std::span<const PassRate> rates) {
        std::vector<Cluster> clusters;
        if (report_.kind == Report::Kind::grade) {
            clusters = clusters_of(report_);
        }
        const std::size_t cluster_count = clusters.size();
        clusters.resize(std::min(cluster_count, most_clusters));
        for (const TestInfo& info : report_.test_info) {
            infos_.push_back(add_info(info));
        }
        failures_ = add_failures(report_, clusters, pool_, budgets_.failures);
        const std::vector<SheetRecords> records = add_sheets(report_, pool_, budgets_);

        std::string json = fmt::format(
            R"(<script id=data type="application/json">{{"kind":"{}","statuses":["{}"],"verdicts":["","{}"],)"
            R"("replay":{},"columns":[{}],"clusters":[{}],"clusterCount":{},"sheets":[)",
            name_of(report_.kind), fmt::join(names<Status>, "\",\""), fmt::join(names<Verdict>, "\",\""),
            pool_.add_name(report_.replay), columns_of(rates), clusters_json(clusters), cluster_count);
        for (std::size_t index = 0; index < records.size(); ++index) {
            add_sheet(index, records[index], json);
        }
        json += R"(],"tables":)" + table_data(report_, pool_);
        json += fmt::format(R"(,"isShortOf":{{"sources":{},"sheets":{},"tests":{},"failures":{}}},"pool":[)",
                            budgets_.sources.fell_short, budgets_.sheets.fell_short,
                            budgets_.tests.fell_short, budgets_.failures.fell_short);
        json.append(pool_.json()).append("]}</script>\n");
        return json;
    }

private:
    static bool has_summary(const TestResult& result) {
        return result.status != Status::passed || result.verdict != Verdict::ok || result.credit;
    }

    [[nodiscard]] bool is_case(std::string_view test) const {
        return report_.kind != Report::Kind::verify || test != promise_result;
    }

    // [description, hint, input]
    Pool::Number add_info(const TestInfo& info) {
        Budget& budget = budgets_.tests;
        return pool_.add_record(fmt::format("[{},{},{}]", pool_.add_text(info.description, budget),
                                            pool_.add_text(info.hint, budget),
                                            pool_.add_optional(info.input, budget)),
                                budget);
    }

    // [name, is suspect], ...
    std::string columns_of(std::span<const PassRate> rates) {
        std::vector<std::string> columns;
        for (const PassRate& rate : rates) {
            if (is_case(rate.test)) {
                const bool is_suspect = report_.kind == Report::Kind::grade && rate.is_suspect();
                columns.push_back(
                    fmt::format("[{},{}]", pool_.add_name(visible_line(rate.test)), is_suspect));
            }
        }
        return fmt::format("{}", fmt::join(columns, ","));
    }

    // [title, example's sheet, example's row, [sheet, ...], count of other tests, [[name, students], ...]],
    // ...
    std::string clusters_json(std::span<const Cluster> clusters) {
        std::vector<std::string> items;
        for (const Cluster& cluster : clusters) {
            const std::span<const Cluster::Test> tests = cluster.other_tests;
            std::vector<std::string> others;
            for (const Cluster::Test& test : tests.first(std::min(tests.size(), most_tests_of_a_cluster))) {
                others.push_back(
                    fmt::format("[{},{}]", pool_.add_name(visible_line(test.name)), test.students));
            }
            const auto row = cluster.example - report_.sheets[cluster.example_sheet].tests.data();
            items.push_back(fmt::format("[{},{},{},[{}],{},[{}]]", pool_.add_name(title_of(cluster)),
                                        cluster.example_sheet, row, fmt::join(cluster.sheets, ","),
                                        tests.size(), fmt::join(others, ",")));
        }
        return fmt::format("{}", fmt::join(items, ","));
    }

    Pool::Number summary_of(const TestResult& result) {
        const std::string whole = (has_summary(result) ? result.summary() : "") + remarks_on(result);
        const std::string_view line = trim(whole);
        const std::string_view start = start_within(line, summary_size_);
        return pool_.add_name(start.size() < line.size() ? std::string(start) + "..." : std::string(line));
    }

    // [name, status, verdict, wall, cpu, memory, allowance, points, summary, info], and for a failure also
    // its record and its option for a replay.
    void add_row(const TestResult& result, std::string& rows) {
        // Neighbours mostly have the same, and finding one in the pool costs more than the rest of a row.
        const Allowance& allowed = result.allowance;
        if (last_ == nullptr || last_->allowance != allowed) {
            Budget unlimited;
            allowance_ = pool_.add_record(fmt::format("[{},{},{}]", microseconds(allowed.wall),
                                                      microseconds(allowed.cpu), allowed.memory.count >> 10),
                                          unlimited);
        }
        if (last_ == nullptr || last_->points != result.points || last_->max_points != result.max_points ||
            last_->status != result.status || last_->deduction != result.deduction ||
            last_->counting != result.counting) {
            points_ = pool_.add_name(points_of(result));
        }
        last_ = &result;
        const std::string name = visible_line(result.name);
        fmt::format_to(std::back_inserter(rows), FMT_COMPILE("[{},{},{},{},{},{},{},{},{},{}"),
                       report_.kind == Report::Kind::run ? pool_.append_name(name) : pool_.add_name(name),
                       static_cast<int>(result.status),
                       result.verdict ? static_cast<int>(*result.verdict) + 1 : 0,
                       microseconds(result.usage.wall), microseconds(result.usage.cpu),
                       result.usage.memory.count >> 10, allowance_, points_, summary_of(result),
                       result.test < infos_.size() ? infos_[result.test] : Pool::nothing);
        if (const auto failure = failures_.find(&result); failure != failures_.end()) {
            rows += fmt::format(",{},{}", failure->second, pool_.add_name(test_option(result)));
        }
        rows += "]";
    }

    void add_sheet(std::size_t index, const SheetRecords& records, std::string& json) {
        const Sheet& sheet = report_.sheets[index];
        const Grade& grade = sheet.grade;
        const std::string feedback = index < feedback_pages_.size() ? url_for(feedback_pages_[index]) : "";
        json += fmt::format(R"({}{{"id":{},"label":{},"only":{},"feedback":{},"work":{},)",
                            index > 0 ? ",\n" : "", pool_.add_name(sheet.id), pool_.add_name(sheet.label()),
                            pool_.add_name(submission_option(sheet)), pool_.add_name(feedback),
                            sheet.shared_from.value_or(index));
        json += fmt::format(R"("score":{},"raw":{},"penalty":{},"most":{},"late":{},)",
                            number_or_null(grade.score), number_or_null(grade.raw_score), grade.penalty,
                            grade.max_score, is_late(sheet));
        json += fmt::format(R"("name":{},"group":{},"toMark":{},)", pool_.add_name(sheet.name),
                            pool_.add_name(sheet.group), awaits_only_marks(sheet));
        json += fmt::format(R"("findings":{},"review":{},"promise":{},"files":{},"builds":{},"rows":[)",
                            records.findings, records.review, records.promise, records.files, records.builds);
        for (const TestResult& result : sheet.tests) {
            if (sheet.shared_from || !is_case(result.name)) {
                continue;
            }
            if (json.back() != '[') {
                json += ',';
            }
            add_row(result, json);
        }
        json += "]}";
    }

    const Report& report_;
    std::span<const std::string> feedback_pages_;
    PageBudgets budgets_;
    Pool pool_;
    std::size_t summary_size_ = 0;
    std::vector<Pool::Number> infos_; // By the test's place.
    FailureRecords failures_;
    const TestResult* last_ = nullptr;
    Pool::Number allowance_ = Pool::nothing;
    Pool::Number points_ = Pool::nothing;
};

} // namespace

std::string result_data(const Report& report, std::span<const PassRate> rates,
                        std::span<const std::string> feedback_pages) {
    return Writer(report, feedback_pages).write(rates);
}

} // namespace usbox::html
