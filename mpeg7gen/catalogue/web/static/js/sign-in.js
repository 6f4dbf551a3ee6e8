// Signs in and stays at the address that was asked for, so that a link to a moment survives.

const form = document.querySelector("form");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (response?.ok) return location.reload();
  form.querySelector("[role=alert]").textContent = response
    ? "That is not the token."
    : "The catalogue does not answer.";
  form.token.select();
});
