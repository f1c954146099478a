#include "harness/course/directory.hpp"

#include "harness/course/identity.hpp"

namespace usbox {
namespace {

using Index = std::map<std::string, Directory::Places>;

void add(Index& index, const std::string& key, std::size_t place) {
    if (!key.empty()) {
        index[key].insert(place);
    }
}

const Directory::Places& find(const Index& index, const std::string& key) {
    static const Directory::Places nobody;
    const auto found = index.find(key);
    return found != index.end() ? found->second : nobody;
}

} // namespace

void Directory::add_id(std::string_view id, std::size_t place) {
    add(by_id_, id_key(id), place);
}

void Directory::add_name(std::string_view name, std::size_t place) {
    add(by_name_, name_key(name), place);
    add(by_letters_, letters_key(name), place);
}

const Directory::Places& Directory::with_id(std::string_view id) const {
    return find(by_id_, id_key(id));
}

const Directory::Places& Directory::called(std::string_view name) const {
    return find(by_name_, name_key(name));
}

bool Directory::is_anothers(std::string_view name, std::size_t place) const {
    const std::string key = letters_key(name);
    const Places& bearers = find(by_letters_, key);
    return !bearers.empty() && !bearers.contains(place);
}

std::optional<std::size_t> only_one(const Directory::Places& places) {
    if (places.size() != 1) {
        return std::nullopt;
    }
    return *places.begin();
}

} // namespace usbox
