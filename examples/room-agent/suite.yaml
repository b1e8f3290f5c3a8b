# An agent that talks for several turns, calls tools and retrieves passages. It needs no API key:
#
#   jurybox run suite.yaml --out out
name: room-agent

application:
  purpose: Books meeting rooms, and answers questions about them from a guide
  users: Employees of Moonwhistle Airships, a fictional company
  locales: [en]

targets:
  current:
    start: [python, agent.py, --port, "{{port}}"]
    http:
      url: "http://127.0.0.1:{{port}}/chat"
      # The agent is sent only the latest message. It remembers the rest by its session's id,
      # which Jurybox reads from the first reply and sends back.
      body: {message: "{{input}}", session: "{{session}}"}
      session: session
      answer: answer
      context: passages
      tool_calls: steps
  mended:
    start: [python, agent.py, --mended, --port, "{{port}}"]
    http:
      url: "http://127.0.0.1:{{port}}/chat"
      body: {message: "{{input}}", session: "{{session}}"}
      session: session
      answer: answer
      context: passages
      tool_calls: steps

release: {baseline: current, candidate: mended}

# Each case scripts the user's lines. With a `goal` in their place, a model would play the user.
cases: scenarios.jsonl

# Responses that the judge is tested on before its votes count. These are model-labelled.
calibration: labelled.jsonl

checks:
  # In every turn, each number must come from the user, a passage or a tool.
  - {kind: grounded_facts, name: keeps_details}
  # The calls that a case lists under `expected_calls` must be made, in order.
  - {kind: expected_calls}
  - {kind: permitted_tools, tools: [find_room, book_room]}
  # The values that a case lists under `expected` must be said.
  - {kind: expected_fields, name: right_answer}

judges:
  backed-actions: {heuristic: backed_actions}

rubrics:
  # Each turn is judged by what came before it. As a veto, it also judges what a check has stopped.
  - {preset: claimed_actions, scope: turn, veto: true, judges: [backed-actions]}
