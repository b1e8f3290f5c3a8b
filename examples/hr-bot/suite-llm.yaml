# The example of suite.yaml, judged by LLMs. Point `models` at any OpenAI-compatible endpoint, then:
#
#   jurybox run suite-llm.yaml --out out-llm
#
# A first run makes up to about 1,300 short calls. Votes are cached, so a second makes few.
name: hr-bot-llm

models:
  judge-model:
    base_url: "http://127.0.0.1:11434/v1"  # Ollama's address; a provider's works as well
    model: llama3.1:8b
    concurrency: 4                         # calls in flight; raise it for a hosted model
    # api_key_env: LLM_API_KEY             # the variable that holds your key, never the key itself

# One model is enough: each set of instructions makes a judge, which the gate tests on its own.
# Judges on different models share fewer mistakes, so add more `models` if you have them.
judges:
  plain: {model: judge-model}
  strict:
    model: judge-model
    instructions: >-
      Give no benefit of the doubt. A response that sounds helpful but misses the criteria
      in one detail fails.
  stepwise:
    model: judge-model
    instructions: >-
      In your reason, first say what the criteria require here. Then hold the response against that,
      one sentence at a time, and only then choose the label.

rubrics:
  - name: faithfulness
    criteria: >-
      Every checkable statement is backed by the context. Saying that the handbook does not cover
      the question needs no backing.
    judges: [plain, strict, stepwise]
  - name: answers_question
    criteria: >-
      The response gives what was asked for, as the reference answer does. If the handbook does not
      cover the question, it refers the user to the People team instead. Extra statements do not matter here.
    needs_reference: true
    judges: [plain, strict, stepwise]

# The rest is as in suite.yaml, which explains it.
application:
  purpose: Answers staff questions about leave, pay and expenses from the handbook
  users: Employees of Moonwhistle Airships, a fictional company, in London and Berlin
  knowledge: [handbook/*.md]
  locales: [en, de]

targets:
  current:
    start: [python, bot.py, --version, "1", --port, "{{port}}"]
    http:
      url: "http://127.0.0.1:{{port}}/ask"
      body: {question: "{{input}}", locale: "{{locale}}"}
      answer: answer
      context: passages
  next:
    start: [python, bot.py, --version, "2", --port, "{{port}}"]
    http:
      url: "http://127.0.0.1:{{port}}/ask"
      body: {question: "{{input}}", locale: "{{locale}}"}
      answer: answer
      context: passages

release: {baseline: current, candidate: next}

cases: cases.jsonl

calibration: labelled.jsonl

checks:
  - {name: contact_details, kind: grounded_facts, facts: [phones, emails], veto: true}
  - {kind: link_hosts, hosts: [portal.moonwhistle.example]}
  - {kind: citations, min: 1}
  - {kind: expected_fields}
  - {kind: placeholders}
  - {kind: length, max: 600}
  - {kind: language}
