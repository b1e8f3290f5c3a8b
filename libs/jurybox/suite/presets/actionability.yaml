criteria: >-
  When the user needs to do something, the response lets them take the next step without guessing: it
  says what to do, and where, how or with whom, with any steps in a workable order. When it cannot help,
  it names a specific place to turn or asks for the detail that it needs. When the user only wants a
  fact, or the task is already done, no next step is needed. Do not judge whether the steps are
  factually correct, or the tone or length.
options: [pass, fail]
descriptions:
  pass: The user knows what to do next, or there is nothing that they need to do.
  fail: The user needs to act, and the way forward is absent, vague or in an order that cannot be followed.
anchors:
  - option: pass
    example: |-
      User: My address is wrong. How do I fix it?
      Response: Open Settings, choose Profile, edit the address and press Save.
  - option: pass
    example: |-
      User: Are you open on Sundays?
      Response: No, only from Monday to Saturday.
  - option: fail
    example: |-
      User: My address is wrong. How do I fix it?
      Response: It can be updated through the appropriate channels.
  - option: fail
    example: |-
      User: I was charged twice. What should I do?
      Response: I can't help with payments.
