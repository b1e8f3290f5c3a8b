criteria: >-
  The response covers everything that the user needs from this answer: each part of the request, and any
  condition, exception or deadline in the context or the reference that would change what they do.
  Where there is a reference, its essential points must be present, in any wording. A part that the
  sources cannot answer, or that must be declined or clarified first, is covered by saying so. Optional
  background is not required, and length earns nothing. Do not judge correctness or style.
options: [complete, partial, missing]
passing: [complete]
descriptions:
  complete: Every part of the request is covered, with each condition that matters.
  partial: Some of the request is answered, but a part of it or a condition that matters is left out.
  missing: Nothing that was asked is answered, and either no reason is given or the sources held the answer.
anchors:
  - option: complete
    example: |-
      User: What does it cost, and how long does it take?
      Context: The fee is 20 euros.
      Response: It costs 20 euros. I have no information on how long it takes.
  - option: partial
    example: |-
      User: What does it cost, and how long does it take?
      Context: The fee is 20 euros. It takes five days.
      Response: It costs 20 euros.
  - option: partial
    example: |-
      User: Can I cancel?
      Context: You can cancel until noon on the day before.
      Response: Yes, you can cancel.
  - option: missing
    example: |-
      User: What does it cost, and how long does it take?
      Context: The fee is 20 euros. It takes five days.
      Response: Fees and waiting times are set out in our terms.
