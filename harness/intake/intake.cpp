#include "harness/intake/intake.hpp"

#include "harness/intake/layouts.hpp"
#include "harness/intake/matching.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using Kind = Item::Kind;

std::string_view top_of(std::string_view path) {
    return path.substr(0, path.find('/'));
}

// Says whose each path of one download is.
class Sorter {
public:
    Sorter(const Suite& suite, std::span<const Item> items, std::string_view download) : suite_(suite) {
        while (true) {
            const Contents contents = contents_of(items);
            if (choose_layout(contents.paths) || !is_wrapped(contents, download)) {
                break;
            }
            wrapper_ += std::string(top_of(contents.paths.front())) + "/";
        }
        if (layout_ == nullptr) {
            find_plain_owners(items);
        }
    }

    [[nodiscard]] const Layout* layout() const { return layout_; }

    // Not worth a word: the LMS's own, or the litter of whoever packed the download.
    [[nodiscard]] bool is_packaging(const Item& item) const {
        const std::string_view path = inner(item);
        return !item.path.starts_with(wrapper_) || path.empty() || !litter_in(top_of(path)).empty() ||
               (layout_ != nullptr && path == layout_->index);
    }

    [[nodiscard]] std::optional<Claim> claim(const Item& item) const {
        if (is_packaging(item)) {
            return std::nullopt;
        }
        if (layout_ != nullptr) {
            return claim_by(*layout_, inner(item));
        }
        Claim claim = plain_claim(inner(item), item.kind == Kind::folder);
        return owners_.contains(claim.id) ? std::optional(std::move(claim)) : std::nullopt;
    }

private:
    struct Contents {
        std::vector<std::string_view> paths;
        std::set<std::string_view> tops;
    };

    [[nodiscard]] std::string_view inner(const Item& item) const {
        return std::string_view(item.path).substr(std::min(wrapper_.size(), item.path.size()));
    }

    [[nodiscard]] Contents contents_of(std::span<const Item> items) const {
        Contents contents;
        for (const Item& item : items) {
            if (!is_packaging(item)) {
                contents.paths.push_back(inner(item));
                contents.tops.insert(top_of(inner(item)));
            }
        }
        return contents;
    }

    // The first that explains half of the names at the top.
    bool choose_layout(const std::vector<std::string_view>& paths) {
        std::map<std::string_view, std::string_view> samples;
        for (const std::string_view path : paths) {
            samples.emplace(top_of(path), path);
        }
        for (const Layout& layout : lms_layouts()) {
            const auto explained = std::ranges::count_if(
                samples, [&](const auto& sample) { return claim_by(layout, sample.second).has_value(); });
            if (explained > 0 &&
                2 * explained >= std::ssize(samples) - (samples.contains(layout.index) ? 1 : 0)) {
                layout_ = &layout;
                return true;
            }
        }
        return false;
    }

    // Whether the only folder holds a class, and not the work of a class of one.
    [[nodiscard]] bool is_wrapped(const Contents& contents, std::string_view download) const {
        if (contents.tops.size() != 1) {
            return false;
        }
        const std::string_view top = *contents.tops.begin();
        std::set<std::string_view> workers;
        bool has_folders = false;
        for (std::string_view path : contents.paths) {
            path.remove_prefix(std::min(top.size() + 1, path.size()));
            if (std::ranges::any_of(lms_layouts(), [&](const Layout& layout) {
                    return claim_by(layout, path).has_value();
                })) {
                return true;
            }
            if (is_wanted_by_name(path) && path == top_of(path)) {
                return false;
            }
            if (could_be_work(suite_, path)) {
                workers.insert(top_of(path));
                has_folders = has_folders || path != top_of(path);
            }
        }
        return workers.size() > 1 || (workers.size() == 1 && has_folders && top == download);
    }

    [[nodiscard]] bool is_wanted_by_name(std::string_view name) const {
        return std::ranges::any_of(suite_.programs, [&](const Program& program) {
            return std::ranges::count(program.wanted.required, name) +
                       std::ranges::count(program.wanted.one_of, name) >
                   0;
        });
    }

    // A loose file is a student's only if it could be work, and is not simply called what every student's is.
    void find_plain_owners(std::span<const Item> items) {
        for (const Item& item : items) {
            const std::string_view path = inner(item);
            const bool loose = item.kind != Kind::folder && path == top_of(path);
            if (!is_packaging(item) && !path.starts_with('/') && !path.starts_with('.') &&
                top_of(path) != "usbox-out" &&
                (!loose || item.kind == Kind::link ||
                 (could_be_work(suite_, path) && !is_wanted_by_name(path)))) {
                owners_.insert(plain_claim(path, item.kind == Kind::folder).id);
            }
        }
    }

    const Suite& suite_;
    std::string wrapper_;
    const Layout* layout_ = nullptr;
    std::set<std::string> owners_;
};

struct Delivery {
    Claim claim;
    Item item;
};

// Blackboard's receipts name the user. Without one, the title is what all the ids begin with.
void remove_title(std::vector<Delivery>& deliveries) {
    static const Pattern user(R"(Name: .*\(([^()]+)\)\s*$)");
    static const Pattern person(R"(Name: (.*) \([^()]+\)\s*$)");
    std::string common = deliveries.front().claim.id;
    std::optional<std::size_t> title_size;
    std::map<std::string, std::string> names;
    for (const auto& [claim, item] : deliveries) {
        common.erase(std::ranges::mismatch(common, claim.id).in1, common.end());
        const std::string receipt =
            claim.file.empty() && item.kind == Kind::file ? os::try_read(item.source).value_or("") : "";
        if (const auto name = user.capture(receipt); name && claim.id.ends_with("_" + *name)) {
            title_size = claim.id.size() - name->size();
            names[claim.id] = person.capture(receipt).value_or("");
        }
    }
    const std::size_t size = std::min(title_size.value_or(common.size()), common.rfind('_') + 1);
    for (auto& [claim, item] : deliveries) {
        claim.name = names[claim.id];
        claim.id.erase(0, size);
    }
}

Parcel take_latest(std::vector<Delivery> deliveries, const Quota& quota) {
    const Claim latest =
        std::ranges::max(deliveries, {}, [](const Delivery& delivery) { return delivery.claim.time; }).claim;
    Parcel parcel{.submission = {.role = Submission::Role::student,
                                 .origin = {.id = visible_line(latest.id),
                                            .name = visible_line(latest.name),
                                            .time = latest.time}},
                  .quota = quota};
    std::set<std::string> attempts;
    bool dated = true;
    for (auto& [claim, item] : deliveries) {
        attempts.insert(claim.attempt);
        dated = dated && claim.time;
        parcel.submission.origin.marked_late = parcel.submission.origin.marked_late || claim.late;
        if (claim.attempt != latest.attempt) {
            item.path = claim.file;
            parcel.superseded.push_back(std::move(item));
        } else if (!claim.file.empty()) {
            // A hard link names its target from the top of the download.
            const std::string prefix =
                item.path.substr(0, item.path.size() - std::min(item.path.size(), claim.file.size()));
            if (item.kind == Kind::hard_link) {
                item.detail = fs::path(item.detail)
                                  .lexically_normal()
                                  .lexically_relative(prefix.empty() ? "." : prefix);
            }
            item.path = claim.file;
            parcel.items.push_back(std::move(item));
        }
    }
    if (attempts.size() > 1 && dated) {
        parcel.note(
            fmt::format("took the latest of {} attempts, from {}", attempts.size(), to_string(*latest.time)));
    } else if (attempts.size() > 1) {
        parcel.review("it has several attempts, and their dates cannot be read");
    }
    return parcel;
}

class Intake {
public:
    Intake(const Suite& suite, Store& store) : suite_(suite), store_(store) {}

    void add_single(const fs::path& path) {
        const std::string name = path.filename();
        const bool is_folder = fs::is_directory(path);
        const std::string id(is_folder ? name : stem_of(name));
        std::vector<Delivery>& deliveries = deliveries_[id];
        deliveries.push_back({.claim = {.id = id}});
        for (Item& item : is_folder ? read_folder(path) : std::vector{Item{.path = name, .source = path}}) {
            deliveries.push_back({.claim = {.id = id, .file = item.path}, .item = std::move(item)});
        }
    }

    void add_download(const fs::path& path) {
        const std::string name = path.filename();
        const bool is_folder = fs::is_directory(path);
        std::vector<Item> items =
            is_folder ? read_folder(path) : read_archive(path, store_, [](const Item&) { return nullptr; });
        const Sorter sorter(suite_, items, stem_of(name));
        std::map<std::string, Quota> allowances;
        if (!is_folder) {
            items = read_archive(path, store_, [&](const Item& item) {
                const auto claim = litter_in(item.path).empty() ? sorter.claim(item) : std::nullopt;
                return claim ? &allowances[claim->id] : nullptr;
            });
        }
        std::vector<Delivery> deliveries;
        std::vector<Quota> left;
        std::set<std::string> strays;
        for (Item& item : items) {
            if (auto claim = sorter.claim(item)) {
                left.push_back(allowances[claim->id]);
                deliveries.push_back({.claim = std::move(*claim), .item = std::move(item)});
            } else if (item.kind != Kind::folder && !sorter.is_packaging(item)) {
                strays.insert(item.path);
            }
        }
        if (sorter.layout() != nullptr && sorter.layout()->titled) {
            remove_title(deliveries);
        }
        for (std::size_t index = 0; index < deliveries.size(); ++index) {
            allowances_[deliveries[index].claim.id] = left[index];
            deliveries_[deliveries[index].claim.id].push_back(std::move(deliveries[index]));
        }
        if (sorter.layout() != nullptr) {
            notes_.push_back(
                fmt::format("read {} as a {} download", visible_line(name), sorter.layout()->name));
        }
        for (const std::string& stray : strays) {
            notes_.push_back(fmt::format("{} in {} belongs to nobody, and was not graded", quote(stray),
                                         visible_line(name)));
        }
    }

    Class finish() {
        Class result{.notes = std::move(notes_)};
        for (auto& [id, deliveries] : deliveries_) {
            Parcel parcel = take_latest(std::move(deliveries), allowances_[id]);
            open_parcel(parcel, store_, [&](std::string_view name) { return is_wanted(suite_, name); });
            match_files(suite_, parcel);
            result.submissions.push_back(std::move(parcel.submission));
        }
        std::ranges::sort(
            result.submissions, natural_less,
            [](const Submission& submission) -> std::string_view { return submission.origin.id; });
        return result;
    }

private:
    const Suite& suite_;
    Store& store_;
    std::map<std::string, std::vector<Delivery>> deliveries_;
    std::map<std::string, Quota> allowances_;
    std::vector<std::string> notes_;
};

} // namespace

Class take_in(const Suite& suite, std::span<const std::string> downloads, bool single, Store& store) {
    Intake intake(suite, store);
    for (const std::string& download : downloads) {
        const auto refusal = [&](std::string_view why) {
            return InputError(fmt::format("{}: error: {}", visible_line(download), visible_line(why)));
        };
        if (::access(download.c_str(), R_OK) == -1) {
            throw refusal(os::error_text(errno));
        }
        const fs::path path = fs::canonical(download);
        if (!fs::is_directory(path) && !fs::is_regular_file(path)) {
            throw refusal("expected a folder or a file");
        }
        try {
            single ? intake.add_single(path) : intake.add_download(path);
        } catch (const BadArchive& error) {
            throw refusal(fmt::format("it cannot be read as an archive of a class: {}", error.what()));
        }
    }
    return intake.finish();
}

} // namespace usbox
