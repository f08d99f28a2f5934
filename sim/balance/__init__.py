"""Balance answers: what is too strong, why, and what to change."""
