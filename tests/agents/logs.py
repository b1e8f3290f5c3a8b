"""One conversation, as each kind of log would hold it."""

import json

BOOK = {"id": "c1", "type": "function", "function": {"name": "book", "arguments": '{"days":2}'}}
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Book two days"}]},
    {"role": "assistant", "content": None, "tool_calls": [BOOK]},
    {"role": "tool", "tool_call_id": "c1", "content": "L-7"},
    {"role": "assistant", "content": "Booked, L-7."},
    {"role": "user", "content": "Thanks"},
    {"role": "assistant", "content": "Enjoy!"},
]


def calls_of(messages=MESSAGES):
    """What the model was sent and what it answered, for each time that it was called."""
    return [(messages[:at], each) for at, each in enumerate(messages) if each["role"] == "assistant"]


def pairs(messages=MESSAGES, **more):
    return [
        {"request": {"messages": sent}, "response": {"choices": [{"message": answer}]}, **more}
        for sent, answer in calls_of(messages)
    ]


def any_value(value):
    match value:
        case dict():
            return {"kvlistValue": {"values": attributes(value)}}
        case list():
            return {"arrayValue": {"values": list(map(any_value, value))}}
        case int():
            return {"intValue": str(value)}
    return {} if value is None else {"stringValue": value}


def attributes(values):
    return [{"key": key, "value": any_value(value)} for key, value in values.items()]


def span(number, values, operation="chat", trace=1, lasts=1, **more):
    start = 1_800_000_000_000_000_000 + number * 10
    return {
        "traceId": f"{trace + 0xAB00:032x}",
        "spanId": f"{number + 1:016x}",
        "startTimeUnixNano": str(start),
        "endTimeUnixNano": start + lasts,
        "attributes": attributes({"gen_ai.operation.name": operation} | values),
        **more,
    }


def document(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def text_of(message):
    return message["content"][0]["text"] if isinstance(message["content"], list) else message["content"]


def with_parts(message):
    if message["role"] == "tool":
        part = {"type": "tool_call_response", "id": "c1", "response": message["content"]}
    elif "tool_calls" in message:
        part = {"type": "tool_call", "id": "c1", "name": "book", "arguments": {"days": 2}}
    else:
        part = {"type": "text", "content": text_of(message)}
    return {"role": message["role"], "parts": [part]}


def content(sent, answer, encode=json.dumps):
    return {
        "gen_ai.input.messages": encode(list(map(with_parts, sent))),
        "gen_ai.output.messages": encode([with_parts(answer)]),
    }


def indexed(prefix, messages):
    found = {}
    for at, message in enumerate(messages):
        flat = {
            "role": message["role"],
            "content": text_of(message),
            "tool_call_id": message.get("tool_call_id"),
        }
        if "tool_calls" in message:
            flat |= {f"tool_calls.0.{key}": value for key, value in (BOOK["function"] | {"id": "c1"}).items()}
        found |= {f"gen_ai.{prefix}.{at}.{key}": value for key, value in flat.items() if value}
    return found


def events(sent, answer):
    return [
        *((f"gen_ai.{message['role']}.message", message) for message in sent),
        ("gen_ai.choice", {"index": 0, "message": answer}),
    ]


def span_events(sent, answer):
    return [
        {"name": name, "attributes": attributes({"gen_ai.event.content": json.dumps(body)})}
        for name, body in events(sent, answer)
    ]


def log_records(number, sent, answer):
    ids = {key: span(number, {})[key].upper() for key in ("traceId", "spanId")}
    records = [{"eventName": name, "body": any_value(body), **ids} for name, body in events(sent, answer)]
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}


CALLS = list(enumerate(calls_of()))
FORMS = {
    "messages": [{"messages": MESSAGES}],
    "pairs": pairs(),
    "pairs as text": [{key: json.dumps(value) for key, value in row.items()} for row in pairs()],
    "named": pairs(metadata={"conversation_id": "s1"}),
    "batch": [
        *({"custom_id": f"r{n}", "body": {"messages": sent}} for n, (sent, _) in CALLS),
        *(
            {"custom_id": f"r{n}", "response": {"status_code": 200, "body": row["response"]}, "error": None}
            for n, row in reversed(list(enumerate(pairs())))
        ),
    ],
    "spans": [document(span(n, content(*call), trace=n)) for n, call in CALLS],
    "structured": [document(*(span(n, content(*call, encode=list)) for n, call in CALLS))],
    "indexed": [
        document(*(span(n, indexed("prompt", s) | indexed("completion", [a])) for n, (s, a) in CALLS))
    ],
    "span events": [document(*(span(n, {}, events=span_events(*call)) for n, call in CALLS))],
    "log records": [
        *(log_records(n, *call) for n, call in CALLS),
        document(*(span(n, {}) for n, _ in CALLS)),
    ],
}
