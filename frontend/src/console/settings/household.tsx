import { useRef, useState } from "preact/hooks";
import type { Member } from "../../commands";
import { Shown, useAsk } from "../loading";
import { useActing } from "../panels/acting";
import { Card, Entries } from "../panels/parts";

function saved({ name, child, kid_mode }: Member): string {
  if (child) return `${name} is a child, with kid mode on. Only Remove ends that.`;
  return kid_mode ? `${name} stays in kid mode until you lift it.` : `${name} is an adult.`;
}

export function Household() {
  const people = useAsk("household", {});
  const hasPin = useAsk("has_pin", {});
  const form = useRef<HTMLFormElement>(null);
  const [child, setChild] = useState(false);
  const [chosen, setChosen] = useState("");
  const [act, outcome] = useActing(() => {
    people.reload();
    hasPin.reload();
    form.current?.reset();
    setChild(false);
  });
  return (
    <Card title="Household">
      <Shown of={people}>
        {(items) => (
          <Entries
            of={items}
            empty="There are no profiles. Add a child's to turn kid mode on for them."
          >
            {({ name, child, kid_mode, profile, accounts }) => (
              <div class="row apart">
                <div>
                  <p>
                    {name}{" "}
                    <span class="tag">
                      {child ? "child" : kid_mode ? "said they are under 18" : "adult"}
                    </span>
                  </p>
                  <small class="quiet">{accounts.join(", ")}</small>
                </div>
                <div class="row">
                  {kid_mode && !child && (
                    <button
                      type="button"
                      onClick={() =>
                        act(
                          "lift_kid_mode",
                          { name: accounts[0] ?? name },
                          `Kid mode is off for ${name}.`,
                        )
                      }
                    >
                      Lift kid mode
                    </button>
                  )}
                  {profile && (
                    <button
                      type="button"
                      class="danger"
                      aria-label={`Remove ${name}`}
                      onClick={() =>
                        (!child ||
                          confirm(`Remove ${name}'s profile? That ends their kid mode.`)) &&
                        act(
                          "remove_profile",
                          { name: accounts[0] ?? name },
                          `${name} has no profile, and no kid mode. Their memories stay.`,
                        )
                      }
                    >
                      Remove
                    </button>
                  )}
                </div>
              </div>
            )}
          </Entries>
        )}
      </Shown>
      <form
        ref={form}
        class="fields"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget);
          const [name, id, new_pin] = ["name", "discord", "new_pin"].map((field) =>
            String(fields.get(field) ?? ""),
          );
          act("save_profile", { name: name ?? "", child, discord: id ? [id] : [], new_pin }, saved);
        }}
      >
        <label class="field">
          Name
          <input name="name" required />
        </label>
        <label class="field">
          Discord id (optional)
          <input name="discord" inputMode="numeric" pattern="[1-9][0-9]*" title="Digits only" />
        </label>
        {child && !hasPin.items?.[0] && (
          <>
            <label class="field">
              Choose the owner's PIN
              <input
                name="new_pin"
                type="password"
                minLength={4}
                required
                autocomplete="new-password"
                onInput={(event) => setChosen(event.currentTarget.value)}
              />
            </label>
            <label class="field">
              The same again
              <input
                type="password"
                required
                autocomplete="new-password"
                title="The same PIN"
                pattern={[...chosen]
                  .map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`)
                  .join("")}
              />
            </label>
          </>
        )}
        <label class="row">
          <input type="checkbox" checked={child} onChange={() => setChild(!child)} /> A child: kid
          mode on
        </label>
        <button type="submit">Save profile</button>
      </form>
      {outcome}
    </Card>
  );
}
