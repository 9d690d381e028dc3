// Paints frames onto one canvas that React never renders, and that outlives any change of layout.
// React hears only of a new shape, and of the frame rate once a second.
import { create } from "zustand";

export const canvas = document.createElement("canvas");
const context = canvas.getContext("2d", { alpha: false });

interface Picture {
  /** Width over height of the upright picture; null before the first frame. */
  aspect: number | null;
  codec: "JPEG" | "H.264" | null;
  /** Frames painted in the last second. */
  fps: number;
}

export const usePicture = create<Picture>(() => ({ aspect: null, codec: null, fps: 0 }));

/** Scaled frames round their sides, which must not make the device twitch. */
const SAME_ASPECT = 0.02;

let paintedThisSecond = 0;
let meter: number | undefined;

export function countFrame(codec: Picture["codec"]): void {
  if (usePicture.getState().codec !== codec) usePicture.setState({ codec });
  paintedThisSecond++;
  meter ??= window.setInterval(() => {
    usePicture.setState({ fps: paintedThisSecond });
    if (paintedThisSecond === 0) {
      clearInterval(meter);
      meter = undefined;
    }
    paintedThisSecond = 0;
  }, 1000);
}

/** Draws `image`, turned anticlockwise by `quarterTurns`. */
export function paint(image: ImageBitmap | VideoFrame, quarterTurns = 0): void {
  if (!context) return;
  const still = image instanceof ImageBitmap;
  const [across, down] = still
    ? [image.width, image.height]
    : [image.displayWidth, image.displayHeight];
  const [width, height] = quarterTurns % 2 ? [down, across] : [across, down];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(1, 0, 0, 1, width / 2, height / 2);
  context.rotate((-quarterTurns * Math.PI) / 2);
  context.drawImage(image, -across / 2, -down / 2);

  const { aspect } = usePicture.getState();
  if (!aspect || Math.abs(width / height / aspect - 1) > SAME_ASPECT) {
    usePicture.setState({ aspect: width / height });
  }
}

export function clearPicture(): void {
  context?.reset();
  usePicture.setState({ aspect: null, codec: null });
}
