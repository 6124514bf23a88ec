// Files on their way to the engine, or from it.

const KEPT_MILLISECONDS = 60_000;

/** Have the browser download a file that the page holds. */
export function save(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MILLISECONDS);
}

export function asBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*?(,|$)/, ""));
    // A slice has no media type, which could hold a comma.
    reader.readAsDataURL(file.slice());
  });
}
