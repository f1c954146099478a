#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace usbox {

// Lends things that are costly to make, the one that came back last first. Thread-safe.
template <typename Item>
class Pool {
public:
    // Gives its item back when it is destroyed.
    class Loan {
    public:
        explicit Loan(Pool& pool) : pool_(pool), item_(pool.take()) {}
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan() { pool_.put_back(std::move(item_)); }

        Item& operator*() const { return *item_; }

    private:
        Pool& pool_;
        std::unique_ptr<Item> item_;
    };

    explicit Pool(std::function<std::unique_ptr<Item>()> make) : make_(std::move(make)) {}

    [[nodiscard]] Loan borrow() { return Loan(*this); }

    // From now on, an item that comes back is destroyed if so many are idle.
    void keep_at_most(std::size_t count) {
        const std::scoped_lock lock(mutex_);
        most_idle_ = count;
    }

private:
    std::unique_ptr<Item> take() {
        std::unique_lock lock(mutex_);
        if (idle_.empty()) {
            lock.unlock();
            return make_();
        }
        std::unique_ptr<Item> item = std::move(idle_.back());
        idle_.pop_back();
        return item;
    }

    // An item that is not kept outlives the lock, since destroying it may take a while.
    void put_back(std::unique_ptr<Item> item) {
        const std::scoped_lock lock(mutex_);
        if (idle_.size() < most_idle_) {
            idle_.push_back(std::move(item));
        }
    }

    std::function<std::unique_ptr<Item>()> make_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Item>> idle_;
    std::size_t most_idle_ = 1;
};

} // namespace usbox
