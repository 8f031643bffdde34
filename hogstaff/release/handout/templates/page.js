// Commands start with py on Windows, and with python3 elsewhere.
{
  const chooser = document.getElementById("system");
  const showCommands = () => {
    const python = chooser.querySelector(":checked").value;
    for (const command of document.querySelectorAll(".command")) {
      command.textContent = command.textContent.replace(/^\S+/, python);
    }
  };
  if (navigator.userAgent.includes("Windows")) chooser.querySelector("[value=py]").checked = true;
  chooser.addEventListener("change", showCommands);
  // The browser may put back an earlier choice when the page is loaded again.
  addEventListener("pageshow", showCommands);
  chooser.hidden = false;
}

// The contents show which section is being read.
{
  const links = [...document.querySelectorAll("nav a")];
  const isReached = (link) =>
    document.querySelector(link.hash).getBoundingClientRect().top < innerHeight / 3;
  addEventListener("scroll", () => {
    const current = links.filter(isReached).pop();
    for (const link of links) {
      if (link === current) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    }
  }, { passive: true });
}
