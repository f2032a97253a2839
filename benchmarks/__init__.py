"""Speed and memory. `python -m benchmarks` prints every figure beside its target."""
