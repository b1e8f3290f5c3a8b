"""Strategies that start from valid input and spoil it, so that an example gets past the first check."""

import copy
import io
import json
import zipfile

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from lxml import etree

TIMES = settings.default.max_examples // 100
ODD_TEXTS = [
    *("", " ", "\0", "\n", "\r", "\ud83d", "\udc00", "\ufeff", "\u2028", "\u202e", "😀", "İ", "ß", "²", "٣"),
    *("-1", "0", "1e999", "NaN", "9" * 5000, "null", "true", "[", "{", "[1]", '["', '{"a":', "{}", ".", "*"),
    *("{{input}}", "{{", "${A}", "%s", "'", '"', "\\", "=1+1", "a.b", "../a", "x" * 300),
]
ODD_PLACES = ["1", "9", "99999999999", "A0", "B9:A1", "A1:XFD1048576"]
EDITS = [1, 1, 1, 2, 3]
# One draw for all of an example's edits is many times quicker, and spreads them evenly over its places.
CHANCE = st.randoms(use_true_random=True)
ODD_NUMBERS = [0, -1, 0.5, 2**31, 2**63, 10**400, 1e308, float("inf"), float("nan")]


def seeded(examples):
    """Nothing is shrunk: that takes minutes, and an example is only a few edits away from a sound one."""
    return settings(
        max_examples=examples * TIMES,
        derandomize=True,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def any_json(chance, words, depth=2):
    """Rich in odd values, and in the `words` that the reader looks for."""
    size = range(chance.randrange(3))
    match chance.randrange(6 if depth else 4):
        case 4:
            return [any_json(chance, words, depth - 1) for _ in size]
        case 5:
            return {chance.choice(words): any_json(chance, words, depth - 1) for _ in size}
        case kind:
            return chance.choice([words, ODD_TEXTS, ODD_NUMBERS, [None, True, False]][kind])


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def spoilt(*documents, words=()):
    """One of the documents, with a few values replaced, dropped, wrapped, renamed or taken from elsewhere."""
    own = [each for holder, key in places_in(documents) for each in (key, holder[key])]
    words = sorted({"", *words, *(each for each in own if isinstance(each, str))})

    def spoil(chance):
        root = [copy.deepcopy(chance.choice(documents))]
        for _ in range(chance.choice(EDITS)):
            (holder, key), (source, name) = chance.choices(list(places_in(root)), k=2)
            old, how = holder[key], chance.randrange(9)
            if how == 0 and holder is not root:
                del holder[key]
            elif how == 1 and isinstance(holder, dict):
                holder[chance.choice(words)] = any_json(chance, words)
            else:
                changed = {
                    2: source[name],
                    3: [old],
                    4: json.dumps(old),
                    5: f"{old}{chance.choice(ODD_TEXTS)}",
                }
                holder[key] = copy.deepcopy(changed.get(how, any_json(chance, words)))
        return root[0]

    return CHANCE.map(spoil)


def damaged(contents, pieces=()):
    """Bytes from a strategy, with a few stretches cut, repeated or overwritten, often by one of `pieces`."""
    odd = [each.encode(errors="surrogatepass") for each in (*pieces, *ODD_TEXTS)]

    def damage(content, chance):
        for _ in range(chance.choice(EDITS)):
            start = chance.randint(0, len(content))
            end = start + chance.choice([0, 0, 0, 1, 1, 2, 4, 30, len(content)])
            same_length = chance.randbytes(min(end - start, 4))
            new = chance.choice([*chance.sample(odd, 2), same_length, content[start:end] * 2])
            content = content[:start] + new + content[end:]
        return content

    return st.builds(damage, contents, CHANCE)


def members_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 1)
    return content.getvalue()


def with_a_spoilt_part(archive, names):
    """A sound zip, in which one XML part has a few elements or attributes changed."""
    members, texts = members_of(archive), [*ODD_PLACES, *filter(str.isprintable, ODD_TEXTS)]

    def spoil(chance):
        root = etree.fromstring(members[name := chance.choice(names)])
        for _ in range(chance.choice(EDITS)):
            element, other = chance.choices(list(root.iter()), k=2)
            match chance.randrange(6):
                case 0 if element is not root:
                    element.getparent().remove(element)
                case 1:
                    element.append(copy.deepcopy(other))
                case 2:
                    element.tag = other.tag
                case _ if element.keys():
                    element.set(chance.choice(element.keys()), chance.choice(texts))
                case _:
                    element.text = chance.choice(texts)
        return zipped(members | {name: etree.tostring(root)})

    return CHANCE.map(spoil)
