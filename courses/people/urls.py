from django.urls import include, path

from courses.people import account_views, roster_views, site_views, views

in_course = [
    path("", views.people, name="people"),
    path("code/", views.join_code, name="join-code"),
    path("links/", views.waiting_links, name="waiting-links"),
    path("add/", roster_views.add, name="add-person"),
    path("import/", roster_views.upload, name="roster"),
    path("import/confirm/", roster_views.confirm, name="roster-confirm"),
    path("<int:member>/", views.member, name="member"),
    path("<int:member>/role/", views.set_role, name="set-role"),
    path("<int:member>/section/", views.set_section, name="set-section"),
    path("<int:member>/unlist/", views.unlist, name="unlist-member"),
    path("<int:member>/drop/", views.drop, name="drop-member"),
    path("<int:member>/restore/", views.restore, name="restore-member"),
    path("<int:member>/link/", views.link, name="member-link"),
]

in_site = [
    path("", site_views.site, name="site"),
    path("courses/<slug:course>/links/", site_views.course_links, name="site-course-links"),
    path("people/", site_views.new_account, name="site-new-account"),
    path("people/<int:person>/", site_views.person, name="site-person"),
    path("people/<int:person>/rights/", site_views.rights, name="site-rights"),
    path("people/<int:person>/teach/", site_views.teach, name="site-teach"),
    path("people/<int:person>/link/", site_views.link, name="site-link"),
    path("people/<int:person>/export/", site_views.export, name="site-export"),
    path("people/<int:person>/erase/", site_views.erase, name="site-erase"),
]

urlpatterns = [
    path("join/", views.join, name="join"),
    path("account/", account_views.account, name="account"),
    path("account/data/", account_views.own_data, name="own-data"),
    path("accounts/oidc/campus/login/", account_views.campus_login, name="campus-login"),
    path("start/<str:code>/", account_views.sign_in_link, name="sign-in-link"),
    path("setup/<str:key>/", account_views.setup, name="setup"),
    path("courses/<slug:course>/people/", include(in_course)),
    path("site/", include(in_site)),
]
