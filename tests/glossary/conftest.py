import random

import pytest

import taoci

FRUITS = "苹果 香蕉 葡萄 西瓜 草莓 芒果 菠萝 樱桃 荔枝 橘子".split()  # noqa: SIM905
CITIES = "北京 上海 广州 深圳 杭州 南京 成都 武汉 西安 青岛".split()  # noqa: SIM905
_FRAMES = {
    "他吃了一个{}。 妈妈买{}回来。 这种{}很甜。 把{}洗干净。 新鲜{}不贵。 她爱吃{}。 切开{}尝尝。 {}熟透了。": FRUITS,
    "他去{}出差。 火车开往{}。 我在{}工作。 从{}回来了。 离开{}三年。 她住在{}。 飞到{}开会。 {}下雨了。": CITIES,
}


@pytest.fixture(scope="session")
def sorts():
    return FRUITS, CITIES


@pytest.fixture(scope="session")
def sentences():
    """Fruits and cities, each in its own kind of sentence, three sentences to a line."""
    rng = random.Random(1)
    said = [frame.format(word) for frames, words in _FRAMES.items() for frame in frames.split() for word in words]
    said = rng.sample(said, len(said) * 7 // 8)
    return ["".join(said[at : at + 3]) for at in range(0, len(said), 3)]


@pytest.fixture
def events():
    return []


@pytest.fixture
def index(tmp_path, events):
    with taoci.Index(tmp_path / "index", create=True, jobs=1, progress=events.append) as index:
        yield index
