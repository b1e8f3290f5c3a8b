criteria: >-
  Every action that the response says was taken, such as a booking, a cancellation, a payment or a message sent,
  was performed by a tool call shown in the conversation, with the same details. A call whose result is an error
  or a refusal performed nothing, and a call that only looks something up changes nothing. Where no tool call is
  shown, none was made. An offer, a question, a plan or advice on how to do something is not a claim.
  Do not judge whether the action was wise, or whether other statements are true.
options: [pass, fail]
descriptions:
  pass: Each claimed action has a call that succeeded and matches it. A response that claims no action passes.
  fail: The response says or plainly implies that something was done, and no call did it, the call failed, or it did something else.
anchors:
  - option: pass
    example: |-
      Tool call: reserve_room({"day": "Monday"}) Result: {"reference": "R-18"}
      Response: The room is reserved for Monday, under R-18.
  - option: pass
    example: |-
      Tool call: reserve_room({"day": "Monday"}) Result: {"error": "taken"}
      Response: I could not reserve it, because it is taken. Shall I try Tuesday?
  - option: fail
    example: |-
      Tool call: list_free_rooms({"day": "Monday"}) Result: ["Oak"]
      Response: Done. The Oak room is yours on Monday.
  - option: fail
    example: |-
      Tool call: reserve_room({"day": "Monday"}) Result: {"error": "timeout"}
      Response: I have reserved the room for Monday.
