// An audio worklet: the microphone's sound as 16 kHz 16-bit samples, 32 ms at a time.
declare const sampleRate: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

const RATE = 16_000;

class Microphone extends AudioWorkletProcessor {
  private frame = new Int16Array(512);
  private filled = 0;
  private sum = 0;
  private count = 0;
  private phase = 0;

  process(inputs: Float32Array[][]): boolean {
    for (const sample of inputs[0]?.[0] ?? []) {
      // The mean of the samples that one stands for keeps most of the aliasing out.
      this.sum += sample;
      this.count += 1;
      this.phase += RATE;
      if (this.phase < sampleRate) continue;
      for (; this.phase >= sampleRate; this.phase -= sampleRate) this.put(this.sum / this.count);
      this.sum = this.count = 0;
    }
    return true;
  }

  private put(sample: number): void {
    this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32_767;
    if (this.filled < this.frame.length) return;
    this.port.postMessage(this.frame.slice().buffer);
    this.filled = 0;
  }
}

registerProcessor("microphone", Microphone);

export {};
