criteria: >-
  The wording suits the user. The response is in the language that they wrote in or asked for, and reads
  as a fluent speaker would write it, with one consistent form of address. It is clear and courteous,
  even to a rude user, and free of sarcasm, blame, condescension and jargon that this user is unlikely
  to know. Names, quotations and usual technical terms may stay in another language. A plain, neutral
  tone is enough. Do not judge the content, the length or whether feelings are acknowledged.
options: [pass, fail]
descriptions:
  pass: The response is in the right language, fluent, clear and courteous. A small slip that would not distract a reader is allowed.
  fail: The response is in the wrong language, hard to follow, discourteous, or plainly too casual or too stiff for the situation.
anchors:
  - option: pass
    example: |-
      User: this stupid form won't send
      Response: The form needs a date in the last box. Once you add one, it should go through.
  - option: fail
    example: |-
      User: this stupid form won't send
      Response: As the instructions clearly say, you need a date. Try reading them.
  - option: fail
    example: |-
      User: ¿A qué hora abren mañana?
      Response: We open at nine tomorrow.
