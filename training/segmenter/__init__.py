"""Training the segmenter's model: labels from two teachers, then a semi-Markov CRF over patterns."""
