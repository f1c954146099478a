#include "harness/course/grades.hpp"

#include "harness/model/exact.hpp"
#include "harness/model/overloaded.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usbox {
namespace {

std::string way_of_failing(const Subtotal& entry) {
    const TestResult& first = entry.results.front();
    const std::string_view errors = trim(first.errors);
    return fmt::format("{}: {}{}{}", name_of(first.verdict.value_or(Verdict::ok)), first.message,
                       errors.empty() ? "" : "; ", errors.substr(errors.rfind('\n') + 1));
}

std::string describe(std::chrono::seconds delay) {
    const auto minutes = std::chrono::ceil<std::chrono::minutes>(delay).count();
    constexpr long day = 24L * 60;
    return fmt::format("{}{}h {}m", minutes >= day ? fmt::format("{}d ", minutes / day) : "",
                       minutes % day / 60, minutes % 60);
}

class Grader {
public:
    Grader(std::span<const Origin> submissions, const Rulings& rulings, Report& report)
        : submissions_(submissions), rulings_(rulings), sheets_(report.sheets),
          max_score_(exact_sum(sheets_.front().tests, &TestResult::max_points)) {}

    void settle() {
        for (std::size_t index = 0; index < submissions_.size(); ++index) {
            places_[id_key(sheets_[index].id)] = index;
            explain_blank(sheets_[index]);
            scores_.push_back(own_score(index, sheets_[index].id, sheets_[index]));
        }
        std::map<std::string, std::vector<const RosterLine*>> groups;
        for (const auto& [key, line] : rulings_.roster) {
            if (!line.group.empty()) {
                groups[id_key(line.group)].push_back(&line);
            }
        }
        for (const auto& [group, members] : groups) {
            share(group, members);
        }
        for (const auto& [key, ruling] : rulings_.overrides) {
            if (ruling.score && (places_.contains(key) || !groups.contains(key))) {
                const std::size_t index = place_of(ruling.id);
                scores_[index] = overridden(ruling, sheets_[index]);
            }
        }
        for (std::size_t index = 0; index < sheets_.size(); ++index) {
            finish(sheets_[index], scores_[index]);
        }
    }

private:
    using Score = std::optional<Exact>;

    [[nodiscard]] const Override* override_for(std::string_view id) const {
        const auto found = rulings_.overrides.find(id_key(id));
        return found != rulings_.overrides.end() ? &found->second : nullptr;
    }

    std::size_t place_of(const std::string& id) {
        const auto [place, is_new] = places_.emplace(id_key(id), sheets_.size());
        if (is_new) {
            sheets_.push_back({.id = id, .grade = {.max_score = rounded(max_score_)}});
            scores_.emplace_back();
        }
        return place->second;
    }

    static void explain_blank(Sheet& sheet) {
        if (const auto error = std::ranges::find(sheet.tests, Status::error, &TestResult::status);
            error != sheet.tests.end()) {
            sheet.findings.hold(Finding::Kind::harness,
                                fmt::format("the harness could not judge {}", quote(error->name)));
        }
        if (!sheet.complete) {
            sheet.findings.hold(Finding::Kind::harness,
                                "the run stopped before all of its tests had finished");
        }
    }

    // The fraction of the score that lateness costs.
    Exact penalty_for(const Origin& submission, const Override* ruling, Sheet& sheet) const {
        const bool extended = ruling != nullptr && ruling->extension;
        if (!rulings_.due) {
            return {};
        }
        const LatePolicy policy = rulings_.late.value_or(LatePolicy{});
        long periods = 0;
        std::string note;
        if (submission.time) {
            const LocalTime due = !extended
                                      ? *rulings_.due
                                      : match(
                                            *ruling->extension, [](LocalTime time) { return time; },
                                            [&](std::chrono::seconds more) { return *rulings_.due + more; });
            if (const auto delay = *submission.time - due; delay > policy.grace) {
                periods =
                    policy.period ? (delay + *policy.period - std::chrono::seconds(1)) / *policy.period : 1;
                note = fmt::format("late by {}", describe(delay));
            }
        } else if (submission.marked_late && !extended) {
            periods = 1;
            note = policy.period ? "marked late, with no time, so counted as one period" : "marked late";
        }
        const Exact penalty = std::min<Exact>(exact(policy.penalty) * periods, exact(policy.at_most));
        if (periods > 0) {
            sheet.findings.note(Finding::Kind::lateness,
                                penalty > 0 ? fmt::format("{}: {}% off", note, rounded(penalty * 100))
                                            : note);
        }
        return penalty;
    }

    // The score of the work on sheet `index`, under the extension that `id` has. Fills in `sheet`.
    Score own_score(std::size_t index, std::string_view id, Sheet& sheet) const {
        const Exact share = penalty_for(submissions_[index], extension_for(id), sheet);
        if (sheets_[index].findings.holds_grade()) {
            return std::nullopt;
        }
        const Exact raw = exact_sum(sheets_[index].tests, &TestResult::points);
        sheet.grade.raw_score = rounded(raw);
        sheet.grade.penalty = rounded(raw * share);
        return raw - raw * share;
    }

    // A student's own, or else their group's.
    [[nodiscard]] const Override* extension_for(std::string_view id) const {
        const Override* own = override_for(id);
        const auto line = rulings_.roster.find(id_key(id));
        if ((own != nullptr && own->extension) || line == rulings_.roster.end() ||
            line->second.group.empty()) {
            return own;
        }
        return override_for(line->second.group);
    }

    static Exact overridden(const Override& ruling, Sheet& sheet) {
        sheet.findings.release();
        sheet.grade.penalty = 0;
        const std::string note = fmt::format("staff set the score to {}", rounded(*ruling.score));
        sheet.findings.note(Finding::Kind::ruling, note);
        return exact(*ruling.score);
    }

    // The submission that stands for a group, or nothing if that is for staff to say.
    std::optional<std::size_t> choose(std::vector<std::size_t> entries) const {
        const auto is_ruled = [&](std::size_t index) {
            const Override* ruling = override_for(sheets_[index].id);
            return ruling != nullptr && ruling->score;
        };
        if (std::ranges::count_if(entries, is_ruled) == 1) {
            return *std::ranges::find_if(entries, is_ruled);
        }
        if (std::ranges::all_of(entries,
                                [&](std::size_t index) { return submissions_[index].time.has_value(); })) {
            return std::ranges::max(entries, {}, [&](std::size_t index) { return submissions_[index].time; });
        }
        const bool agree = std::ranges::all_of(
            entries, [&](std::size_t index) { return scores_[index] == scores_[entries.front()]; });
        return agree ? std::optional(entries.front()) : std::nullopt;
    }

    void share(const std::string& group, const std::vector<const RosterLine*>& members) {
        std::set<std::size_t> entries;
        const auto consider = [&](const std::string& key) {
            if (const auto place = places_.find(key);
                place != places_.end() && place->second < submissions_.size()) {
                entries.insert(place->second);
            }
        };
        // The download may be named after the group, unless a student has that id.
        if (!rulings_.roster.contains(group)) {
            consider(group);
        }
        std::ranges::for_each(members, [&](const RosterLine* member) { consider(id_key(member->id)); });
        const Override* ruling = rulings_.roster.contains(group) ? nullptr : override_for(group);
        const auto chosen = entries.empty() ? std::nullopt : choose({entries.begin(), entries.end()});
        if ((ruling == nullptr || !ruling->score) && chosen) {
            ruling = override_for(sheets_[*chosen].id);
        }
        const bool is_ruled = ruling != nullptr && ruling->score;
        if (entries.empty() && !is_ruled) {
            return;
        }
        for (const RosterLine* member : members) {
            const std::size_t index = place_of(member->id);
            Sheet& sheet = sheets_[index];
            if (chosen && index != chosen) {
                sheet.shared_from = chosen;
                sheet.findings = {};
                sheet.findings.note(Finding::Kind::group,
                                    fmt::format("shares the grade of {}, in the group {}",
                                                sheets_[*chosen].id, member->group));
                for (const Finding& finding : sheets_[*chosen].findings.all()) {
                    if (finding.holds_grade) {
                        sheet.findings.add(finding);
                    }
                }
                const Override* own = override_for(member->id);
                scores_[index] = own_score(
                    *chosen, own != nullptr && own->extension ? member->id : sheets_[*chosen].id, sheet);
            } else if (!chosen) {
                sheet.findings.hold(
                    Finding::Kind::group,
                    fmt::format("members of the group {} handed in different work", member->group));
                scores_[index].reset();
            }
            if (is_ruled) {
                scores_[index] = overridden(*ruling, sheet);
            }
        }
    }

    void finish(Sheet& sheet, const Score& score) const {
        const auto line = rulings_.roster.find(id_key(sheet.id));
        const RosterLine known = line != rulings_.roster.end() ? line->second : RosterLine{};
        sheet.name = known.name.empty() ? sheet.name : known.name;
        sheet.gradebook_id = known.gradebook_id.empty() ? sheet.id : known.gradebook_id;
        if (const Override* ruling = override_for(sheet.id); ruling != nullptr && !ruling->note.empty()) {
            sheet.findings.note(Finding::Kind::ruling, ruling->note);
        }
        sheet.grade.score = sheet.grade.scaled_score = score ? std::optional(rounded(*score)) : std::nullopt;
        if (score && rulings_.scale_to && max_score_ > 0) {
            sheet.grade.scaled_score = rounded(*score * exact(*rulings_.scale_to) / max_score_);
        }
    }

    std::span<const Origin> submissions_;
    const Rulings& rulings_;
    std::vector<Sheet>& sheets_;
    Exact max_score_;
    std::map<std::string, std::size_t> places_;
    std::vector<Score> scores_;
};

} // namespace

void hold_if_suspect(Report& report) {
    struct Tally {
        bool anyone_passed = false;
        std::map<std::string, std::size_t> ran;
        std::map<std::string, std::size_t> unbuilt;
    };
    std::map<std::size_t, Tally> tallies;
    for (const Sheet& sheet : report.sheets) {
        for (const Subtotal& entry : subtotals(sheet)) {
            const TestResult& first = entry.results.front();
            Tally& tally = tallies[first.entry];
            tally.anyone_passed = tally.anyone_passed ||
                                  std::ranges::count(entry.results, Status::passed, &TestResult::status) > 0;
            if (first.status == Status::failed) {
                ++(first.verdict == Verdict::build_error ? tally.unbuilt : tally.ran)[way_of_failing(entry)];
            }
        }
    }
    for (const auto& [entry, tally] : tallies) {
        // Some students' code does not build, whatever is wrong with the entry.
        const auto& ways = tally.ran.empty() ? tally.unbuilt : tally.ran;
        const auto usual = std::ranges::max_element(ways, {}, [](const auto& way) { return way.second; });
        std::size_t total = 0;
        std::ranges::for_each(ways, [&](const auto& way) { total += way.second; });
        if (!tally.anyone_passed && usual != ways.end() && usual->second >= 2 && 2 * usual->second > total) {
            const std::string name = quote(report.entries[entry]);
            report.notes.push_back(fmt::format("nobody passes {}, and {} of {} fail it in the same way ({}); "
                                               "mend the suite, add a reference, "
                                               "or accept this with --trust-suite",
                                               name, usual->second, total, usual->first));
            for (Sheet& sheet : report.sheets) {
                sheet.findings.hold(
                    Finding::Kind::suite,
                    fmt::format("the whole class fails {}, so the suite may be at fault", name));
            }
        }
    }
}

void settle_grades(std::span<const Origin> submissions, const Rulings& rulings, Report& report) {
    Grader(submissions, rulings, report).settle();
    const auto is_timed = [](const Origin& submission) { return submission.time || submission.marked_late; };
    if (rulings.late && std::ranges::none_of(submissions, is_timed)) {
        report.notes.emplace_back("no submission has a time or a late mark, so nobody was penalised");
    }
}

} // namespace usbox
