// A one-time link carries its secret in the fragment, which only this script can send.

const form = document.getElementById("sign-in");

function useLink() {
  if (!location.hash) return;
  form.elements.link.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.submit();
}

addEventListener("hashchange", useLink);
useLink();
