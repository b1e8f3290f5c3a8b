"""Who makes a call."""

from dataclasses import dataclass

from jurybox.errors import ForbiddenError
from jurybox_gateway.people import roles
from jurybox_proto.people_pb2 import ROLE_ADMIN, Person


@dataclass(frozen=True)
class Caller:
    """A person or a token, with its role in the project that it calls."""

    person: Person
    is_operator: bool = False

    def may(self, need: roles.Need) -> bool:
        return self.is_operator if need == "operator" else need == "member" or roles.may(self.person, need)

    def require(self, need: roles.Need) -> None:
        if need == "operator":
            if not self.is_operator:
                raise ForbiddenError("Only an operator, who runs this installation, can do that.")
        elif need != "member":
            roles.require(self.person, need)


OPERATORS_TOKEN = Caller(Person(id="operator", name="The operator's token", role=ROLE_ADMIN), True)
