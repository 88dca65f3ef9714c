from django.urls import include, path

from courses.web.authoring import (
    code_previews,
    contents,
    editors,
    files,
    generators,
    importing,
    new_course,
    notebooks,
    previews,
    rules,
    versions,
)

editing = [
    path("import/", importing.page, name="edit-import"),
    path("", contents.overview, name="edit"),
    path("add/", contents.add, name="edit-add"),
    path("add-ticked/", contents.add_ticked, name="edit-add-ticked"),
    path("arrange/", contents.arrange, name="edit-arrange"),
    path("settings/", rules.settings, name="edit-settings"),
    path("new/<slug:kind>/", rules.assignment, name="edit-new-assignment"),
    path("assignments/<slug:slug>/", rules.assignment, name="edit-assignment"),
    path("exercises/<slug:slug>/", editors.exercise, name="edit-exercise"),
    path("exercises/<slug:slug>/card/", previews.card, name="edit-card"),
    path("exercises/<slug:slug>/try/", code_previews.page, name="edit-try"),
    path("exercises/<slug:slug>/cases/", code_previews.cases, name="edit-cases"),
    path("exercises/<slug:slug>/upload/", notebooks.add_files, name="edit-exercise-files"),
    path("exercises/<slug:slug>/try/files/<path:name>", code_previews.download, name="edit-try-download"),
    path("exercises/<slug:slug>/try/starter.<slug:suffix>", code_previews.starter, name="edit-try-starter"),
    path("notebook/", notebooks.upload, name="edit-notebook"),
    path("notebook/<int:number>/", notebooks.imported, name="edit-notebook-import"),
    path("tries/<int:number>/", code_previews.tried, name="edit-tried"),
    path("lessons/<slug:slug>/", editors.lesson, name="edit-lesson"),
    path("lessons/<slug:slug>/as-typed/", previews.as_typed, name="edit-as-typed"),
    # A lesson finds its images, snippets and neighbours by relative addresses, as it does when published.
    path("previews/<slug:slug>/", previews.lesson, name="edit-preview"),
    path("snippets/", previews.snippet, name="edit-snippet"),
    path("images/<path:path>", previews.image, name="edit-image"),
    path("upload-image/", files.upload_image, name="edit-upload-image"),
    path("generators/", generators.library, name="edit-generators"),
    path("generators/<str:name>/", generators.generator, name="edit-generator"),
    path("generators/<str:name>/card/", generators.card, name="edit-generator-card"),
    path("files/", files.listing, name="edit-files"),
    path("files/<path:path>", files.file, name="edit-file"),
    path("upload/", files.upload, name="edit-upload"),
    path("zip/", files.archive, name="edit-zip"),
    path("history/", versions.edits, name="edit-history"),
    path("history/<int:number>/", versions.edit, name="edit-version"),
    path("publish/", versions.publish, name="edit-publish"),
    path("publish/<int:number>/", versions.publication, name="edit-publication"),
]

urlpatterns = [
    path("new-course/", new_course.new_course, name="new-course"),
    path("courses/<slug:course>/edit/", include(editing)),
]
