import { decoded } from "../chat/address";
import { Body } from "./body";
import { Household } from "./household";
import { Options } from "./options";
import { Senses } from "./senses";
import "./settings.css";

/** The rest of its address names the character whose body is meant. */
export function Settings({ rest }: { rest: string }) {
  return (
    <div class="halves uneven">
      <Options />
      <div class="panel">
        <Senses />
        <Household />
        <Body key={rest} of={decoded(rest)} />
      </div>
    </div>
  );
}
