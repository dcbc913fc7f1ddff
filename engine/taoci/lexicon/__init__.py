"""Sets of words and the lattice that they make over a text; jieba's dictionary as such a set; and pinyin."""
