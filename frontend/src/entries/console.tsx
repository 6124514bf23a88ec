import { render } from "preact";
import "../console/base.css";
import { Shell } from "../console/shell";
import { logIn } from "../engine";

const loginCode = () => new URLSearchParams(location.hash.slice(1)).get("login");
const code = loginCode();
let problem = "";
if (code) {
  history.replaceState(null, "", "/");
  await logIn(code).catch((error: Error) => {
    problem = error.message;
  });
}
addEventListener("hashchange", () => loginCode() && location.reload());
render(<Shell problem={problem} />, document.body);
