import { useEffect, useRef, useState } from "preact/hooks";
import { request } from "../../../engine";
import { save } from "../../files";
import { Icon } from "../../icon";
import { useRequests } from "../requests";
import type { Attachment } from "../talk";
import { useBlobUrl } from "./blob-url";
import { sizeOf } from "./chosen";

/** A file of a message. A picture is fetched as it comes into view, and the others on a click. */
export function Attached({ file }: { file: Attachment }) {
  const { attempt } = useRequests();
  const item = useRef<HTMLLIElement>(null);
  const [content, setContent] = useState<Blob>();
  const [hasFailed, setHasFailed] = useState(false);
  const url = useBlobUrl(content);
  const fetched = async () => (await request(`/api/attachments/${file.id}`)).blob();
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((each) => each.isIntersecting)) return;
      observer.disconnect();
      fetched().then(setContent, () => setHasFailed(true));
    });
    if (item.current && file.kind === "picture") observer.observe(item.current);
    return () => observer.disconnect();
  }, [file.id]);

  async function open() {
    const blob = await fetched();
    // Of a PDF, only the text is kept.
    if (file.kind === "pdf") save(`${file.name}.txt`, blob);
    else if (file.kind === "text") save(file.name, blob);
    else setContent(blob);
    setHasFailed(false);
  }

  if (file.kind === "picture" && !hasFailed) {
    return (
      <li ref={item}>
        <a href={url} target="_blank" rel="noreferrer">
          <img src={url} alt={file.name} style={{ "--ratio": file.width / file.height || 1 }} />
        </a>
      </li>
    );
  }
  return (
    <li>
      {url ? (
        // biome-ignore lint/a11y/useMediaCaption: it is the person's own recording
        <audio src={url} controls autoplay aria-label={file.name} />
      ) : (
        <button type="button" class="chat-file" onClick={() => attempt(open)}>
          <Icon name={file.kind === "sound" ? "sound" : "file"} />
          <span>
            {file.name}
            <small>{sizeOf(file.size)}</small>
          </span>
        </button>
      )}
    </li>
  );
}
