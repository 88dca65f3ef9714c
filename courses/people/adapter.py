"""Where allauth's accounts differ here from its defaults."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter

from courses.models import User
from courses.people.accounts import end_access
from exercises.submissions import Refused

logger = logging.getLogger(__name__)
_ON_A_ROSTER = "If you are on a course's roster, ask your instructor for your sign-in link."


class Accounts(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": f"That username is taken. {_ON_A_ROSTER}",
        "email_taken": f"An account already has that address. {_ON_A_ROSTER}",
        "username_password_mismatch": "That username and password do not match.",
        "email_password_mismatch": "That address and password do not match.",
    }

    def set_password(self, user: User, password: str) -> None:
        """Set the password and end all other access, since a token would let in whoever it shuts out."""
        end_access(user, password)
        self.lift_lockout(user)

    def lift_lockout(self, user: User) -> None:
        """Forget the wrong guesses at an old password, which would keep the new one out."""
        for login in filter(None, [user.username, user.email]):
            self._delete_login_attempts_cached_email(self.request, email=login)

    def send_mail(self, *arguments: Any, **options: Any) -> None:
        try:
            super().send_mail(*arguments, **options)
        except OSError as error:
            logger.error("Mail could not be sent: %s", error)
            raise Refused(
                "The mail could not be sent. Ask your instructor for a sign-in link.", 503
            ) from error
