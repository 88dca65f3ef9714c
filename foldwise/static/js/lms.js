// For the pages that an LMS shows in a frame.
document.querySelector("form[data-sends-itself]")?.submit();

// An LMS answers each login once, so the button would not work a second time.
document.querySelector("form[data-opens]")?.addEventListener("submit", ({ target }) => {
  target.hidden = true;
  document.getElementById("opened").hidden = false;
});

// A second post would cancel the first one's answer, and find a registration's address used up.
for (const form of document.querySelectorAll("form[method=post]")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  });
  addEventListener("pageshow", () => form.removeAttribute("aria-busy"));
}

document.querySelector("[data-closes]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
