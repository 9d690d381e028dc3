// Run by `node -e`, to use parts of the app's own Expo CLI on one device. It prints one line of JSON.
//   plan APP_ID       whether the CLI would replace an Android device's Expo Go; changes nothing
//   install APP_ID    gives a simulator the Expo Go that the app needs, unless it has it
//   open APP_ID URL   opens a link there

type Load = <Module>(name: string) => Module;
type Version = string | null;

interface Installer {
  getExpectedExpoGoClientVersionAsync(): Promise<Version>;
  isInstalledClientVersionMismatched(installed: Version, wanted: Version): boolean;
  ensureAsync(device: Simulator): Promise<boolean>;
}

interface AndroidDevice {
  getAppVersionAsync(appId: string): Promise<Version>;
}

interface Simulator {
  openUrlAsync(url: string, options: { appId: string }): Promise<void>;
}

const node = globalThis as unknown as {
  require: Load;
  process: {
    argv: [node: string, cli: string, device: string, verb: Verb, appId: string, url: string];
    cwd(): string;
  };
};
const [, cli, device, verb, appId, url] = node.process.argv;
const { createRequire } = node.require<{ createRequire(from: string): Load }>("node:module");
const { realpathSync } = node.require<{ realpathSync(path: string): string }>("node:fs");
const fromExpo = createRequire(realpathSync(cli));
const part: Load = (path) => fromExpo(`@expo/cli/build/src/${path}`);

function installerFor(platform: string): Installer {
  const { ExpoGoInstaller } = part<{
    ExpoGoInstaller: new (platform: string, appId: string, sdkVersion: string) => Installer;
  }>("start/platforms/ExpoGoInstaller");
  const { getConfig } = fromExpo<{ getConfig(project: string): { exp: { sdkVersion: string } } }>(
    "@expo/config",
  );
  return new ExpoGoInstaller(platform, appId, getConfig(node.process.cwd()).exp.sdkVersion);
}

function simulator(): Simulator {
  const { AppleDeviceManager } = part<{
    AppleDeviceManager: new (device: { udid: string; name: string }) => Simulator;
  }>("start/platforms/ios/AppleDeviceManager");
  return new AppleDeviceManager({ udid: device, name: device });
}

async function plan() {
  const { AndroidDeviceManager } = part<{
    AndroidDeviceManager: new (device: { pid: string }) => AndroidDevice;
  }>("start/platforms/android/AndroidDeviceManager");
  const installer = installerFor("android");
  const installed = await new AndroidDeviceManager({ pid: device }).getAppVersionAsync(appId);
  // Offline, the CLI keeps whichever version is there.
  if (part<{ env: { EXPO_OFFLINE: boolean } }>("utils/env").env.EXPO_OFFLINE) {
    return { replaces: false };
  }
  const wanted = await installer.getExpectedExpoGoClientVersionAsync();
  const replaces = installer.isInstalledClientVersionMismatched(installed, wanted);
  return { replaces, installed, wanted };
}

type Verb = "plan" | "install" | "open";
const verbs: Record<Verb, () => Promise<unknown>> = {
  plan,
  install: () => installerFor("ios").ensureAsync(simulator()),
  open: () => simulator().openUrlAsync(url, { appId }),
};

verbs[verb]().then((found) => console.log(JSON.stringify(found ?? null)));

export {};
