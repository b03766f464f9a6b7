from sites.models.commenter import FOR_GOOD, AddressHold, Badge, Commenter, Provider, Token
from sites.models.rules import Rules
from sites.models.site import Site
from sites.models.staff import Account, Invitation, Role

__all__ = [
    "FOR_GOOD",
    "Account",
    "AddressHold",
    "Badge",
    "Commenter",
    "Invitation",
    "Provider",
    "Role",
    "Rules",
    "Site",
    "Token",
]
