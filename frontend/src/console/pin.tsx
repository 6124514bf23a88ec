import { render } from "preact";
import { ask } from "../engine";

/** Like `ask`, but it has the owner give the PIN for as long as the engine wants it. */
export async function change<T>(name: string, given: object, pin?: string): Promise<T[]> {
  return ask<T>(name, { ...given, pin }).catch(async (error: Error) => {
    if (!/owner's PIN|wrong PINs/.test(error.message)) throw error;
    return change<T>(name, given, await typedPin(error.message));
  });
}

function typedPin(why: string): Promise<string> {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "card pin";
  dialog.ariaLabel = "Confirm the change";
  let pin = "";
  render(
    <form
      class="panel"
      onSubmit={(event) => {
        event.preventDefault();
        pin = String(new FormData(event.currentTarget).get("pin"));
        dialog.close();
      }}
    >
      <p role="alert">{why}</p>
      <label class="field">
        Owner's PIN
        <input name="pin" type="password" autocomplete="off" required />
      </label>
      <div class="row">
        <button type="submit" class="primary">
          Confirm
        </button>
        <button type="button" onClick={() => dialog.close()}>
          Cancel
        </button>
      </div>
    </form>,
    dialog,
  );
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      dialog.remove();
      if (pin) resolve(pin);
      else reject(new Error("Without the PIN, nothing was changed."));
    };
  });
}
