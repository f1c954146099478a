#include "harness/runner/machine.hpp"

namespace usbox {

bool Machine::has_run_one_at_a_time() const {
    const std::scoped_lock lock(mutex_);
    return workers_ == 1 && !has_one_left_;
}

bool Machine::is_every_worker_taken() const {
    const std::scoped_lock lock(mutex_);
    return !has_a_free_worker();
}

std::size_t Machine::workers_taken() const {
    return working_ + awake_ + static_cast<std::size_t>(cost_.millionths / CpuShare::whole);
}

bool Machine::is_quiet_enough_for(Company company) const {
    const bool does_none_work = working_ + awake_ + returning_ == 0;
    return does_none_work && has_a_free_worker() && (company != Company::none || occupied_.runs == 0);
}

Machine::Turn::Turn(Machine& machine, Company company)
    : machine_(machine), company_(company), may_leave_(company == Company::any && machine.waiting_) {
    std::unique_lock lock(machine.mutex_);
    if (company == Company::any) {
        machine.changed_.wait(lock, [&] {
            return !machine.is_claimed_ && machine.returning_ == 0 && machine.has_a_free_worker();
        });
    } else {
        machine.changed_.wait(lock, [&] { return !machine.is_claimed_; });
        machine.is_claimed_ = true;
        machine.changed_.wait(lock, [&] { return machine.is_quiet_enough_for(company); });
        machine.is_one_alone_ = true;
    }
    ++machine.working_;
}

Machine::Turn::~Turn() {
    const std::scoped_lock lock(machine_.mutex_);
    --machine_.working_;
    if (company_ != Company::any) {
        machine_.is_claimed_ = false;
        machine_.is_one_alone_ = false;
    }
    machine_.changed_.notify_all();
}

WaitListener::Answer Machine::Turn::on_look(const WaitReport& report) {
    const std::scoped_lock lock(machine_.mutex_);
    const std::size_t taken_before = machine_.workers_taken();
    if (!absence_ && !try_to_leave(report)) {
        return Answer::go_on;
    }
    const bool has_just_woken = !report.is_waiting && !absence_.value().is_awake;
    const bool is_in_the_way =
        has_just_woken &&
        !may_wake(machine_.workers_, machine_.working_ + machine_.awake_, machine_.is_one_alone_);
    const Footprint before = machine_.occupied_;
    account({.footprint = footprint_of(report), .cost = report.cost, .is_awake = !report.is_waiting});
    if (machine_.workers_taken() < taken_before) {
        machine_.changed_.notify_all();
    }
    if (is_in_the_way || has_outgrown(machine_.room_.value(), before, machine_.occupied_)) {
        may_leave_ = false;
        return Answer::start_afresh;
    }
    return Answer::go_on;
}

void Machine::Turn::on_end() {
    std::unique_lock lock(machine_.mutex_);
    if (!absence_) {
        return;
    }
    // Its box is still there, and so are its files.
    account({.footprint = absence_->footprint});
    ++machine_.returning_;
    machine_.changed_.notify_all();
    machine_.changed_.wait(lock, [&] { return !machine_.is_one_alone_ && machine_.has_a_free_worker(); });
    --machine_.returning_;
    ++machine_.working_;
    account({});
    absence_.reset();
    machine_.waiting_.value().on_count(machine_.occupied_.runs);
    machine_.changed_.notify_all();
}

bool Machine::Turn::try_to_leave(const WaitReport& report) {
    if (!may_leave_ || !report.is_waiting) {
        return false;
    }
    const Waiting& waiting = machine_.waiting_.value();
    if (!machine_.room_) {
        machine_.room_ = waiting.measure_room();
    }
    if (!may_enter(*machine_.room_, machine_.occupied_, report)) {
        return false;
    }
    --machine_.working_;
    machine_.has_one_left_ = true;
    absence_ = Absence{};
    account({.footprint = footprint_of(report)});
    waiting.on_count(machine_.occupied_.runs);
    machine_.changed_.notify_all();
    return true;
}

void Machine::Turn::account(const Absence& absence) {
    Absence& counted = absence_.value();
    machine_.occupied_ = machine_.occupied_ - counted.footprint + absence.footprint;
    machine_.cost_.millionths += absence.cost.millionths - counted.cost.millionths;
    machine_.awake_ -= static_cast<std::size_t>(counted.is_awake);
    machine_.awake_ += static_cast<std::size_t>(absence.is_awake);
    counted = absence;
}

} // namespace usbox
