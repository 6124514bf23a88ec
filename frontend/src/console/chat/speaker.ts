// Plays her speech by the four rules of docs/voice.md.

export interface Piece {
  reply_id: string;
  text: string;
  start: number;
  pcm: string;
  rate: number;
  mouth: number[];
  last: boolean;
}

interface Queued {
  piece: Piece;
  source: AudioBufferSourceNode;
  from: number;
  to: number;
}

const MOUTH_LEVELS_PER_SECOND = 50;

export class Speaker {
  private audio = new AudioContext();
  private queue: Queued[] = [];
  private dropped = new Set<string>();
  private begun = "";
  private paused = "";

  constructor(private report: (reply: string, characters: number, done: boolean) => void) {}

  add(piece: Piece): void {
    if (this.dropped.has(piece.reply_id)) return;
    const samples = new Int16Array(Uint8Array.from(atob(piece.pcm), (c) => c.charCodeAt(0)).buffer);
    const buffer = this.audio.createBuffer(1, samples.length || 1, piece.rate);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32_768));
    const source = new AudioBufferSourceNode(this.audio, { buffer });
    const from = Math.max(this.audio.currentTime, this.queue.at(-1)?.to ?? 0);
    source.connect(this.audio.destination);
    source.onended = () => {
      this.queue = this.queue.filter((each) => each.source !== source);
      this.report(piece.reply_id, piece.start + [...piece.text].length, piece.last);
      this.announce();
    };
    source.start(from);
    this.queue.push({ piece, source, from, to: from + buffer.duration });
    this.announce();
  }

  turn(state: string, reply: string): void {
    if (state === "interrupted") this.drop(reply);
    if (state === "listening" && reply) this.pause(reply);
    else if (state !== "listening" && this.paused) {
      this.paused = "";
      void this.audio.resume();
      this.announce();
    }
  }

  /** How far her mouth is open, or null while she is silent. */
  mouth(): number | null {
    const now = this.audio.currentTime;
    const playing = this.queue.find((each) => each.from <= now && now < each.to);
    if (!playing || this.paused) return null;
    return playing.piece.mouth[Math.floor((now - playing.from) * MOUTH_LEVELS_PER_SECOND)] ?? 0;
  }

  close(): void {
    void this.audio.close();
  }

  private announce(): void {
    const reply = this.queue[0]?.piece.reply_id;
    if (!reply || reply === this.begun || this.paused) return;
    this.begun = reply;
    this.report(reply, 0, false);
  }

  private pause(reply: string): void {
    this.paused = reply;
    void this.audio.suspend();
    const playing = this.queue[0];
    if (playing?.piece.reply_id !== reply || reply !== this.begun) return;
    const letters = [...playing.piece.text];
    const share = (this.audio.currentTime - playing.from) / (playing.to - playing.from);
    let heard = Math.round(Math.max(0, Math.min(1, share)) * letters.length);
    while (heard > 0 && /[\p{sc=Latin}\p{sc=Cyrillic}\d'’]/u.test(letters[heard] ?? "")) heard++;
    this.report(reply, playing.piece.start + heard, false);
  }

  private drop(reply: string): void {
    this.dropped.add(reply);
    for (const { source } of this.queue.filter((each) => each.piece.reply_id === reply)) {
      source.onended = null;
      source.stop();
    }
    this.queue = this.queue.filter((each) => each.piece.reply_id !== reply);
  }
}
