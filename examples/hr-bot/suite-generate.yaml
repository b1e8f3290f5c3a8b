# The example again, starting from nothing but the handbook. Point `models` at an endpoint, then:
#
#   jurybox generate suite-generate.yaml --count 60 --out out-generated
#   jurybox cases approve suite-generate.yaml --all
#   jurybox run suite-generate.yaml --out out-generated
#
# The first run asks for labels, and says how to give them.
name: hr-bot-generated

application:
  purpose: Answers staff questions about leave, pay and expenses from the handbook
  users: Employees of Moonwhistle Airships, a fictional company, in London, Berlin and Athens
  knowledge: [handbook/*.md]
  locales: [en, de, el]  # The bot knows no Greek, which the report will show.

models:
  llm:
    base_url: "http://127.0.0.1:11434/v1"  # Ollama's address; a provider's works as well
    model: llama3.1:8b
    concurrency: 4
    # api_key_env: LLM_API_KEY

generator:
  model: llm
  personas: 5

targets:
  current:
    start: [python, bot.py, --version, "1", --port, "{{port}}"]
    # With no `context` path, judges get the handbook's passages for each claim.
    http:
      url: "http://127.0.0.1:{{port}}/ask"
      body: {question: "{{input}}", locale: "{{locale}}"}
      answer: answer

# Sixty cases are few, so one sample tests the judges for all three locales.
pool_locales: true
sample_size: 40

rubrics:
  - {preset: factual_accuracy, mode: claims, judges: [llm]}
  - {preset: task_relevance, judges: [llm]}
