// The filters of the HTML report. The page can be read without them.
/* global document, location */
"use strict";

const files = [...document.querySelectorAll("#files details")];
const search = document.getElementById("search");
const byHand = document.getElementById("by-hand");

function wordsOf(file) {
  const parts = [".name", ".findings"].map((selector) => file.querySelector(selector).textContent);
  const rules = [...file.querySelectorAll(".findings [title]")].map((item) => item.title);
  return [...parts, ...rules].join(" ").toLowerCase();
}

let words;

function filter() {
  const wanted = search.value.trim().toLowerCase();
  if (wanted) words ??= files.map(wordsOf);
  files.forEach((file, index) => {
    const needsPerson = file.querySelector("summary :is(.blocker, .hazard, .review)") !== null;
    file.hidden = (byHand.checked && !needsPerson) || (wanted !== "" && !words[index].includes(wanted));
  });
  const shown = files.filter((file) => !file.hidden).length;
  document.getElementById("shown").value = `${shown} of ${files.length} files`;
}

function reveal(hash) {
  const file = document.getElementById(hash.slice(1));
  if (!files.includes(file)) return;
  file.hidden = false;
  file.open = true;
  file.scrollIntoView();
}

if (files.length > 0) {
  document.getElementById("filters").hidden = false;
  search.addEventListener("input", filter);
  byHand.addEventListener("change", filter);
  document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
  filter();
  if (files.length === 1) files[0].open = true;
  reveal(location.hash);
}
