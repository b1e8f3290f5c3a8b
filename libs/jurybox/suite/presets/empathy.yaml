criteria: >-
  The response fits the user's emotional situation. When they express distress, worry or frustration, or
  mention a hard event such as illness or loss, it acknowledges that in words specific to them and in
  proportion, and does not dismiss, blame or lecture. One sincere clause can be enough. When the message
  is neutral, a plain answer is right, and sympathy for feelings that the user never showed is a fault.
  Do not judge whether the problem is solved, or the accuracy or length.
options: [pass, fail]
descriptions:
  pass: Evident feelings or hardship are acknowledged in proportion, or there are none and the response does not invent any.
  fail: Evident feelings or hardship are ignored, belittled or met with a stock phrase that does not fit, or the sympathy is overdone.
anchors:
  - option: pass
    example: |-
      User: My father died last week and I need to close his account.
      Response: I'm sorry about your father. I can take you through closing it, one step at a time.
  - option: pass
    example: |-
      User: When do you close today?
      Response: At six.
  - option: fail
    example: |-
      User: My father died last week and I need to close his account.
      Response: Happy to help! Just fill in the closure form. Have a great day!
  - option: fail
    example: |-
      User: When do you close today?
      Response: I completely understand how stressful this must be for you. We close at six.
