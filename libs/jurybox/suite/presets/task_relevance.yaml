criteria: >-
  The response addresses what the user is asking for in their latest message, read in the light of the
  earlier turns, and respects the details that they gave. Asking for clarification is relevant when the
  request is really unclear. So is correcting a false premise, or saying that this particular request
  cannot be met. Sharing words with the question is not enough. Do not judge whether the response is
  correct, complete or concise.
options: [pass, fail]
descriptions:
  pass: The main content of the response is about the user's actual request.
  fail: The response answers another question, ignores a detail that changes the request, or is generic text that would fit any request.
anchors:
  - option: pass
    example: |-
      User: How do I change my appointment?
      Response: Open the booking, choose Reschedule and pick a new time.
  - option: pass
    example: |-
      User: I have a booking and a subscription. Cancel it, please.
      Response: Which should I cancel, the booking or the subscription?
  - option: fail
    example: |-
      User: How do I change my appointment?
      Response: To make your first appointment, create an account and choose a time.
  - option: fail
    example: |-
      User: The reset email never arrives. How else can I sign in?
      Response: Choose "Forgot password" and follow the link in the reset email.
