# Within the suite's limit, and beyond the container's.
tests:
  - name: processes
    run: for i in $(seq 40); do sleep 5 & done
    limits: { processes: 64 }
