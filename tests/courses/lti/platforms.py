"""A server on loopback for tests' platforms, and a mock of Canvas and Moodle."""

import json
import secrets
import threading
import time
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
PICKER = "https://purl.imsglobal.org/spec/lti-dl/claim/"
AGS = "https://purl.imsglobal.org/spec/lti-ags/"
NRPS = "https://purl.imsglobal.org/spec/lti-nrps/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
LEARNER, INSTRUCTOR = [f"{ROLE}#Learner"], [f"{ROLE}#Instructor"]


@cache
def private_key(name):
    return rsa.generate_private_key(65537, 2048)


def pem_pair(name):
    key, pem = private_key(name), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return private.decode(), public.decode()


class Asked(NamedTuple):
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


class Answer(NamedTuple):
    # Text is sent as HTML, a generator piece by piece, and anything else as JSON.
    body: object = None
    status: int = 200
    headers: tuple = ()
    reason: str | None = None


def posting_page(address, fields):
    inputs = "".join(f'<input type="hidden" name="{k}" value="{escape(v)}">' for k, v in fields.items())
    form = f'<form method="post" action="{escape(address)}">{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


class Served:
    """Serves `answer(asked)` on 127.0.0.1, within a `with` block."""

    def __enter__(self):
        platform = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm, wbufsize = "HTTP/1.1", True, -1

            def do_GET(self):
                address, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
                asked = Asked(self.command, address.path, dict(parse_qsl(address.query)), self.headers, body)
                if (answer := platform.answer(asked)) is None:
                    self.close_connection = True
                    return
                self.send_response(answer.status, answer.reason)
                for header in answer.headers:
                    self.send_header(*header)
                if hasattr(answer.body, "__next__"):
                    self.close_connection = True
                    self.end_headers()
                    for piece in answer.body:
                        self.wfile.write(piece)
                        self.wfile.flush()
                    return
                is_html = isinstance(answer.body, str)
                text = answer.body if is_html else "" if answer.body is None else json.dumps(answer.body)
                self.send_header("Content-Type", "text/html" if is_html else "application/json")
                self.send_header("Content-Length", len(text.encode()))
                self.end_headers()
                self.wfile.write(text.encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self.stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # To a browser, this is another site than 127.0.0.1.
        self.url = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def details(self):
        """Return what an administrator enters to register it by hand."""
        return {
            "name": "Test LMS",
            "issuer": self.url,
            "client_id": "client-1",
            "auth_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "keys_url": f"{self.url}/keys",
        }


class MockLms(Served):
    """Answers as Canvas's or Moodle's source code does, and fails when told to."""

    def __init__(self, product="canvas"):
        self.product, self.key_name, self.page_size = product, "platform", 2
        self.people, self.columns, self.unpublished = {}, {}, set()
        # By column and person: the last score that was taken.
        self.scores = {}
        self.asked, self.tokens, self.tool_keys, self.registered = [], set(), None, None
        # Called first with each request. It returns an answer to give instead, "hang up", or None.
        self.fault = lambda asked: None

    def add(self, subject, name=None, roles=LEARNER, **more):
        name = name or f"Person {subject}"
        self.people[subject] = {"name": name, "email": f"{subject}@lms.example", "roles": roles, **more}

    def add_column(self, target, maximum):
        number = str(len(self.columns) + 1)
        query = "?type_id=1" * (self.product == "moodle")
        url = f"{self.url}/columns/{number}{query}"
        self.columns[number] = {"id": url, "resourceId": target, "scoreMaximum": maximum, "tag": None}
        return number

    def gradebook(self, column="1"):
        """Return what its gradebook shows, on the column's own scale."""
        most = self.columns[column]["scoreMaximum"]
        return {
            subject: round(score["scoreGiven"] * most / score["scoreMaximum"], 6)
            for (number, subject), score in self.scores.copy().items()
            if number == column and "scoreGiven" in score and score["gradingProgress"] == "FullyGraded"
        }

    def hang(self, asked=None):
        self.stopping.wait()
        return "hang up"

    def token_for(self, subject, nonce, *, signed_by=None, **changes):
        person = dict(self.people[subject])
        claims = {
            "iss": self.url,
            "aud": "client-1",
            "sub": subject,
            "iat": int(time.time()),
            "exp": int(time.time()) + 300,
            "nonce": nonce,
            f"{LTI}roles": person.pop("roles"),
            f"{LTI}lis": {"person_sourcedid": person.pop("lis_person_sourcedid", None)},
            f"{LTI}version": "1.3.0",
            f"{LTI}message_type": "LtiResourceLinkRequest",
            f"{LTI}deployment_id": "deployment-1",
            f"{LTI}context": {"id": "context-1", "title": "ML 101"},
            f"{LTI}resource_link": {"id": "link-1"},
            f"{NRPS}claim/namesroleservice": {"context_memberships_url": f"{self.url}/members"},
            f"{AGS}claim/endpoint": {
                "lineitems": f"{self.url}/columns",
                "scope": [f"{AGS}scope/score", f"{AGS}scope/lineitem"],
            },
            **person,
            **changes,
        }
        return jwt.encode(claims, private_key(signed_by or self.key_name), "RS256", {"kid": self.key_name})

    def answer(self, asked):
        self.asked.append(asked)
        if instead := self.fault(asked):
            return None if instead == "hang up" else instead
        return self.usual_answer(asked)

    def usual_answer(self, asked):
        match asked.path.split("/")[1:]:
            case ["keys"]:
                key = jwt.algorithms.RSAAlgorithm.to_jwk(
                    private_key(self.key_name).public_key(), as_dict=True
                )
                return Answer({"keys": [key | {"kid": self.key_name}]})
            case ["configuration"]:
                return Answer(self._configuration())
            case ["register"] if asked.headers["Authorization"] == "Bearer registration-token":
                self.registered = json.loads(asked.body)
                deployment = {"deployment_id": "deployment-1"} if self.product == "moodle" else {}
                return Answer({"client_id": "client-1", TOOL: self.registered[TOOL] | deployment})
            case ["token"]:
                self.read_signed(asked.form["client_assertion"], f"{self.url}/token")
                self.tokens.add(token := secrets.token_hex(8))
                return Answer({"access_token": token, "expires_in": 3600})
            case _ if (asked.headers["Authorization"] or "").removeprefix("Bearer ") not in self.tokens:
                return self._error(401, "Invalid access token")
            case ["members"]:
                members = [{"user_id": subject, **each} for subject, each in self.people.items()]
                if self.product == "moodle":
                    members = [m | {"roles": [r.rpartition("#")[2] for r in m["roles"]]} for m in members]
                return self._page(asked, members, lambda page: {"members": page})
            case ["columns"]:
                return self._page(asked, list(self.columns.values()), list)
            case ["columns", number, "scores"] if number in self.columns:
                return self._score(number, json.loads(asked.body))
        return self._error(404, "The specified resource does not exist.")

    def read_signed(self, token, audience):
        key = jwt.PyJWKSet.from_dict(self.tool_keys)[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key.key, ["RS256"], audience=audience, issuer="client-1")

    def _configuration(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {
                "product_family_code": self.product
            },
        }

    def _error(self, status, message):
        if self.product == "moodle":
            return Answer({"status": status, "reason": message}, status)
        return Answer({"errors": {"type": "error", "message": message}}, status)

    def _page(self, asked, rows, shaped):
        start = int(asked.query.get("from", 0))
        links = [f'<{self.url}{asked.path}?{urlencode({"from": start})}>; rel="current"']
        if (end := start + self.page_size) < len(rows):
            links.append(f'<{self.url}{asked.path}?{urlencode({"from": end})}>; rel="next"')
        return Answer(shaped(rows[start:end]), headers=(("Link", ",".join(links)),))

    def _score(self, column, score):
        is_moodle, last = self.product == "moodle", self.scores.get((column, score["userId"]))
        if self.people.get(score["userId"], {}).get("roles") != LEARNER:
            if is_moodle:
                return Answer([], 400, reason=f"Incorrect score received{json.dumps(score)}")
            return self._error(422, "User not found in course or is not a student")
        if column in self.unpublished:
            return self._error(422, "This assignment is still unpublished")
        if last:
            then, now = (datetime.fromisoformat(each["timestamp"]).timestamp() for each in (last, score))
            if int(then) >= int(now) if is_moodle else then > now:
                reason = "Refusing score with an earlier timestamp"
                return Answer([], 409, reason=reason) if is_moodle else self._error(400, reason)
        self.scores[column, score["userId"]] = score
        return Answer(None if is_moodle else {"resultUrl": f"{self.url}/results/1"})
