#pragma once

// Shares the host among runs and builds. Each takes a turn, for which it needs one of the workers.
//
//   - A run that waits gives up its worker, if the waiting room has space (see waiting_room.hpp). Once it has
//     ended, it takes a worker again before any new turn does.
//   - A run that has woken stands in for a worker, and so does each whole CPU that the waiting ones use
//   together.
//   - A turn that is to be alone goes before all later ones.

#include "harness/runner/waiting_room.hpp"

#include <condition_variable>
#include <mutex>

namespace usbox {

// What may go on beside a turn.
enum class Company : std::uint8_t { any, waiting_runs, none };

class Machine {
public:
    struct Waiting {
        // Called once, when the first run waits.
        std::function<Footprint()> measure_room;
        // Called whenever the number of turns that have no worker changes.
        std::function<void(std::size_t)> on_count;
    };

    // Without `waiting`, each turn keeps its worker.
    explicit Machine(unsigned workers, std::optional<Waiting> waiting = std::nullopt)
        : workers_(workers), waiting_(std::move(waiting)) {}

    // Whether no two runs can have overlapped so far.
    [[nodiscard]] bool has_run_one_at_a_time() const;
    [[nodiscard]] bool is_every_worker_taken() const;

    class Turn final : public WaitListener {
    public:
        // Blocks until the turn has come.
        explicit Turn(Machine& machine, Company company = Company::any);
        ~Turn() override;

        // Null if the turn keeps its worker whatever its runs do.
        [[nodiscard]] WaitListener* listener() { return may_leave_ ? this : nullptr; }
        Answer on_look(const WaitReport& report) override;
        void on_end() override;

    private:
        // What it adds to the machine's totals while it has no worker.
        struct Absence {
            Footprint footprint;
            CpuShare cost;
            bool is_awake = false;
        };

        bool try_to_leave(const WaitReport& report);
        void account(const Absence& absence);

        Machine& machine_;
        Company company_;
        bool may_leave_;
        std::optional<Absence> absence_;
    };

private:
    [[nodiscard]] std::size_t workers_taken() const;
    [[nodiscard]] bool has_a_free_worker() const { return workers_taken() < workers_; }
    [[nodiscard]] bool is_quiet_enough_for(Company company) const;

    const unsigned workers_;
    const std::optional<Waiting> waiting_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Footprint> room_;
    Footprint occupied_; // By the turns that have no worker.
    CpuShare cost_;      // Of those that wait.
    std::size_t working_ = 0;
    std::size_t awake_ = 0;
    std::size_t returning_ = 0;
    bool is_claimed_ = false; // By a turn that is alone, or is about to be.
    bool is_one_alone_ = false;
    bool has_one_left_ = false;
};

} // namespace usbox
