#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace usbox {

// Finds the people of one table by id or by name. A person is known by their place in that table.
class Directory {
public:
    using Places = std::set<std::size_t>;

    void add_id(std::string_view id, std::size_t place);
    void add_name(std::string_view name, std::size_t place);

    [[nodiscard]] const Places& with_id(std::string_view id) const;
    [[nodiscard]] const Places& called(std::string_view name) const;
    [[nodiscard]] bool has_names() const { return !by_name_.empty(); }

    // Whether `name` is someone else's in this table, and not that of the person at `place`.
    [[nodiscard]] bool is_anothers(std::string_view name, std::size_t place) const;

private:
    std::map<std::string, Places> by_id_;
    std::map<std::string, Places> by_name_;
    std::map<std::string, Places> by_letters_;
};

// Nothing unless there is exactly one.
std::optional<std::size_t> only_one(const Directory::Places& places);

} // namespace usbox
