import "./pictures.js";

document.getElementById("print").addEventListener("click", () => print());
