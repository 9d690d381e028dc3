import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [tailwindcss()],
  resolve: { tsconfigPaths: true },
  build: { target: "es2022", reportCompressedSize: false, chunkSizeWarningLimit: 700 },
});
