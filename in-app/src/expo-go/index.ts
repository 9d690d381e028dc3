// Run by `node -e`. Prints, as one line of JSON, whether the app's own Expo CLI would replace a
// device's Expo Go. It asks the questions that the CLI's installer asks, and changes nothing.

type Load = <Module>(name: string) => Module;
type Version = string | null;

interface Installer {
  getExpectedExpoGoClientVersionAsync(): Promise<Version>;
  isInstalledClientVersionMismatched(installed: Version, wanted: Version): boolean;
}

interface DeviceManager {
  getAppVersionAsync(appId: string): Promise<Version>;
}

const node = globalThis as unknown as {
  require: Load;
  process: { argv: [node: string, cli: string, serial: string, appId: string]; cwd(): string };
};
const [, cli, serial, appId] = node.process.argv;
const { createRequire } = node.require<{ createRequire(from: string): Load }>("node:module");
const { realpathSync } = node.require<{ realpathSync(path: string): string }>("node:fs");
const fromExpo = createRequire(realpathSync(cli));
const part: Load = (path) => fromExpo(`@expo/cli/build/src/${path}`);

async function plan() {
  const { ExpoGoInstaller } = part<{
    ExpoGoInstaller: new (platform: string, appId: string, sdkVersion: string) => Installer;
  }>("start/platforms/ExpoGoInstaller");
  const { AndroidDeviceManager } = part<{
    AndroidDeviceManager: new (device: { pid: string }) => DeviceManager;
  }>("start/platforms/android/AndroidDeviceManager");
  const { getConfig } = fromExpo<{ getConfig(project: string): { exp: { sdkVersion: string } } }>(
    "@expo/config",
  );
  const { sdkVersion } = getConfig(node.process.cwd()).exp;
  const installer = new ExpoGoInstaller("android", appId, sdkVersion);
  const installed = await new AndroidDeviceManager({ pid: serial }).getAppVersionAsync(appId);
  // Offline, the CLI keeps whichever version is there.
  if (part<{ env: { EXPO_OFFLINE: boolean } }>("utils/env").env.EXPO_OFFLINE) {
    return { replaces: false };
  }
  const wanted = await installer.getExpectedExpoGoClientVersionAsync();
  const replaces = installer.isInstalledClientVersionMismatched(installed, wanted);
  return { replaces, installed, wanted };
}

plan().then((found) => console.log(JSON.stringify(found)));

export {};
