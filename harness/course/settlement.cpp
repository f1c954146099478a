#include "harness/course/settlement.hpp"

#include "harness/os/file.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

TableFile TableFile::read(const std::string& file) {
    const os::Fd fd = os::try_open(AT_FDCWD, file, O_RDONLY | O_NONBLOCK);
    if (!fd) {
        throw InputError(fmt::format("{}: error: {}", visible_line(file), os::error_text(errno)));
    }
    const struct stat status = os::status_of(fd.get());
    if (!S_ISREG(status.st_mode) || std::cmp_greater(status.st_size, Table::max_size.count)) {
        throw InputError(fmt::format("{}: error: expected a CSV file of at most {}", visible_line(file),
                                     to_string(Table::max_size)));
    }
    return {.name = file, .bytes = os::read_all(fd)};
}

Settlement::Settlement(const Terms& terms, std::span<const Origin> submissions, std::string_view suite)
    : submissions_(submissions), holds_if_suspect_(terms.holds_if_suspect),
      rulings_{.due = terms.due, .late = terms.late} {
    if (terms.roster) {
        rulings_.roster = read_roster({terms.roster->name, terms.roster->bytes});
    }
    std::vector<std::string> known;
    std::vector<std::string> gradebook_ids;
    std::map<std::string, std::string> spellings;
    for (const Origin& submission : submissions) {
        if (const auto [other, is_new] = spellings.emplace(id_key(submission.id), submission.id); !is_new) {
            throw InputError(
                fmt::format("error: the submissions {} and {} could be one student's; rename or remove one",
                            other->second, submission.id));
        }
        known.push_back(submission.id);
        if (!rulings_.roster.contains(id_key(submission.id))) {
            gradebook_ids.push_back(submission.id);
        }
    }
    for (const auto& [key, line] : rulings_.roster) {
        known.insert(known.end(), {line.id, line.group});
        gradebook_ids.push_back(line.gradebook_id.empty() ? line.id : line.gradebook_id);
    }
    if (terms.gradebook) {
        gradebook_.emplace(Table(terms.gradebook->name, terms.gradebook->bytes), gradebook_ids,
                           terms.gradebook_column, suite);
        std::ranges::move(gradebook_->ids(), std::back_inserter(known));
        if (terms.gradebook_scale && !gradebook_->points_possible()) {
            gradebook_->refuse("does not say its points possible, so grades cannot be scaled to them");
        }
        rulings_.scale_to = terms.gradebook_scale ? gradebook_->points_possible() : std::nullopt;
    }
    if (terms.overrides) {
        rulings_.overrides = read_overrides({terms.overrides->name, terms.overrides->bytes}, known);
    }
}

void Settlement::check_points_possible(double max_score) const {
    const auto possible = gradebook_ ? gradebook_->points_possible() : std::nullopt;
    if (possible && !rulings_.scale_to && rounded(*possible) != max_score) {
        gradebook_->refuse(
            fmt::format("is out of {}, but the suite is out of {}; change one, or add --gradebook-scale",
                        rounded(*possible), max_score));
    }
}

std::optional<std::string> Settlement::settle(Report& report) const {
    if (holds_if_suspect_) {
        hold_if_suspect(report);
    }
    settle_grades(submissions_, rulings_, report);
    return gradebook_ ? std::optional(gradebook_->filled_in(report.sheets, report.notes)) : std::nullopt;
}

} // namespace usbox
