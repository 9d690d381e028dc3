// Each platform's binary is a package of its own, so that nobody downloads the others.

export const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64"];

export function binaryPackage(platform: string): string {
  return `agent-simulator-${platform}`;
}
