"""Open texts that no teacher annotates. A language model labelled the commonest strings of each one instead."""
