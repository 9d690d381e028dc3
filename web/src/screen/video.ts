// Decodes the device's H.264 with WebCodecs, and hands on each picture as soon as it is ready.

/** A late viewer is sent up to 300 frames at once; a longer queue will never catch up. */
const LONGEST_QUEUE = 400;

export async function canDecodeH264(): Promise<boolean> {
  // Absent outside secure contexts, such as plain HTTP from another computer.
  if (!("VideoDecoder" in window)) return false;
  const { supported } = await VideoDecoder.isConfigSupported({ codec: "avc1.640028" });
  return supported === true;
}

export class Video {
  private decoder?: VideoDecoder;
  private awaitingKey = true;

  constructor(
    private readonly output: (frame: VideoFrame) => void,
    private readonly error: () => void,
  ) {}

  configure(avcC: Uint8Array): void {
    this.close();
    this.awaitingKey = true;
    this.decoder = new VideoDecoder({ output: this.output, error: this.error });
    const profile = Array.from(avcC.subarray(1, 4), (byte) => byte.toString(16).padStart(2, "0"));
    const codec = `avc1.${profile.join("")}`;
    this.decoder.configure({ codec, description: avcC, optimizeForLatency: true });
  }

  decode(key: boolean, timestamp: number, data: Uint8Array): void {
    this.awaitingKey &&= !key;
    if (this.awaitingKey || this.decoder?.state !== "configured") return;
    if (this.decoder.decodeQueueSize > LONGEST_QUEUE) throw new Error("The decoder is too slow");
    this.decoder.decode(new EncodedVideoChunk({ type: key ? "key" : "delta", timestamp, data }));
  }

  close(): void {
    if (this.decoder?.state !== "closed") this.decoder?.close();
    this.decoder = undefined;
  }
}
