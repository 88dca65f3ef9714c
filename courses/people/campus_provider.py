"""Talking to the campus's OpenID Connect provider, where real ones differ from what allauth expects."""

from typing import Any

import jwt
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest

# In a sign-in's state: the provider serves every organisation, and not only the campus.
ANY_TENANT = "any_tenant"


class CampusProvider(OpenIDConnectOAuth2Adapter):
    def get_access_token_data(self, request: HttpRequest, app: Any, client: Any, **options: Any) -> Any:
        """Return the tokens, sending the secret in the other way if the first is refused.

        A provider lists every way that it knows, but may hold each client to one.
        """
        methods = self.openid_config.get("token_endpoint_auth_methods_supported") or []
        client.basic_auth = "client_secret_post" not in methods
        try:
            return super().get_access_token_data(request, app, client, **options)
        except OAuth2Error:
            client.basic_auth = not client.basic_auth
            return super().get_access_token_data(request, app, client, **options)

    def complete_login(self, request: HttpRequest, app: Any, token: Any, **options: Any) -> Any:
        """Return the sign-in. An issuer with `{tenantid}` in it stands for that of the token's own tenant."""
        issuer = self.openid_config["issuer"]
        if any_tenant := "{tenantid}" in issuer:
            try:
                claims = jwt.decode(options["response"].get("id_token"), options={"verify_signature": False})
            except jwt.PyJWTError as error:
                raise OAuth2Error("Invalid id_token") from error
            self.openid_config["issuer"] = issuer.replace("{tenantid}", str(claims.get("tid")))
        login = super().complete_login(request, app, token, **options)
        login.state[ANY_TENANT] = any_tenant
        return login
