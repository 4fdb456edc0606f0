"""Search under hidden information, written once over `sample_state` and `apply`."""
