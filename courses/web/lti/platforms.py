"""Registering an LMS: the administrator's pages, and the addresses that the LMS itself reads."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from courses.lti import registration
from courses.lti.calls import is_safe_url
from courses.lti.keys import public_keys
from courses.models.lti import Platform
from courses.people.administration import require_administrator
from courses.web.http import Request
from courses.web.lti.frames import opened_by_lms, tool_at
from courses.web.shown import require_shown
from exercises.submissions import Refused


class PlatformForm(forms.ModelForm):
    deployment_ids = forms.CharField(
        label="Deployment IDs",
        required=False,
        max_length=10_000,
        help_text="Separated by spaces. Or leave this empty, and accept each after its first launch.",
    )
    field_order = ["name", "client_id", "deployment_ids"]

    class Meta:
        model = Platform
        fields = ["name", "client_id", "issuer", "auth_url", "token_url", "keys_url", "token_audience"]
        help_texts = {"token_audience": "Leave this empty unless the LMS names one, as Brightspace does."}

    def __init__(self, data: Any, platform: Platform | None = None) -> None:
        initial = {"deployment_ids": " ".join(platform.deployments)} if platform else registration.CANVAS
        super().__init__(data, instance=platform, initial=initial, label_suffix="")
        # People are known by their issuer, so another issuer is another LMS.
        self.fields["issuer"].disabled = platform is not None

    def clean(self) -> None:
        super().clean()
        for name in ("auth_url", "token_url", "keys_url"):
            if name in self.cleaned_data and not is_safe_url(self.cleaned_data[name]):
                self.add_error(name, "Give an address that begins with https://.")
        accepted = self.cleaned_data.get("deployment_ids", "").replace(",", " ").split()
        self.instance.deployments = list(dict.fromkeys(accepted))


def _waiting(platform: Platform) -> list[str]:
    return [each for each in platform.unknown_deployments if each not in platform.deployments]


def platforms(request: Request) -> HttpResponse:
    require_administrator(request.user)
    form, tool = PlatformForm(request.POST or None), tool_at(request)
    if form.is_valid():
        messages.success(request, f"{form.save()} is registered.")
        return redirect("lms-platforms")
    invitation = registration.invitations().first()
    listed = Platform.objects.order_by("name").prefetch_related("links")
    context = {
        "platforms": [(each, _waiting(each)) for each in listed],
        "form": form,
        "tool": tool,
        "canvas_url": tool.origin + reverse("lti-canvas"),
        "address": invitation and tool.origin + reverse("lti-register", args=[invitation.key]),
        "days": registration.INVITATION_LIFETIME.days,
    }
    return render(request, "lti/platforms.html", context)


@require_POST
def invite(request: Request) -> HttpResponse:
    require_administrator(request.user)
    registration.invite()
    return redirect("lms-platforms")


def _platform_for(request: Request, platform: int) -> Platform:
    require_administrator(request.user)
    return get_object_or_404(Platform, pk=platform)


def platform(request: Request, platform: int) -> HttpResponse:
    found = _platform_for(request, platform)
    shown = " ".join(found.deployments)
    if request.method == "POST":
        require_shown(request, f"The deployments of {found} have changed.", shown)
    form = PlatformForm(request.POST or None, _platform_for(request, platform))
    if form.is_valid():
        messages.success(request, f"{form.save()} has been saved.")
        return redirect("lms-platforms")
    links = found.links.select_related("course").order_by("course__title")
    return render(
        request, "lti/platform.html", {"platform": found, "form": form, "links": links, "shown": shown}
    )


@require_POST
def accept_deployment(request: Request, platform: int) -> HttpResponse:
    found = _platform_for(request, platform)
    if (deployment := request.POST.get("deployment")) in _waiting(found):
        found.deployments.append(deployment)
        found.unknown_deployments.remove(deployment)
        found.save(update_fields=["deployments", "unknown_deployments"])
        messages.success(request, f"Launches from the deployment “{deployment}” are now accepted.")
    return redirect("lms-platforms")


@require_POST
def remove(request: Request, platform: int) -> HttpResponse:
    found = _platform_for(request, platform)
    found.delete()
    messages.success(request, f"{found} has been removed. Accounts, work and marks here are kept.")
    return redirect("lms-platforms")


@opened_by_lms
def register(request: HttpRequest, key: str) -> HttpResponse:
    """Register the LMS that opens this address. A GET only asks, as a mail program may fetch it first."""
    if not (invitation := registration.invitations().filter(key=key).first()):
        raise Refused(
            "This address has been used, or has ended. Foldwise's administrator can make another.", 404
        )
    if not (configuration := request.GET.get("openid_configuration")):
        raise Refused("Paste this address into your LMS, where it asks for a dynamic registration URL.", 400)
    registered = None
    if request.method == "POST":
        token = request.GET.get("registration_token", "")
        registered = registration.register(tool_at(request), invitation, configuration, token)
    return render(request, "lti/register.html", {"configuration": configuration, "platform": registered})


@login_not_required
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": public_keys()})


@login_not_required
def canvas(request: HttpRequest) -> HttpResponse:
    return JsonResponse(registration.canvas_configuration(tool_at(request)), json_dumps_params={"indent": 2})
