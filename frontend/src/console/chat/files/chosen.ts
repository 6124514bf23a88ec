import { useEffect, useState } from "preact/hooks";
import { asBase64 } from "../../files";
import { useAsk } from "../../loading";
import { useRequests } from "../requests";

export type Chosen = ReturnType<typeof useChosenFiles>;

const NUMBER = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export const sizeOf = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${NUMBER.format(Math.ceil(bytes / 1e5) / 10)} MB`;

/** The files for the next message: picked, pasted, or dropped anywhere on the page. */
export function useChosenFiles() {
  const { attempt } = useRequests();
  const limits = useAsk("attachment_limits", {}).items?.[0];
  const [files, setFiles] = useState<File[]>([]);
  const [isDropping, setIsDropping] = useState(false);

  function refusal(file: File, others: File[]): string | undefined {
    if (!file.size) return "it is empty";
    if (!limits) return;
    if (file.size > limits.file_bytes) {
      return `it has ${sizeOf(file.size)}, and a file may have ${sizeOf(limits.file_bytes)}`;
    }
    if (others.length >= limits.files) return `a message may have ${limits.files} files`;
    if (others.reduce((sum, each) => sum + each.size, file.size) > limits.message_bytes) {
      return `a message's files may have ${sizeOf(limits.message_bytes)} in all`;
    }
  }

  const add = (offered: File[]) =>
    attempt(async () => {
      const [taken, refused] = [[...files], [] as string[]];
      for (const file of offered) {
        const reason = refusal(file, taken);
        if (reason) refused.push(`${file.name} was not attached: ${reason}.`);
        else taken.push(file);
      }
      setFiles(taken);
      if (refused.length) throw new Error(refused.slice(0, 3).join(" "));
    });

  function paste(event: ClipboardEvent) {
    const { files: pasted = [], types = [] } = event.clipboardData ?? {};
    // A spreadsheet or a word processor puts a picture of the text beside the text.
    if (!pasted.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    void add([...pasted]);
  }

  useEffect(() => {
    const stop = new AbortController();
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setIsDropping(event.type === "dragover" || Boolean(event.relatedTarget));
      if (event.type === "drop") void add([...event.dataTransfer.files]);
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: stop.signal });
    }
    return () => stop.abort();
  });

  const remove = (...gone: File[]) => setFiles((now) => now.filter((each) => !gone.includes(each)));
  const rule =
    limits &&
    `Pictures, text, PDF and sound: up to ${limits.files} files, ${sizeOf(limits.file_bytes)} each and ${sizeOf(limits.message_bytes)} in all.`;
  return { files, add, remove, paste, isDropping, rule, accept: limits?.accept };
}

export const uploadOf = async (file: File) => ({ name: file.name, content: await asBase64(file) });
