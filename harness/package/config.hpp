#pragma once

#include "harness/load/reader.hpp"
#include "harness/load/shell_command.hpp"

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

} // namespace usbox
