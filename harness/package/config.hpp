#pragma once

#include "harness/load/reader.hpp"
#include "harness/load/shell_command.hpp"
#include "harness/model/placement.hpp"

namespace usbox {

// One of a package's YAML files, which may be missing or empty.
class Config {
public:
    explicit Config(const std::filesystem::path& file);

    [[nodiscard]] const Node& root() const { return *root_; }
    [[nodiscard]] const Node* find(std::string_view key) const { return root_->find(key); }
    Reader& reader() { return reader_; }
    // A list, or text that is split at spaces.
    std::vector<std::string> words(const Node* node);
    void refuse(const Node& node, std::string_view feature) {
        reader_.error(node, std::string(feature) + " is not supported");
    }
    // Throws if there were errors.
    void finish() const { diagnostics_.raise(); }

private:
    std::string source_;
    Diagnostics diagnostics_;
    yaml::Tree tree_;
    Reader reader_;
    const Node* root_;
};

[[noreturn]] void refuse_path(const std::filesystem::path& path, std::string_view reason);
// In the order of their bytes, without dot files.
std::vector<std::string> names_in(const std::filesystem::path& folder);
// A file under its own name, or all that is beneath a folder.
std::vector<Placement> files_of(const std::filesystem::path& path);

} // namespace usbox
