"""The segmenter (分词): it cuts text into words, by a shipped model and a text's own word list."""
