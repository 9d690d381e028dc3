// Prints, as one line of JSON, whether the app's own Expo CLI would replace a device's Expo Go.
// It asks the questions that the CLI's installer asks, and changes nothing.

const [cli, serial, appId] = process.argv.slice(1);
const fromExpo = require("node:module").createRequire(require("node:fs").realpathSync(cli));
const part = (path) => fromExpo(`@expo/cli/build/src/${path}`);

async function main() {
  const { ExpoGoInstaller } = part("start/platforms/ExpoGoInstaller");
  const { AndroidDeviceManager } = part("start/platforms/android/AndroidDeviceManager");
  const { sdkVersion } = fromExpo("@expo/config").getConfig(process.cwd()).exp;
  const installer = new ExpoGoInstaller("android", appId, sdkVersion);
  const installed = await new AndroidDeviceManager({ pid: serial }).getAppVersionAsync(appId);
  // Offline, the CLI keeps whichever version is there.
  if (part("utils/env").env.EXPO_OFFLINE) return { replaces: false };
  const wanted = await installer.getExpectedExpoGoClientVersionAsync();
  const replaces = installer.isInstalledClientVersionMismatched(installed, wanted);
  return { replaces, installed, wanted };
}

main().then((plan) => console.log(JSON.stringify(plan)));
