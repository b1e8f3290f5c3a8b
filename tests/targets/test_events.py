from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_collector.targets.events import Event, EventReader


def read(stream, sizes):
    reader, events = EventReader(one_a_line=False), []
    for size in [*sizes, len(stream)]:
        chunk, stream = stream[:size], stream[size:]
        events += reader.feed(chunk) if chunk else []
    return events, list(reader.end())


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r"))),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.integers(1, 5), max_size=60),
)
def test_events_arrive_whole_however_the_bytes_are_cut(texts, line_end, sizes):
    lines = [
        line
        for text in texts
        for line in (": comment", "event: e", *(f"data: {part}" for part in text.split("\n")), "")
    ]
    stream = "".join(line + line_end for line in lines).encode()
    assert read(stream, sizes) == ([Event("e", text) for text in texts], [])


def test_an_event_that_is_cut_off_is_kept_apart():
    assert read(b"\xef\xbb\xbfdata: one\n\ndata: tw", []) == ([Event("", "one")], [Event("", "tw")])
