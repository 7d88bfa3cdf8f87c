// Requests to the desk, as the person logged in.

// Read each time, since logging in again in another tab replaces it.
export const csrfToken = () => document.cookie.match(/(?:^|; )factcheck_csrf=([^;]*)/)?.[1] ?? "";

export function send(url, body, { method = "POST", keepalive = false } = {}) {
  const headers = { "X-CSRFToken": csrfToken() };
  if (body && !(body instanceof URLSearchParams)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  return fetch(url, { method, headers, body, keepalive, redirect: "manual", signal: AbortSignal.timeout(15000) });
}

export function showTrouble(message) {
  const toast = document.getElementById("offline");
  toast.hidden = !message;
  toast.querySelector("div").textContent = message;
}
