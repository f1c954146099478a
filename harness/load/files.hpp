#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"
#include "harness/text/glob.hpp"

#include <sys/stat.h>

namespace usbox {

// A path that starts with ${case}/ leads into a case that is a folder, wherever that lies.
FileSource read_path(Reader& reader, const Node& node, Slots slots);

// Checks the host files that a suite names, and keeps its answers out of every working folder.
class Files {
public:
    explicit Files(Reader& reader) : reader_(reader) {}

    // Reads a `files` value: files, folders and globs, and maps of names to those. With `data`,
    // only the items that depend on the case; without, only the others.
    std::vector<Placement> read(const Node* node, Slots slots = {}, const std::optional<Case>& data = {});
    // Adds a file, or a folder with all beneath it.
    void add(std::vector<Placement>& files, const Node& origin, const std::filesystem::path& name,
             const std::filesystem::path& source);
    // Adds a case under `name`. The expected files in a folder are left out.
    void add_case(std::vector<Placement>& files, const Node& origin, const std::filesystem::path& name,
                  const Case& data);
    // A relative path that stays inside the working folder.
    std::filesystem::path inner_name(const Node& origin, const std::filesystem::path& name);

    // Each reports a path that is no readable, regular file.
    void require_input(const Node& origin, const std::string& path);
    void require_answer(const Node& origin, const std::string& path);
    std::filesystem::path require_executable(const Node& origin, const std::filesystem::path& path);
    // False, and no error, if there is no such file.
    bool offer_answer(const std::string& path);
    // Takes a file, or each file beneath a folder, as an answer.
    void withhold(const std::filesystem::path& path);
    // Reports a file that is there, but holds no exit code.
    void check_exit_code(const Node& origin, const std::string& path);

    // Whether what follows is for a hidden test.
    void set_hidden(bool hidden) { hidden_ = hidden; }
    void keep_secret(const std::string& path) { secrets_.add(path); }
    // The files and folders that the suite places or runs, as opposed to its secrets.
    [[nodiscard]] const std::vector<std::filesystem::path>& others() const { return others_; }
    // Reports each answer that would be placed, and each hidden input that an open test would get, and
    // returns the secrets.
    PathSet finish();

private:
    using Identity = std::pair<dev_t, ino_t>;
    struct Placed {
        const Node* origin;
        std::filesystem::path source;
        bool hidden;
    };

    // One path or glob of a `files` value.
    struct Item {
        const Node* key = nullptr; // Null unless it stands in a map.
        const Node* path = nullptr;
        bool is_in_list = false; // Under its key.
    };
    enum class Answers : std::uint8_t { refuse, leave_out };

    std::vector<Item> items_of(const Node& node);
    void add_item(std::vector<Placement>& files, const Item& item, Slots slots,
                  const std::optional<Case>& data);
    void add_tree(std::vector<Placement>& files, const Node& origin, const std::filesystem::path& name,
                  const std::filesystem::path& source, Answers answers);
    std::optional<struct stat> require(const Node& origin, const std::string& path, int access);
    // Whether a folder of this name has copies of the answers, or of tests that may since have been hidden.
    static bool holds_copies(const std::filesystem::path& name);
    void report_missing(const Node& origin, const std::filesystem::path& path, int error);
    // Into `folder`. False if nothing beneath `base` matches.
    bool add_matches(std::vector<Placement>& files, const Node& origin, const std::filesystem::path& folder,
                     const std::filesystem::path& base, const std::filesystem::path& pattern);
    void check_distinct(std::vector<Placement>& files, const Node& origin);

    Reader& reader_;
    PathSet secrets_;
    std::vector<std::filesystem::path> others_;
    std::set<Identity> answers_;
    std::map<Identity, Placed> placed_;
    std::map<Identity, bool> inputs_;        // And whether only hidden tests read each.
    std::map<const Node*, bool> case_globs_; // And whether each has matched, for any case.
    Globber globber_;
    bool hidden_ = false;
    std::size_t hints_ = 0;
};

} // namespace usbox
