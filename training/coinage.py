"""Names, terms and phrases for the disguises to plant: real ones from the stock, or made up from its words.

A bar in a result is a cut that only a fine-grained segmenter makes, as in `silver.written`.
"""

from collections.abc import Sequence
from random import Random
from string import ascii_lowercase, ascii_uppercase

from training.stock import Stock

_NUMERALS = "一二三四五六七八九十两双"
_DOUBLE_SURNAMES = (
    "欧阳", "司马", "诸葛", "上官", "东方", "慕容", "令狐", "皇甫", "公孙", "夏侯", "司徒",
    "西门", "南宫", "长孙", "宇文", "端木", "尉迟", "独孤",
)  # fmt: skip
_PLACE_ENDS = "村村镇镇乡县市城州国岛山河湖港路街寺庄园谷堡屯岭峰原楼宫"
_GROUP_ENDS = "派派帮帮教会门盟军党社团队营堂斋店"
_BODY_ENDS = (
    "公司", "集团", "银行", "大学", "协会", "委员会", "研究院", "中心", "学院", "基金会", "医院",
    "局", "厂", "队", "社", "大队", "商行",
)  # fmt: skip


class Mint:
    def __init__(self, stock: Stock, random: Random) -> None:
        self.stock, self.random = stock, random
        self._brands: list[str] = []
        self._families: list[str] = []

    def pick(self, choices: Sequence[str], skew: float = 1) -> str:
        """The higher the skew, the likelier the first choices."""
        return choices[int(len(choices) * self.random.random() ** skew)]

    def word(self, shelf: str, skew: float = 2.5) -> str:
        return self.pick(self.stock.get(shelf) or self.stock["n2"], skew)

    def real(self, *shelves: str) -> str:
        """Any title or headword of one of these shelves."""
        return self.word(self.pick(shelves), 1)

    def shaped(self, *shapes: str, skew: float = 2.5) -> str:
        """Words from the shelves that one of the shapes names. `L` is Latin capitals, `D` digits and `N` a numeral."""
        makers = {"L": self.capitals, "D": self.digits, "N": self.numeral}
        parts = self.pick(shapes).split()
        return "|".join(
            makers[p]() if p in makers else self.word(p, skew) if p.isascii() and p[0].isalpha() else p for p in parts
        )

    def phrase(self, *shapes: str) -> str:
        """Separate words in a row, each with its tag."""
        shelves = self.pick(shapes).split()
        return " ".join(f"{self.word(s)}/{s[:-1]}" if s[-1].isdigit() else s for s in shelves)

    def capitals(self) -> str:
        letters = "".join(self.random.choices(ascii_uppercase, k=self.random.choice((1, 1, 2, 2, 3, 3, 4))))
        return letters if self.random.random() < 0.9 else self.pick("2345") + letters[0]

    def latin_name(self) -> str:
        """As of a program or a product."""
        name = "".join(self.random.choices(ascii_lowercase, k=self.random.randint(2, 8)))
        return self.pick((name, name, name.title(), name.title(), name.upper()))

    def numeral(self) -> str:
        return self.pick(_NUMERALS)

    def digits(self) -> str:
        return str(self.random.randint(1, self.random.choice((9, 20, 99, 999))))

    def surname(self) -> str:
        """In a story, several people belong to one family."""
        if not self._families or self.random.random() < 0.65:
            doubles = self.pick(_DOUBLE_SURNAMES), self.pick(_DOUBLE_SURNAMES), self.word("given") + self.word("n1")
            self._families.append(self.pick(doubles) if self.random.random() < 0.2 else self.word("surname", 1))
            return self._families[-1]
        return self.pick(self._families[:3])

    def given_name(self) -> str:
        if self.random.random() < 0.15:
            return self.word_as_name()
        return "".join(self.word("given", 3) for _ in range(self.random.choice((1, 2, 2, 2))))

    def chinese_name(self) -> str:
        return self.word("surname", 1) + self.given_name()

    def word_as_name(self) -> str:
        """An ordinary word. Only the words around it show that it is a name here."""
        word = self.word(self.pick(("NOUN", "NOUN", "NOUN", "NOUN", "n2", "a2", "TIME2", "VERB")), 0.5)
        return word if len(word) == 2 else self.word_as_name()

    def nickname(self) -> str:
        if self.random.random() < 0.45:
            return self.word_as_name()
        if self.random.random() < 0.5:
            return self.shaped("a1 n1", "n1 n1", "n1 given", "a1 given", "n1 子", "surname n2", "given n1").replace(
                "|", ""
            )
        char = self.word("given", 3)
        return self.pick(("小" + char, "阿" + char, char * 2, char + "儿", *[char + self.word("given", 3)] * 3))

    def foreign_name(self) -> str:
        head, tail = self.word("foreign", 1), self.word("foreign", 1)
        return head[: self.random.randint(1, 3)] + tail[-self.random.randint(1, 4) :]

    def place(self, foreign: float = 0.4) -> str:
        if self.random.random() < 0.3:
            return self.real("PLACE") if self.random.random() < 0.7 else self.word_as_name()
        if self.random.random() < foreign:
            return self.foreign_name() + self.pick(_PLACE_ENDS) * (self.random.random() < 0.35)
        return self.shaped("given n1", "a1 n1", "n2", "surname 家").replace("|", "") + self.pick(_PLACE_ENDS)

    def group(self) -> str:
        """A sect, a gang or a family, as stories have them."""
        if self.random.random() < 0.25:
            return self.surname() + self.pick("家家家府")
        if self.random.random() < 0.25:
            return f"{self.shaped('n2', 'vn2', 'given given')}|{self.pick(_BODY_ENDS)}"
        return self.shaped("LOC2", "a1 n1", "n1 n1", "given given", "n2").replace("|", "") + self.pick(_GROUP_ENDS)

    def brand(self) -> str:
        """Several things may bear one brand."""
        if not self._brands or self.random.random() < 0.7:
            foreign = self.random.random() < 0.3
            self._brands.append(self.foreign_name()[:3] if foreign else self.word("given") + self.word("given"))
        return self.pick(self._brands[-4:])

    def organization(self) -> str:
        if self.random.random() < 0.3:
            return self.real("ORGANIZATION")
        first = self.pick((self.brand(), self.brand(), self.word("LOC2")))
        return "|".join(
            [first, self.shaped("n2", "n2", "n2 vn2", "n2 n2", "vn2", "n2 n2 vn2"), self.pick(_BODY_ENDS, 1.5)]
        )

    def term(self) -> str:
        return self.real("NOUN", "NOUN", "SCIENCE")

    def long_term(self) -> str:
        return max((self.term() for _ in range(40)), key=len)

    def mixed_term(self) -> str:
        return self.shaped("L n2", "L n2", "L n1", "L n1", "L n3", "L n2 n1", "n2 L", "n3 L", "n3 L D")

    def signed_term(self) -> str:
        return self.shaped("n2 +", "n3 +", "n2 n2 +", "* L given given", "L + n2", "L ++ n2", "L # n2", "L - n2")

    def numbered_term(self) -> str:
        """A model, a mission or a feast day."""
        if self.random.random() < 0.6:
            return f"{self.brand()}|{self.shaped('N 号', 'D', 'D 号', '- D')}"
        return self.shaped("N D", "v1 - D", "D a1 v1", "n2 N 号")

    def slogan(self) -> str:
        """Of characters that are each a common word."""
        shapes = "p1 n1 v1 n1", "v1 n1 v1 n1", "v1 a1 v1 a1", "n1 v1 n1", "N n1 N n1", "N v1 N v1", "N N a1", "N n1"
        return self.shaped(*shapes, "N v1", "v1 n1", "a1 n1", skew=4)

    def catchphrase(self) -> str:
        return self.pick((self.real("SLANG"), self.real("title"), self.slogan()))
