# The device tests on an Android emulator. It has not run yet.
name: Android

on:
  workflow_dispatch:
  schedule:
    - cron: "43 4 * * 1"

permissions:
  contents: read

jobs:
  emulator:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        # Android 14 is the last whose dumps have no hints.
        api-level: [34, 36]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/install-tools ffmpeg
      - name: Build before the emulator takes its share of the CPU
        run: cargo build --locked --workspace --bins --examples
      - name: Let the emulator use KVM
        run: |
          echo 'KERNEL=="kvm", MODE="0666"' | sudo tee /etc/udev/rules.d/99-kvm.rules
          sudo udevadm control --reload-rules
          sudo udevadm trigger --name-match=kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: ${{ matrix.api-level }}
          target: google_apis
          arch: x86_64
          profile: pixel_7
          ram-size: 4096M
          enable-hw-keyboard: true
          disable-animations: false
          disable-linux-hw-accel: false
          emulator-options: -no-window -gpu swiftshader_indirect -no-snapshot -noaudio -no-boot-anim -grpc 8554 -grpc-use-token
          # The self-test opens a page, which Chrome's welcome screen would hide.
          script: |
            adb shell 'echo "chrome --disable-fre --no-first-run" > /data/local/tmp/chrome-command-line'
            adb shell am set-debug-app --persistent com.android.chrome
            make test-device
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: android-${{ matrix.api-level }}-report
          path: target/device-reports
