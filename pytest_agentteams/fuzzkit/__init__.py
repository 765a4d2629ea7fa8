"""What a host builds its fuzz model from. The fuzzer that runs such a model is in `fuzz`."""
