"""What each call needs. A call that is not here is refused to all but the operator's token."""

from typing import NamedTuple

from jurybox_gateway.people.roles import Need


class Rule(NamedTuple):
    need: Need
    # Whether it changes anything, and so goes into the audit log even when it is allowed.
    changes: bool


_READS: dict[Need, str] = {
    "member": "GetRun ListPresets ListQueues",
    "reviewer": "TakeItem GetAssistance",
    "viewer": """
        ListRuns WatchRun GetReport StreamItems StreamRecord StreamGeneration ListRunSummaries ListRevisions
        ListItems GetCase GetTrends ListLabelHistory GetLabelling StreamLabels ExportReport
        GetSuite ListSuites GetThemes
    """,
    "editor": """
        PlanCases StreamGolden ListGolden MeasureCoverage ExportSuite EstimateSuite
        MeasureSuiteCoverage ListCredentials
    """,
    "admin": "ListPeople GetProject ListTokens ListAuditEvents",
    "operator": "GetLink GetSession ListProjects",
}
_CHANGES: dict[Need, str] = {
    "reviewer": "GiveLabel SkipItem UndoLabel",
    "editor": """
        SubmitRun ReviseRun ResumeRun CancelRun StartRelease ProbeTarget Score ImportLabels KeepLabels
        DrawMore KeepRegression KeepGolden ImportGolden ApproveGolden DecideGolden SaveSuite DeleteSuite
        AdoptSuite PutSuiteFiles DeleteSuiteFile StartSuite
    """,
    "admin": "InvitePerson RenewLink CreateLink ChangeRole RemovePerson CreateToken RevokeToken DeleteRuns",
    "operator": "SignIn SignOut CreateProject SetBudget DeleteProject CreateOperatorLink",
}
RULES = {
    name: Rule(need, changes)
    for changes, table in ((False, _READS), (True, _CHANGES))
    for need, names in table.items()
    for name in names.split()
}
