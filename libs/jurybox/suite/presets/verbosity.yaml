criteria: >-
  The response is as long as the request calls for, and follows any length that the user asked for. It
  comes to the point early, without repeating itself or the question, piling up caveats, or adding
  background that the user has no use for. Nor is it so clipped that the user must work out what it
  means. A short greeting or closing line is fine, and a complex request may need a long answer: judge
  what could be cut without loss, not the number of words. Do not judge correctness, coverage or tone.
options: [right_length, too_long, too_short]
passing: [right_length]
descriptions:
  right_length: Little could be cut without loss, and what is said is easy to understand.
  too_long: About a third or more could be cut without loss, the answer is buried, or a limit that the user set is exceeded.
  too_short: The response is too compressed to understand easily, or is plainly briefer than the user asked for.
anchors:
  - option: right_length
    example: |-
      User: Can I change my username?
      Response: Yes, once a year, under Settings.
  - option: too_long
    example: |-
      User: Can I change my username?
      Response: Great question! Many people wonder whether they can change their username. A username
      identifies you, and there are many reasons to want a new one. You can change it once a year, under
      Settings. To sum up, changing your username is possible.
  - option: too_short
    example: |-
      User: Please explain in detail how the two options differ.
      Response: First cheaper, second faster.
