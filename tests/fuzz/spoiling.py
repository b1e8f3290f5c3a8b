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


def values(words):
    """Any JSON, rich in odd values and in the `words` that the reader looks for."""
    texts = st.sampled_from(words) | st.sampled_from(ODD_TEXTS) | st.text(max_size=8)
    return st.recursive(
        texts | st.sampled_from([None, True, False, *ODD_NUMBERS]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
        max_leaves=5,
    )


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def spoilt(*documents, words=()):
    """One of the documents, with a few values replaced, dropped, wrapped, renamed or taken from elsewhere."""
    own = [each for holder, key in places_in(documents) for each in (key, holder[key])]
    words = sorted({"", *words, *(each for each in own if isinstance(each, str))})
    place = st.integers(0, 10**4)
    edits = st.lists(st.tuples(place, st.integers(0, 8), values(words), place), min_size=1, max_size=3)

    def apply(document, edits):
        root = [copy.deepcopy(document)]
        for at, how, value, other in edits:
            places = list(places_in(root))
            (holder, key), (source, name) = places[at % len(places)], places[other % len(places)]
            old = holder[key]
            if how == 0 and holder is not root:
                del holder[key]
            elif how == 1 and isinstance(holder, dict):
                holder[words[other % len(words)]] = copy.deepcopy(old)
            else:
                odd = ODD_TEXTS[other % len(ODD_TEXTS)]
                changed = {2: source[name], 3: [old], 4: json.dumps(old), 5: f"{old}{odd}"}
                holder[key] = copy.deepcopy(changed.get(how, value))
        return root[0]

    return st.builds(apply, st.sampled_from(documents), edits)


def damaged(contents, pieces=()):
    """Bytes from a strategy, with a few stretches cut, repeated or overwritten, often by one of `pieces`."""
    odd = [each.encode(errors="surrogatepass") for each in (*pieces, *ODD_TEXTS)]
    piece = st.sampled_from(odd) | st.binary(max_size=4) | st.none()
    edit = st.tuples(st.integers(0, 10**5), st.sampled_from([0, 0, 1, 1, 2, 4, 30, 10**6]), piece)

    def apply(content, edits):
        for at, length, new in edits:
            at %= len(content) + 1
            old = content[at : at + length]
            content = content[:at] + (old * 2 if new is None else new) + content[at + length :]
        return content

    return st.builds(apply, contents, st.lists(edit, min_size=1, max_size=3))


def members_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 1)
    return content.getvalue()


@st.composite
def with_a_spoilt_part(draw, archive, names, numbers=("0", "-1", "99999999999", "A0", "A1:XFD1048576")):
    """A sound zip, in which one XML part has an element or an attribute changed."""
    members, name = members_of(archive), draw(st.sampled_from(names))
    root = etree.fromstring(members[name])
    elements = list(root.iter())
    texts = st.sampled_from([*numbers, *(text for text in ODD_TEXTS if text.isprintable())])
    for _ in range(draw(st.integers(1, 3))):
        element, other = draw(st.sampled_from(elements)), draw(st.sampled_from(elements))
        match draw(st.integers(0, 5)):
            case 0 if element.getparent() is not None:
                element.getparent().remove(element)
            case 1:
                element.append(copy.deepcopy(other))
            case 2:
                element.tag = other.tag
            case _ if element.keys():
                element.set(draw(st.sampled_from(element.keys())), draw(texts))
            case _:
                element.text = draw(texts)
    return zipped(members | {name: etree.tostring(root)})
