"""One project's input must not tie up a process that others share."""

import json
import sys
import zlib

import pytest

from jurybox import confinement
from jurybox.errors import InputError
from jurybox.knowledge.reading import read_document
from jurybox.suite.checks import check_mistakes
from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED, CHECK_STATUS_PASSED, CHECK_STATUS_UNSCORED, Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks


def padded_pdf(megabytes):
    """One page with a sentence, whose compressed stream also holds that many spaces."""
    packer = zlib.compressobj(1)
    parts = [b"BT /F 12 Tf 72 700 Td (Staff have 25 days.) Tj ET", *[b" " * 10**6] * megabytes]
    stream = b"".join(map(packer.compress, parts)) + packer.flush()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps the limit.")
def test_a_pdf_that_unpacks_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(confinement, "MAX_MEMORY_BYTES", 300 * 10**6)
    assert read_document("leave.pdf", padded_pdf(1)).sections[0].text == "Staff have 25 days."
    with pytest.raises(InputError, match=r"leave\.pdf: .* more than 300 MB to unpack"):
        read_document("leave.pdf", padded_pdf(300))


def test_a_pdf_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(confinement, "MAX_SECONDS", 0.001)
    with pytest.raises(InputError, match="seconds to read"):
        read_document("leave.pdf", padded_pdf(30))


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {}}


@pytest.mark.parametrize(
    ("schema", "value", "status"),
    [
        ({"pattern": "^(a+)+$"}, "a" * 60 + "!", CHECK_STATUS_FAILED),
        ({"pattern": "^(a+)+$"}, "a" * 60, CHECK_STATUS_PASSED),
        ({"$defs": DOUBLING, "$ref": "#/$defs/d0"}, 1, CHECK_STATUS_UNSCORED),
        ({"items": {"type": "integer", "minimum": 0}}, [1] * 30_000, CHECK_STATUS_PASSED),
    ],
)
async def test_no_schema_takes_unbounded_time(schema, value, status):
    """All but the long array and the match would take days without their bound."""
    checks = Checks([Check(kind="json_schema", schema=schema)], session=None)
    [outcome] = await checks.run(Record(response=json.dumps(value)))
    assert outcome.status == status


@pytest.mark.parametrize("schema", [{"patternProperties": {"^(a+)+$": {}}}, {"pattern": "(?=a)"}])
def test_a_schema_that_cannot_be_bounded_is_refused(schema):
    assert [key for key, _ in check_mistakes(Check(kind="json_schema", schema=schema))] == ["schema"]
