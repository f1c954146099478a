#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <span>
#include <vector>

namespace usbox {

// Hands numbered jobs to threads, each once all that it waits for is done, and the lowest number first.
class Scheduler {
public:
    using Job = std::size_t;

    Job add();
    void order(Job first, Job then);

    // Calls `work(thread, job)` on `threads` threads, this one among them, until every job is done or
    // `stop` is called. An exception stops it too, and is thrown again here.
    void run(unsigned threads, const std::function<void(unsigned thread, Job job)>& work);
    // Lets the jobs in progress end, and starts no more.
    void stop();

private:
    struct Node {
        std::size_t waiting_for = 0;
        std::vector<Job> followers;
    };

    void serve(unsigned thread, const std::function<void(unsigned, Job)>& work);

    std::vector<Node> nodes_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::priority_queue<Job, std::vector<Job>, std::greater<>> ready_;
    std::size_t in_progress_ = 0;
    bool stopped_ = false;
    std::exception_ptr failure_;
};

} // namespace usbox
