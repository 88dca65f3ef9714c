from django.urls import include, path

from courses.web.people import account, roster_import, site, views

in_course = [
    path("", views.people, name="people"),
    path("code/", views.join_code, name="join-code"),
    path("links/", views.waiting_links, name="waiting-links"),
    path("add/", roster_import.add, name="add-person"),
    path("import/", roster_import.upload, name="roster"),
    path("import/confirm/", roster_import.confirm, name="roster-confirm"),
    path("<int:member>/", views.member, name="member"),
    path("<int:member>/role/", views.set_role, name="set-role"),
    path("<int:member>/section/", views.set_section, name="set-section"),
    path("<int:member>/unlist/", views.unlist, name="unlist-member"),
    path("<int:member>/drop/", views.drop, name="drop-member"),
    path("<int:member>/restore/", views.restore, name="restore-member"),
    path("<int:member>/link/", views.link, name="member-link"),
]

in_site = [
    path("", site.site, name="site"),
    path("courses/<slug:course>/links/", site.course_links, name="site-course-links"),
    path("people/", site.new_account, name="site-new-account"),
    path("people/<int:person>/", site.person, name="site-person"),
    path("people/<int:person>/edit/", site.edit, name="site-edit"),
    path("people/<int:person>/merge/", site.merge, name="site-merge"),
    path("people/<int:person>/rights/", site.rights, name="site-rights"),
    path("people/<int:person>/teach/", site.teach, name="site-teach"),
    path("people/<int:person>/link/", site.link, name="site-link"),
    path("people/<int:person>/export/", site.export, name="site-export"),
    path("people/<int:person>/erase/", site.erase, name="site-erase"),
]

urlpatterns = [
    path("join/", views.join, name="join"),
    path("account/", account.account, name="account"),
    path("account/tokens/revoke/", account.revoke_token, name="revoke-token"),
    path("account/data/", account.own_data, name="own-data"),
    path("accounts/oidc/campus/login/", account.campus_login, name="campus-login"),
    path("accounts/oidc/campus/login/callback/", account.campus_callback),
    path("start/<str:code>/", account.sign_in_link, name="sign-in-link"),
    path("setup/<str:key>/", account.setup, name="setup"),
    path("courses/<slug:course>/people/", include(in_course)),
    path("site/", include(in_site)),
]
