"""Running cases: exactly or by sampling, on one worker or many, with their intervals."""
