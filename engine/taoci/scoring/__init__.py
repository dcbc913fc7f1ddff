"""The scoring pass, which ranks an index's text and measures its words, and the score tables that it stores."""
