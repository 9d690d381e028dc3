// Turns the server's packets into pictures. Packets are numbered as they arrive, and one that
// finishes decoding after a later one is dropped, so the picture never goes back in time.
import { onFrame, onMessage, send } from "@/link/socket";
import { acceptH264 } from "@/link/watch";
import { currentDevice, onDeviceChange } from "@/state/device";
import { canvas, clearPicture, countFrame, paint } from "./picture";
import { canDecodeH264, Video } from "./video";

const Kind = { configuration: 1, keyFrame: 2, otherFrame: 3, jpeg: 4, rotation: 5 } as const;
/** The kind, then a timestamp or a size. */
const HEADER_BYTES = 9;
/** Longer than a caret's blink, which would otherwise flicker between soft and sharp. */
const REST_MS = 700;
/** Browsers take an idle decoder away, so one failure does not mean that H.264 cannot work. */
const RETRY_VIDEO_MS = 5000;
const MOST_VIDEO_FAILURES = 3;

let arrived = 0;
let painted = 0;
let quarterTurns = 0;
let videoFailures = 0;
let resting: number | undefined;
let nextIsSharp = false;

function show(number: number, image: ImageBitmap | VideoFrame, turns = 0): void {
  if (number > painted) {
    painted = number;
    paint(image, turns);
  }
  image.close();
}

/** Once frames stop, asks for one picture with a pixel for each of the display's. */
function sharpenAtRest(): void {
  clearTimeout(resting);
  resting = window.setTimeout(() => {
    const screen = currentDevice()?.status.screen;
    if (!screen || document.hidden) return;
    const native = screen.size.width * screen.pixelsPerPoint;
    const wanted = Math.min(native, canvas.clientWidth * devicePixelRatio);
    if (canvas.width < wanted * 0.95) send({ type: "sharpen", scale: wanted / native });
  }, REST_MS);
}

// A frame's timestamp is all that comes through the decoder, so it carries its number and turns.
const video = new Video((frame) => {
  show(Math.floor(frame.timestamp / 4), frame, frame.timestamp % 4);
  countFrame("H.264");
}, fallBackToJpeg);

function fallBackToJpeg(): void {
  video.close();
  acceptH264(false);
  if (++videoFailures < MOST_VIDEO_FAILURES) setTimeout(() => acceptH264(true), RETRY_VIDEO_MS);
}

async function showJpeg(number: number, jpeg: Uint8Array<ArrayBuffer>, isSharp: boolean) {
  try {
    show(number, await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" })));
    if (!isSharp) countFrame("JPEG");
  } catch {
    // A damaged picture is skipped; the next one replaces it.
  }
  send({ type: "painted" });
}

function receive(packet: ArrayBuffer): void {
  const bytes = new Uint8Array(packet);
  const [kind] = bytes;
  const body = bytes.subarray(HEADER_BYTES);
  const number = ++arrived;
  if (!nextIsSharp) sharpenAtRest();
  try {
    if (kind === Kind.jpeg) void showJpeg(number, body, nextIsSharp);
    else if (kind === Kind.rotation) quarterTurns = (bytes[1] ?? 0) % 4;
    else if (kind === Kind.configuration) video.configure(body);
    else if (kind === Kind.keyFrame || kind === Kind.otherFrame) {
      video.decode(kind === Kind.keyFrame, number * 4 + quarterTurns, body);
    }
  } catch {
    fallBackToJpeg();
  }
  nextIsSharp = false;
}

export async function followFrames(): Promise<void> {
  onFrame(receive);
  onMessage("sharpFrame", () => {
    nextIsSharp = true;
  });
  onDeviceChange(() => {
    [painted, videoFailures] = [arrived, 0];
    video.close();
    clearPicture();
  });
  new ResizeObserver(sharpenAtRest).observe(canvas);
  acceptH264(await canDecodeH264());
}
