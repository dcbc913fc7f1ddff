"""What a user tells an index: decisions on words, corrected kinds, and thresholds learned from examples."""
