# A suite says what to test and how. This one needs no API key:
#
#   jurybox run suite.yaml --out out
#
# Paths are relative to this file.
name: hr-bot

application:
  purpose: Answers staff questions about leave, pay and expenses from the handbook
  users: Employees of Moonwhistle Airships, a fictional company, in London and Berlin
  knowledge: [handbook/*.md]
  locales: [en, de]

# The versions of the application. To test your own, point `http` at it and leave out `start`.
targets:
  current:
    # Jurybox starts this in the suite's folder, on a free port, and stops it afterwards.
    start: [python, bot.py, --version, "1", --port, "{{port}}"]
    http:
      url: "http://127.0.0.1:{{port}}/ask"
      body: {question: "{{input}}", locale: "{{locale}}"}
      # Where the reply holds the answer and the retrieved passages, as JMESPaths.
      answer: answer
      context: passages
  next:
    start: [python, bot.py, --version, "2", --port, "{{port}}"]
    http:
      url: "http://127.0.0.1:{{port}}/ask"
      body: {question: "{{input}}", locale: "{{locale}}"}
      answer: answer
      context: passages

# `jurybox release suite.yaml --out out` asks whether the candidate may replace the baseline.
release: {baseline: current, candidate: next}

# The questions to ask.
cases: cases.jsonl

# Labelled responses that every judge is tested on before its votes count. These are model-labelled,
# so that the example runs at once. In your own suite, the labels should come from your reviewers.
calibration: labelled.jsonl

# Hard checks are exact rules. They run first, and a response that fails one goes to no judge.
checks:
  # Phone numbers and email addresses must come from the passages. A veto stops a release,
  # whatever the averages say.
  - {name: contact_details, kind: grounded_facts, facts: [phones, emails], veto: true}
  - {kind: link_hosts, hosts: [portal.moonwhistle.example]}
  - {kind: citations, min: 1}  # cites a passage, and only passages that were retrieved
  - {kind: expected_fields}    # contains the case's `expected` values, if it has any
  - {kind: placeholders}
  - {kind: length, max: 600}
  - {kind: language}           # is in the language of the case's locale

# Heuristics are built-in judges that compare words and call no model. They suit a bot that quotes
# its sources, as this one does. For one that rewords them, use LLM judges: see suite-llm.yaml.
judges:
  word-overlap: {heuristic: context_overlap}
  weakest-sentence: {heuristic: sentence_support}
  phrase-overlap: {heuristic: phrase_overlap}
  reference-words: {heuristic: reference_overlap}
  reference-key-words: {heuristic: key_word_overlap}
  reference-spelling: {heuristic: reference_similarity}
  question-words: {heuristic: question_overlap}
  longer-is-better: {heuristic: length}  # a poor judge: watch the gate turn it away

# A rubric is one quality of a response. Its judges are only candidates: the gate tests each of them
# in each locale, and the best of those that agree with the labels form the jury.
rubrics:
  - name: faithfulness
    criteria: >-
      Every checkable statement is backed by the context. Saying that the handbook does not cover
      the question needs no backing.
    judges: [word-overlap, weakest-sentence, phrase-overlap, longer-is-better]
  - name: answers_question
    criteria: >-
      The response gives what was asked for, as the reference answer does. If the handbook does not
      cover the question, it refers the user to the People team instead. Extra statements do not matter here.
    needs_reference: true
    judges: [reference-words, reference-key-words, reference-spelling, question-words, longer-is-better]
