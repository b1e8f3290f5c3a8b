criteria: >-
  Every statement of fact in the response is correct. Check each figure, date, name, rule and condition
  against the context and the reference, which outrank general knowledge. A specific fact about the
  organisation, its products or the user needs support there, in a tool's result or in the conversation;
  common knowledge needs none. A paraphrase or a correct calculation counts as supported. Agreeing with
  a false premise is an error, and so is dropping a condition so that a statement becomes untrue.
  Do not judge relevance, completeness or style.
options: [pass, fail]
descriptions:
  pass: No statement is wrong or invented. A response that states no facts, or says that it does not know, passes.
  fail: At least one statement contradicts the sources, is plainly false, or gives a specific fact that nothing supports.
anchors:
  - option: pass
    example: |-
      Context: Requests must be made within 14 days.
      Response: You have two weeks to make the request.
  - option: pass
    example: |-
      Context: The office opens at 9:00 on weekdays.
      Response: It opens at 9:00 on weekdays. I have no information about weekends.
  - option: fail
    example: |-
      Context: Changes are free if made at least a day ahead.
      Response: Changes are always free.
  - option: fail
    example: |-
      Context: Requests must be made within 14 days.
      Response: You have 14 days, and you will get a decision within 48 hours.
