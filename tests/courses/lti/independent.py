"""An LMS whose side of LTI is all done by `lti1p3platform`. This adds only pages and storage."""

import json
from html import escape

from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

from tests.courses.lti.platforms import Answer, Served, pem_pair, posting_page


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class LibraryRequest(Request):
    def build_metadata(self, asked):
        query = {
            name: int(value) if name in ("page", "limit") else value for name, value in asked.query.items()
        }
        body = json.loads(asked.body) if asked.body.startswith(b"{") else None
        return {
            "method": asked.method,
            "get_data": query,
            "form_data": {},
            "headers": asked.headers,
            "json": body,
        }


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return posting_page(launch_data.pop("launch_url"), launch_data)


class Roster(NamesRoleProvisioningService):
    def get_member_data_page(self, page=1, limit=None, **_):
        members = [{"user_id": subject, **each} for subject, each in self.people.items()]
        return {
            "content": members[(page - 1) * limit : page * limit],
            "has_next": page * limit < len(members),
        }

    def get_context_by_id(self):
        return Context(id="context-1", label="ML", title="ML 101")


class Grades(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self, **_):
        items = enumerate(self.lms.items)
        columns = [
            each["lineItem"] | {"id": self.lms.column_url(n)} for n, each in items if "lineItem" in each
        ]
        return {"content": columns, "has_next": False}

    def update_score(self, line_item_id, score):
        self.lms.scores[self.lms.items[line_item_id]["title"], score["userId"]] = score
        return UpdateScoreStatus.SUCCESS


class IndependentLms(Served):
    """`/course?as=SUBJECT&open=WHAT` frames the picker, or the link of that number."""

    def __init__(self, tool_url, people):
        self.tool_url, self.people, self.items, self.scores = tool_url, people, [], {}

    def __enter__(self):
        super().__enter__()
        private, public = pem_pair("independent")
        self.configuration = Configuration(
            registration=Registration()
            .set_iss(self.url)
            .set_client_id("client-1")
            .set_deployment_id("deployment-1")
            .set_oidc_login_url(f"{self.tool_url}/lti/login/")
            .set_launch_url(f"{self.tool_url}/lti/launch/")
            .set_deeplink_launch_url(f"{self.tool_url}/lti/launch/?picker=1")
            .set_tool_key_set_url(f"{self.tool_url}/lti/keys/")
            .set_platform_private_key(private)
            .set_platform_public_key(public)
        )
        return self

    def column_url(self, number):
        return f"{self.url}/columns/{number}"

    def answer(self, asked):
        configuration, request = self.configuration, LibraryRequest(asked)
        grades = Grades(request, configuration, f"{self.url}/columns")
        grades.lms = self
        match asked.path.split("/")[1:]:
            case ["course"]:
                login = Login(request, configuration)
                login.set_lti_message_hint(asked.query["open"])
                if asked.query["open"] == "picker":
                    login.set_deeplinking_launch_url()
                address = escape(login.initiate_login(asked.query["as"]))
                return Answer(f'<h1>LMS</h1><iframe src="{address}" width="700" height="560"></iframe>')
            case ["auth"]:
                return Answer(
                    self._launch(request, asked.query["login_hint"], asked.query["lti_message_hint"])
                )
            case ["keys"]:
                return Answer(configuration.get_jwks())
            case ["token"]:
                return Answer(configuration.get_access_token(asked.form))
            case ["picked"]:
                self.items += (added := configuration.validate_deeplinking_resp(asked.form))
                return Answer(f"<p>Added {len(added)}</p>")
            case ["members"]:
                roster = Roster(request, configuration, f"{self.url}/members")
                roster.people = self.people
                done = roster.handle_resp(roster.handle_get_members)
                after = done.result and done.result.pop("next", None)
                return Answer(done.result, done.code, (("Link", generate_next_link(after)),) if after else ())
            case ["columns"]:
                done = grades.handle_resp(grades.handle_get_lineitems)
                return Answer(done.result and done.result["content"], done.code)
            case ["columns", number, "scores"]:
                return Answer(
                    None, grades.handle_resp(grades.handle_update_score, line_item_id=int(number)).code
                )
        return Answer(None, 404)

    def _launch(self, request, subject, what):
        launch, person = Launch(request, self.configuration), self.people[subject]
        launch.set_user_data(subject, person["roles"], person["name"], person["email"])
        launch.set_launch_context_claim("context-1", context_title="ML 101")
        launch.set_nrps(f"{self.url}/members?limit=2")
        if what == "picker":
            launch.set_ags(f"{self.url}/columns").set_dl(f"{self.url}/picked")
        else:
            item = self.items[int(what)]
            launch.set_resource_link_claim(what)
            launch.set_custom_parameters_claim(item["custom"])
            launch.set_ags(f"{self.url}/columns", self.column_url(what) if "lineItem" in item else None)
        return launch.lti_launch()
