"""The win-rate gate: record results, run them again, and judge what moved."""
