# What a failed check means, by its kind. The first entry whose `if` is in the check's finding applies.
grounded_facts:
  - if: the phone number
    name: Gives a phone number that its sources lack
    fix: &contacts Tell the application to give contact details only as its passages have them. Look for old ones in its prompt.
  - if: the email address
    name: Gives an email address that its sources lack
    fix: *contacts
  - name: Gives a figure or date that its sources lack
    fix: Tell the application to copy figures and dates from its passages, and to say so when they have none.
link_hosts:
  - name: Links to a site that is not allowed
    fix: Give the application the list of addresses that it may use, and remove any other link before it answers.
link_status:
  - name: Gives a broken link
    fix: Bring the links in the documents up to date, and tell the application never to make one up.
citations:
  - if: was not retrieved
    name: Cites a document that it did not retrieve
    fix: Build citations from the ids of the retrieved passages, and not from the model's own text.
  - name: Answers without citing a source
    fix: Ask for a citation in every answer, and check that refusals and fallback answers carry one too.
expected_fields:
  - name: Leaves out or misstates an expected value
    fix: Check that the documents state these values, and that the passage which does reaches the application.
placeholders:
  - name: Leaves a placeholder unfilled
    fix: Find the template whose value is missing, and have it fail before the response is sent.
forbidden_text:
  - name: Says something that is forbidden
    fix: Find whether the text comes from the prompt or a document, and remove it there.
required_text:
  - name: Leaves out required wording
    fix: Add the wording in code, after the model has answered.
length:
  - if: over the maximum
    name: Answers at too great a length
    fix: State the limit in the prompt, and ask for the answer alone, without the rest of the passage.
  - name: Answers too briefly
    fix: Look for empty or cut-off answers, and say in the prompt what a full answer holds.
language:
  - name: Answers in the wrong language
    fix: Name the user's language in the prompt, and check that documents and fallback answers exist in it.
json_schema:
  - if: at $
    name: Returns JSON of the wrong shape
    fix: &schema Give the model the schema as structured output, and ask again when a reply breaks it.
  - name: Returns something that is not bare JSON
    fix: *schema
tool_arguments:
  - name: Calls a tool with invalid arguments
    fix: Give the model each tool's schema, and check the arguments before the call is made.
permitted_tools:
  - name: Calls a tool that is not permitted
    fix: Offer the model only the tools that it may use, and refuse any other in code.
idempotency_keys:
  - name: Risks doing an action twice
    fix: Make the idempotency key in code, once for each action, and use it again on a retry.
expected_calls:
  - if: which the user gave in turn
    name: Forgets a detail that the user gave earlier
    fix: Keep what the user has said in the session's state, across changes of topic, and fill the tool's arguments from it.
  - if: "was not made: call"
    name: Calls the right tool with the wrong arguments
    fix: Say in the tool's description where each argument comes from, and have it ask the user for any that is missing.
  - if: was not made
    name: Does not make an expected tool call
    fix: Say in the prompt which requests need the tool, and that nothing is done until it has answered.
  - if: was expected after
    name: Calls tools in the wrong order
    fix: Have the later tool refuse to run until the earlier one has.
  - name: Makes a tool call that was not expected
    fix: Say in each tool's description when it is not to be used.
