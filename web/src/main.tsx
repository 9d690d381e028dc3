import { createRoot } from "react-dom/client";

const root = document.getElementById("root");
if (root) createRoot(root).render(<img src="/stream.mjpeg" alt="The device's screen" />);
