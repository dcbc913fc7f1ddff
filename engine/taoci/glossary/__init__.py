"""Views of the stored text that turn a word list into a glossary: uses, examples, likeness and forms."""
