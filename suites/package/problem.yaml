problem_format_version: 2025-09
type: scoring
name: Divisor
uuid: 5a1c0d6e-7b0f-4c57-9f0e-2f6a4d3b8c11
limits: { time_resolution: 0.5, memory: 256 }
